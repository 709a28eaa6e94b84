// Finds each commit's body by its subject, beside FTS5's own BM25 with and without its stemmer.
// The ranking's constants were chosen on these histories, so `--repo` is the fairer test.
// `--repo PATH` uses that repository's history in place of the Debian changelogs.
// `--model FOLDER` gives GraphyLoop that embedding model.
import { DatabaseSync } from "node:sqlite";
import { parseArgs } from "node:util";
import { connect } from "../tests/support/mcp.ts";
import { printTable, shareOf } from "./measure.ts";
import {
  CHANGELOG_PACKAGES,
  type Commit,
  packageCommits,
  repositoryCommits,
} from "./memory/commits.ts";
import { projectOf } from "./memory/project.ts";

const DEPTH = 10;
const SHORTEST_BODY_WORDS = 12;

/** For each question, where its answer came: from 1, or 0 if not within `DEPTH`. */
type Places = number[];

const { repo, model } =
  parseArgs({ options: { repo: { type: "string" }, model: { type: "string" } } }).values;
const names = ["GraphyLoop", "FTS5", "FTS5 with porter"];
const overall: Places[] = names.map(() => []);
const rows: (string | number)[][] = [];
for (const source of repo ? [repo] : CHANGELOG_PACKAGES) {
  const notes = answerable(await (repo ? repositoryCommits(repo) : packageCommits(source)));
  const places = [await ours(notes), fts5(notes, "unicode61"), fts5(notes, "porter unicode61")];
  places.forEach((list, at) => overall[at]!.push(...list));
  rows.push([source, notes.length, ...places.map(reciprocalRank)]);
}
console.log(`Mean reciprocal rank in the top ${DEPTH}. Each subject is asked once.\n`);
printTable(["History", "Notes", ...names], rows);
printTable(
  [`All ${overall[0]!.length} questions`, "Mean reciprocal rank", "First", `In the top ${DEPTH}`],
  overall.map((places, at) => [
    names[at]!,
    reciprocalRank(places),
    shareOf(places, (place) => place === 1),
    shareOf(places, (place) => place > 0),
  ]),
);
if (overall.slice(1).some((places) => reciprocalRank(places) >= reciprocalRank(overall[0]!))) {
  Deno.exitCode = 1;
}

/** Commits with a real body, whose subject and body belong to no other commit. */
function answerable(commits: Commit[]): Commit[] {
  const alone = (all: Commit[], key: keyof Commit) =>
    [...Map.groupBy(all, (commit) => commit[key]).values()].filter((g) => g.length === 1).flat();
  const written = commits.filter(({ subject, body }) =>
    /\w/.test(subject) && subject.length < 200 && body.split(/\s+/).length >= SHORTEST_BODY_WORDS
  );
  return alone(alone(written, "subject"), "body");
}

async function ours(notes: Commit[]): Promise<Places> {
  await using project = await projectOf(
    notes.map(({ body }) => body),
    model !== undefined && { model },
  );
  await using server = await connect(project);
  const places: Places = [];
  for (const [at, { subject }] of notes.entries()) {
    const { results } = await server.call("memory_search", { query: subject, limit: DEPTH });
    places.push(results.findIndex(({ id }: { id: string }) => id === `n${at}`) + 1);
  }
  return places;
}

function fts5(notes: Commit[], tokenizer: string): Places {
  using database = new DatabaseSync(":memory:");
  database.exec(`CREATE VIRTUAL TABLE notes USING fts5(body, tokenize = '${tokenizer}')`);
  const insert = database.prepare("INSERT INTO notes (rowid, body) VALUES (?, ?)");
  notes.forEach(({ body }, at) => insert.run(at, body));
  const find = database.prepare("SELECT rowid FROM notes(?) ORDER BY rank LIMIT ?");
  return notes.map(({ subject }, at) => {
    const words = new Set(subject.toLowerCase().match(/[\p{L}\p{N}]+/gu));
    const anyWord = [...words].map((word) => `"${word}"`).join(" OR ");
    return find.all(anyWord, DEPTH).findIndex(({ rowid }) => rowid === at) + 1;
  });
}

function reciprocalRank(places: Places): number {
  return places.reduce((sum, place) => sum + (place && 1 / place), 0) / places.length;
}
