import type { TaskRow } from "./task_rows.ts";

/**
 * The chain of dependent tasks that took longest, which no amount of parallel work could shorten.
 * Between equal times, such as before anything has run, the longer chain wins.
 */
export function criticalPath(tasks: TaskRow[]): { tasks: TaskRow[]; durationMs: number } {
  type Link = { task: TaskRow; before?: Link; ms: number; length: number };
  const longer = (a: Link | undefined, b: Link | undefined) =>
    !a || (b && (b.ms - a.ms || b.length - a.length) > 0) ? b : a;
  const links = new Map<string, Link>();
  let last: Link | undefined;
  for (const task of tasks.toSorted((a, b) => a.depth - b.depth)) {
    const before = task.dependsOn.map((id) => links.get(id)).reduce(longer, undefined);
    const ms = (before?.ms ?? 0) + (task.durationMs ?? 0);
    links.set(task.id, { task, before, ms, length: (before?.length ?? 0) + 1 });
    last = longer(last, links.get(task.id));
  }
  const chain = [];
  for (let link = last; link; link = link.before) chain.push(link.task);
  return { tasks: chain.reverse(), durationMs: last?.ms ?? 0 };
}
