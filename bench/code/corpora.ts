import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { languageOf } from "../../src/code/engine/languages/languages.ts";
import { purposeOf } from "../../src/code/engine/search/file_purposes.ts";
import { git } from "../../src/lib/git.ts";
import { nulSeparated } from "../../src/lib/text/nul_separated.ts";

/** A task, and the source files that were changed to do it. */
export interface Case {
  query: string;
  gold: string[];
}

/** A scratch repository, and the tasks to ask of it. */
export interface Corpus {
  name: string;
  root: string;
  paths: string[];
  cases: Case[];
}

/** A commit that changed more source files is no case. */
export const MAX_GOLD = 3;
const NOT_A_TASK = /^(merge|revert|bump|release|chore|docs?|tests?|ci|style|build)\b|typo/i;

/** Reads each `NAME.json` of a folder, and copies its sources from `NAME` in another. */
export async function loadCorpora(cases: string, sources: string, scratch: string) {
  const corpora: Corpus[] = [];
  const files = [...Deno.readDirSync(cases)].filter(({ name }) => name.endsWith(".json"));
  for (const name of files.map(({ name }) => basename(name, ".json")).sort()) {
    const root = join(scratch, name);
    const filter = (path: string) => ![".git", ".codegraph"].includes(basename(path));
    await cp(join(sources, name), root, { recursive: true, filter, verbatimSymlinks: true });
    const own = JSON.parse(await Deno.readTextFile(join(cases, `${name}.json`))).cases;
    corpora.push({ name, root, paths: await commitAll(root), cases: own });
  }
  return corpora;
}

/** Reads a file of issues, each of which has its checkout under its id in a folder. */
export async function loadIssues(file: string, trees: string): Promise<Corpus[]> {
  const issues: (Case & { id: string; repo: string })[] = Deno.readTextFileSync(file).trim()
    .split("\n").map((line) => JSON.parse(line));
  const corpora: Corpus[] = [];
  for (const [root, own] of Map.groupBy(issues, ({ id }) => Deno.realPathSync(join(trees, id)))) {
    const paths = nulSeparated(await git(root, ["ls-files", "-zco", "--exclude-standard"]));
    const cases = own.filter(({ gold }) => gold.some((path) => paths.includes(path)));
    corpora.push({ name: own[0]!.repo, root, paths, cases });
  }
  return corpora;
}

/**
 * Takes a repository as it was some way back, and as tasks the subjects of later commits that
 * changed one to three of its source files. No task's own change is in what is searched.
 */
export async function mineCorpus(repository: string, scratch: string, limit: number) {
  const history = (await git(repository, ["rev-list", "--first-parent", "HEAD"])).trim().split(
    "\n",
  );
  const base = history[Math.min(limit * 4, history.length >> 1)]!;
  const name = basename(await Deno.realPath(repository));
  const root = join(scratch, name);
  await git(scratch, ["clone", "-q", "--no-checkout", repository, root]);
  await git(root, ["checkout", "-q", base]);
  const paths = nulSeparated(await git(root, ["ls-files", "-z"]));
  const present = new Set(paths);
  const log = [
    "log",
    "--reverse",
    "--no-merges",
    "--name-only",
    "--format=%x00%s",
    `${base}..HEAD`,
  ];
  const cases = (await git(repository, log)).split("\0").slice(1).flatMap((entry) => {
    const [query, ...changed] = entry.trim().split("\n") as [string, ...string[]];
    const gold = changed.filter(isSource);
    const usable = gold.length > 0 && gold.length <= MAX_GOLD && gold.every((p) => present.has(p));
    return usable && isTask(query) ? { query, gold } : [];
  });
  return { name, root, paths, cases: cases.slice(0, limit) } satisfies Corpus;
}

/** A repository of several copies of a corpus, each file altered so that all must be parsed. */
export async function multiplied(corpus: Corpus, copies: number): Promise<Corpus> {
  const root = `${corpus.root}-x${copies}`;
  for (let copy = 1; copy <= copies; copy++) {
    for (const path of corpus.paths) {
      const to = join(root, `copy${copy}`, path);
      await cp(join(corpus.root, path), to, { verbatimSymlinks: true });
      if (Deno.lstatSync(to).isFile) {
        Deno.writeTextFileSync(to, "\n".repeat(copy), { append: true });
      }
    }
  }
  return { ...corpus, name: `${corpus.name} × ${copies}`, root, paths: await commitAll(root) };
}

/** Whether a commit's subject says what to do to the code. */
export function isTask(subject: string): boolean {
  return subject.split(" ").length > 2 && !NOT_A_TASK.test(subject);
}

/** Whether a path is code other than tests, examples and the like. */
export function isSource(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && purposeOf({ path, language }) === "source";
}

/** How many lines of code a corpus has. */
export function linesOf({ root, paths }: Corpus): number {
  return paths.filter((path) => languageOf(path) && Deno.lstatSync(join(root, path)).isFile)
    .reduce((sum, path) => sum + Deno.readTextFileSync(join(root, path)).split("\n").length, 0);
}

async function commitAll(root: string): Promise<string[]> {
  const settings = [
    "user.name=Bench",
    "user.email=bench@example.com",
    "commit.gpgsign=false",
    "gc.auto=0",
  ];
  await git(root, ["init", "-q"]);
  await git(root, ["add", "-A"]);
  await git(root, [...settings.flatMap((setting) => ["-c", setting]), "commit", "-qnm", "Corpus"]);
  return nulSeparated(await git(root, ["ls-files", "-z"]));
}
