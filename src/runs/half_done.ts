import { linesChanged } from "../checks/mod.ts";
import type { Project } from "../core/project/project.ts";
import { abridged, count, oneLine } from "../lib/text/phrases.ts";
import { MINUTE_MS } from "../lib/time.ts";

const MAX_FILES = 20;

/** The work that an interrupted run left in the worktree. */
export type HalfDone = NonNullable<Awaited<ReturnType<typeof halfDoneOf>>>;

/** A run's half-edited files, the size of their diff and its last check, if it has any of these. */
export async function halfDoneOf(project: Project, run: string) {
  const { startTree, files = [], lastCheck } = await project.engine.runs.halfDone(run) ?? {};
  if (files.length === 0 && !lastCheck) return undefined;
  const sizes = await linesChanged(project, startTree, files.map(({ path }) => path));
  const total = (side: "added" | "removed") =>
    sizes.values().reduce((sum, size) => sum + size[side], 0);
  const lines = files.map(({ path, author, task }) => {
    const size = sizes.get(path);
    const remarks = [task && `task ${task}`, author === "both" && "also edited by the user"];
    const counts = size ? ` +${size.added} -${size.removed}` : "";
    return [oneLine(path) + counts, ...remarks.filter(Boolean)].join(", ");
  });
  return {
    files: abridged(lines, MAX_FILES),
    diff: `${count(files.length, "file")}, +${total("added")} -${total("removed")}`,
    lastCheck: lastCheck ? describe(lastCheck) : "none has run",
  };
}

/** The same, for a person. */
export function halfDoneLines({ files, diff, lastCheck }: HalfDone): string[] {
  const changed = [`Half done: ${diff}`, ...files.map((file) => `  ${file}`)];
  return [...files.length > 0 ? changed : [], `Last check: ${lastCheck}`];
}

function describe(check: { name: string; passed: boolean; endedAt: number; reason?: string }) {
  const age = count(Math.floor((Date.now() - check.endedAt) / MINUTE_MS), "minute");
  const reason = check.reason ? `; it ${check.reason}` : "";
  return `"${check.name}" ${check.passed ? "passed" : "failed"} ${age} ago${reason}`;
}
