// Finds notes from questions in other words, with and without a model. See meaning/method.md.
// `--model FOLDER` uses that model, and downloads none. `--tuning` asks the tuning questions.
// `--time` times a store of 20,000 notes instead, whose vectors take some minutes to make.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { queryTerms, terms } from "../src/lib/text/analyser.ts";
import { connect } from "../tests/support/mcp.ts";
import { printTable, shareOf, sideBySide } from "./measure.ts";
import { sample, seededRandom } from "./memory/commits.ts";
import { projectOf } from "./memory/project.ts";

const SIZES = [30, 2000];
const LARGE = 20_000;
const ROUNDS = 100;

const { model, tuning = false, time: timed } = parseArgs({
  options: { model: { type: "string" }, tuning: { type: "boolean" }, time: { type: "boolean" } },
}).values;

const linesOf = (name: string) =>
  Deno.readTextFileSync(join(import.meta.dirname!, "meaning", name)).trim().split("\n");
const pairsOf = (name: string) =>
  linesOf(name).map((line) => line.split(" | ") as [string, string]);
const asked = <T>(all: T[]) => all.filter((_, at) => (at % 3 === 0) === tuning);

const pairs = pairsOf("pairs.txt");
const notes = [...pairs.map(([, note]) => note), ...linesOf("notes.txt")];
const worded = pairsOf("worded.txt")
  .map(([question, start]) => [question, notes.find((note) => note.startsWith(start))!]);
const unrelated = asked(linesOf("unrelated.txt"));
for (const [question, note] of pairs) {
  const shared = queryTerms(question).find((word) =>
    terms(note).some((term) => word.length < 3 ? term === word : term.startsWith(word))
  );
  if (shared) throw new Error(`"${question}" shares "${shared}" with its note`);
}

await (timed ? timeLargeStore() : measureAll());

async function measureAll(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const size of SIZES) {
    for (const withModel of [false, true]) {
      rows.push([size, withModel ? "With" : "Without", ...await measure(size, withModel)]);
    }
  }
  console.log(
    `${asked(pairs).length} questions in other words, ${asked(worded).length} ordinary ones and ` +
      `${unrelated.length} unrelated ones.\n`,
  );
  printTable([
    ...["Notes", "Model", "Other words, first", "Among three", "Ordinary, among three"],
    ...["Ordinary, recalled", "Unrelated, search", "Unrelated, recall"],
  ], rows);
}

/** Cuts the notes into stores of one size, and asks each question of the store that has its note. */
async function measure(size: number, withModel: boolean): Promise<string[]> {
  const shuffled = sample(notes, Infinity, seededRandom());
  const stores = Math.min(10, notes.length / size);
  const answers = new Set([...asked(pairs), ...asked(worded)].map(([, note]) => note));
  // Small stores are filled with the notes that are asked for, so that ten of them are enough.
  const chosen = shuffled.toSorted((a, b) => +answers.has(b) - +answers.has(a));
  const outcomes: boolean[][] = Array.from({ length: 6 }, () => []);
  const record = (first: number, ...values: boolean[]) =>
    values.forEach((value, at) => outcomes[first + at]!.push(value));
  for (let turn = 0; turn < stores; turn++) {
    const held = chosen.slice(0, stores * size).filter((_, at) => at % stores === turn);
    await using project = await projectOf(held, withModel && { model });
    await using server = await connect(project);
    const search = async (query: string): Promise<string[]> =>
      (await server.call("memory_search", { query, limit: 3 })).results
        .map(({ content }: { content: string }) => content);
    const recall = async (query: string) => {
      const text = await server.text("code_context", { query });
      return held.filter((note) => text.includes(note));
    };
    for (const [question, note] of asked(pairs).filter(([, note]) => held.includes(note))) {
      const found = await search(question);
      record(0, found[0] === note, found.includes(note));
    }
    for (const [question, note] of asked(worded).filter(([, note]) => held.includes(note!))) {
      record(
        2,
        (await search(question!)).includes(note!),
        (await recall(question!)).includes(note!),
      );
    }
    for (const question of unrelated.filter((_, at) => at % stores === turn)) {
      record(4, (await search(question)).length > 0, (await recall(question)).length > 0);
    }
  }
  return outcomes.map((all) => shareOf(all, Boolean));
}

async function timeLargeStore(): Promise<void> {
  const many = Array.from(
    { length: LARGE },
    (_, at) => `${notes[at % notes.length]} (${Math.floor(at / notes.length)})`,
  );
  await using plain = await projectOf(many, false);
  await using modelled = await projectOf(many, { model });
  await using before = await connect(plain);
  await using after = await connect(modelled);
  const servers = [before, after];
  const both = (rounds: number, tool: string, input: (round: number) => object) =>
    sideBySide(rounds, ...servers.map(({ call }) => (round: number) => call(tool, input(round))));
  const question = (round: number) => ({ query: pairs[round]![0] });
  printTable(["Median ms at 20,000 notes", "Without", "With"], [
    ["A server's first search", ...await both(1, "memory_search", question)],
    ["Search", ...await both(ROUNDS, "memory_search", question)],
    ["Store", ...await both(ROUNDS, "memory_store", (round) => ({ content: `Note ${round}` }))],
  ]);
}
