import { basename, dirname, join } from "node:path";
import { git } from "../../src/lib/git.ts";
import { type Case, isSource, isTask, loadCorpora, MAX_GOLD } from "../code/corpora.ts";

/** A goal, and all that its commit changed. */
export interface PlanCase extends Case {
  /** The commit to plan at. A corpus has only one. */
  parent?: string;
  /** The files that it changed, source or not, and that existed before. */
  changed: string[];
}

/** A scratch repository, and the goals to plan in it. */
export interface PlanProject {
  name: string;
  root: string;
  cases: PlanCase[];
}

const COMMITS_READ = 1500;

/** The corpora of the search benchmark. */
export async function corpusProjects(cases: string, sources: string, scratch: string) {
  return (await loadCorpora(cases, sources, scratch)).map(({ name, root, cases }): PlanProject => (
    { name, root, cases: cases.map((own) => ({ ...own, changed: own.gold })) }
  ));
}

/** A clone of a repository, with its latest commits that are tasks, oldest first. */
export async function historyProject(repository: string, scratch: string, limit: number) {
  const real = await Deno.realPath(repository);
  const name = basename(basename(real) === "repo" ? dirname(real) : real);
  const root = join(scratch, name);
  await git(scratch, ["clone", "-q", "--shared", "--no-checkout", real, root]);
  const log = `log -${COMMITS_READ} --no-merges --no-renames --name-status --format=%x00%P%n%s`;
  const cases = (await git(root, log.split(" "))).split("\0").slice(1).flatMap((entry) => {
    const [parent, query, ...lines] = entry.split("\n") as [string, string, ...string[]];
    const changes = lines.filter(Boolean).map((line) => line.split("\t") as [string, string]);
    const changed = changes.filter(([status]) => status !== "A").map(([, path]) => path);
    const gold = changes.map(([, path]) => path).filter(isSource);
    const usable = gold.length > 0 && gold.length <= MAX_GOLD &&
      gold.every((path) => changed.includes(path));
    return usable && parent && isTask(query) ? { query, gold, parent, changed } : [];
  });
  return { name, root, cases: cases.slice(0, limit).reverse() } satisfies PlanProject;
}
