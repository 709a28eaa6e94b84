// What a query costs in a very large repository, which is generated: TypeScript files of some
// twenty lines, fifty to a folder, each calling three earlier ones. It needs GNU time.
//
//   deno task bench scale [--files 50000]
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { git } from "../src/lib/git.ts";
import { costOf, ours, serve } from "./code/systems.ts";
import { median, printTable, time } from "./measure.ts";

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { files: { type: "string", default: "50000" } },
});
const FILES = Number(flags.files);
const VERBS = "open close send count sort price check merge store print".split(" ");
const NOUNS = "basket parcel ledger ticket voucher account route batch".split(" ");
/** Longer than any clock's tick, and than the rest between two searches for env files. */
const PAUSE_MS = 2500;
const ROUNDS = 5;

const pathOf = (at: number) => `p${Math.floor(at / 1000)}/d${Math.floor(at / 50)}/unit${at}.ts`;
const nameOf = (at: number) => `${VERBS[at % VERBS.length]}_${NOUNS[at % NOUNS.length]}${at}`;
const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

/** It calls a neighbour, a file from anywhere, and one of the first hundred, which all share. */
function sourceOf(at: number): string {
  const callees = at === 0 ? [] : [...new Set([at - 1, (at * 7919 >> 3) % at, at % 97 % at])];
  const methods = NOUNS.slice(at % 4, at % 4 + 4).map((noun, step) =>
    `  ${VERBS[(at + step) % VERBS.length]}(${noun}: string) {\n` +
    `    const total = ${noun}.length + ${at % 991};\n    return ${nameOf(at)}(total);\n  }\n`
  );
  return [
    ...callees.map((it) => `import { ${nameOf(it)} } from "../../${pathOf(it)}";\n`),
    `/** Will ${VERBS[at % 7]} the ${NOUNS[at % 5]} of a ${NOUNS[at % 3]}. */\n`,
    `export function ${nameOf(at)}(x: number): number {\n`,
    `  return ${[...callees.map((it) => `${nameOf(it)}(x)`), "x"].join(" + ")};\n}\n`,
    `export class Unit${at} {\n${methods.join("")}}\n`,
  ].join("");
}

const scratch = await Deno.realPath(await Deno.makeTempDir({ prefix: "graphyloop-bench-" }));
try {
  const root = join(scratch, "project");
  for (let at = 0; at < FILES; at++) {
    if (at % 50 === 0) Deno.mkdirSync(dirname(join(root, pathOf(at))), { recursive: true });
    Deno.writeTextFileSync(join(root, pathOf(at)), sourceOf(at));
  }
  await git(root, ["init", "-q"]);
  // Git rereads the files that were written in the second in which it noted them.
  await pause();
  await git(root, ["-c", "core.compression=0", "add", "-A"]);
  const system = ours(scratch);
  const rows: (string | number)[][] = [];
  const command = async (title: string, args: string[]) => {
    const { wallMs } = await costOf(system, root, args);
    rows.push([title, wallMs, ""]);
  };
  await command("Cold index", system.index);
  await command("A query as a command", [system.ask, "merge the voucher of a parcel"]);

  await using server = await serve(system, root);
  const measure = async (title: string, call: (round: number) => unknown, before = () => {}) => {
    const samples: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      await before();
      samples.push(await time(() => call(round)));
    }
    rows.push([title, median(samples), Math.max(...samples)]);
  };
  const spread = (round: number) => Math.floor(FILES * round / ROUNDS);
  const task = (round: number) => server.ask(`${VERBS[round]} the ${NOUNS[round]} of a batch`);
  const impact = (round: number) =>
    server.call("code_impact", { targets: [nameOf(spread(round))] });
  rows.push(["A server's first query", await time(() => task(ROUNDS)), ""]);
  await measure("A task whose words are in most files", task);
  await measure("The same, after a pause", task, pause);
  await measure("A symbol", (round) => server.ask(nameOf(spread(round) + 1)));
  rows.push(["A server's first `impact`", await time(() => impact(0.5)), ""]);
  await measure("`impact` of a function", impact);
  await measure("A query after an edit", async (round) => {
    const [path, name] = [join(root, pathOf(spread(round))), `addedLater${round}`];
    Deno.writeTextFileSync(path, `export function ${name}() {}\n`, { append: true });
    const answer = await server.ask(name);
    if (!answer.includes(`function ${name}`)) throw new Error(`Cannot find "${name}": ${answer}`);
  });
  printTable([`${FILES.toLocaleString("en-US")} files`, "Median, ms", "Slowest, ms"], rows);
} finally {
  await Deno.remove(scratch, { recursive: true });
}
