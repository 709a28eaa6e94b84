import { git } from "../../src/lib/git.ts";
import { type Copy, textAt } from "./copy.ts";
import type { Journal } from "./journal.ts";
import { LANGUAGES, type Project } from "./projects.ts";

/** The share of a project's sample that changes both source and tests. */
const SHARE_OF_BOTH = 3 / 4;
/** After this many red commits in a row, history is older than the installed environment. */
const MOST_RED_IN_A_ROW = 15;

/** A commit, and which of its files are source and which are tests. */
export interface Change {
  hash: string;
  subject: string;
  sources: string[];
  tests: string[];
}

/** A commit, and what running it without GraphyLoop showed. */
export interface Commit extends Change {
  /** Whether the bare check passes on the commit's own tree. */
  green: boolean;
  /** Whether its changed tests fail on its parent's source. */
  failsWithoutSource: boolean;
  /** Their names, unless they do not even build. */
  failing: string[];
  log: string;
}

/** Whether a commit changes source and tests. */
export function changesBoth({ sources, tests }: Change): boolean {
  return sources.length > 0 && tests.length > 0;
}

/** Walks history from the newest commit, and examines each that the sample has room for. */
export async function chooseCommits(copy: Copy, journal: Journal<Commit>): Promise<void> {
  const { project } = copy;
  const both = Math.ceil(project.commits * SHARE_OF_BOTH);
  const room = { both, one: project.commits - both };
  let redInARow = 0;
  for await (const change of history(project)) {
    if (room.both + room.one === 0 || redInARow === MOST_RED_IN_A_ROW) return;
    const group = changesBoth(change) ? "both" : "one";
    if (room[group] === 0) continue;
    const { green } = await journal.once(change.hash, () => examine(copy, change));
    console.error(`${project.name} ${change.hash.slice(0, 8)} ${green ? "green" : "red"}`);
    if (green) room[group]--;
    redInARow = green ? 0 : redInARow + 1;
  }
}

async function* history(project: Project): AsyncGenerator<Change> {
  const log = await git(project.path, [
    ...["log", "--no-merges", "--min-parents=1", "--no-renames"],
    ...["--name-only", "--format=%x00%H %s"],
  ]);
  const { split } = LANGUAGES[project.language];
  for (const entry of log.split("\0").slice(1)) {
    const [title = "", ...paths] = entry.split("\n").filter(Boolean);
    const [hash, subject] = [title.slice(0, 40), title.slice(41)];
    const tests = paths.filter((path) => project.tests.test(path));
    const sources = [];
    for (const path of paths.filter((path) => project.source.test(path) && !tests.includes(path))) {
      const [before, after] = split
        ? await Promise.all(
          [`${hash}^`, hash].map(async (at) => split(await textAt(project, at, path) ?? "")),
        )
        : [];
      if (before?.tests !== after?.tests) tests.push(path);
      if (!split || before?.code !== after?.code) sources.push(path);
    }
    if (sources.length + tests.length > 0) yield { hash, subject, sources, tests };
  }
}

async function examine(copy: Copy, change: Change): Promise<Commit> {
  const language = LANGUAGES[copy.project.language];
  await copy.checkOut(change.hash);
  const own = await copy.shell();
  const green = own.exitCode === 0;
  const commit = { ...change, green, failsWithoutSource: false, failing: [], log: "" };
  if (!green) return { ...commit, log: own.log.slice(-4000) };
  const files = copy.testFiles(change.tests);
  if (!changesBoth(change) || files.length === 0) return commit;
  await copy.unfix(change.hash, change.sources);
  const { exitCode, log } = await copy.runSome(files);
  if (exitCode === 0) return commit;
  const failing = new Set([...log.matchAll(language.failure)].map(([, name]) => name!));
  return { ...commit, failsWithoutSource: true, failing: [...failing], log };
}
