import type { Note } from "../runs/engine/mod.ts";
import type { TaskRow } from "./task_rows.ts";

/** A wave, an epic or a feature. */
export interface Section {
  title: string;
  /** Every task in it, those of its sections included. */
  all: TaskRow[];
  /** The tasks directly in it. */
  tasks: TaskRow[];
  sections: Section[];
}

/** A backlog as its epics and their features; any other run as its waves, or else by depth. */
export function taskSectionsOf(tasks: TaskRow[]): Section[] {
  const isBacklog = tasks.some(({ group }) => group);
  const hasWaves = tasks.some(({ wave }) => wave !== tasks[0]!.wave);
  const pathOf = ({ group, wave, depth }: TaskRow) => {
    if (!isBacklog) return [hasWaves ? `Wave ${wave}` : `Step ${depth + 1}`];
    const names = group?.split("/").map((name) => name.trim()).filter(Boolean) ?? [];
    return names.length > 0 ? [names[0]!, names.slice(1).join("/")] : ["Ungrouped"];
  };
  const divide = (members: TaskRow[], depth: number): Section[] =>
    [...Map.groupBy(members, (task) => pathOf(task)[depth])].flatMap(([title, all]) =>
      !title ? [] : {
        title,
        all,
        tasks: all.filter((task) => !pathOf(task)[depth + 1]),
        sections: divide(all, depth + 1),
      }
    );
  return divide(tasks, 0);
}

/** Notes as their trunk, then each side topic. */
export function threadsOf(notes: Note[]) {
  return [...Map.groupBy(notes, ({ topic }) => topic)].map(([topic, notes]) => ({ topic, notes }))
    .sort((a, b) => Number(a.topic !== undefined) - Number(b.topic !== undefined));
}
