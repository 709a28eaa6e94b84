import type { TimeLimit } from "../../graph/time_limit.ts";
import type { Subject } from "../targets.ts";
import type { Use } from "../uses/use.ts";

/** A way from one thing to the next. */
export interface Step extends Subject {
  reason: string;
  guessed: boolean;
  /** The line that makes it, if one does. */
  use?: Use;
  /** Nothing is reached through it. */
  last?: boolean;
  /** It is a part of the same thing, and so no further away. */
  free?: boolean;
}

/** Something that a change reaches. It is `guessed` if every way to it takes a guessed step. */
export interface Reached extends Step {
  /** How many steps it is from a target. */
  depth: number;
}

/** How far to go: a number of steps, and a time. */
export interface Reach {
  deepest: number;
  limit: TimeLimit;
}

/** Walks out from the subjects, nearest first. A guess is taken only where nothing else leads. */
export function spread(
  subjects: Subject[],
  { deepest, limit }: Reach,
  stepsFrom: (from: Reached) => Step[],
): Reached[] {
  const keyOf = ({ path, symbol, name }: Subject) =>
    symbol === undefined && name === undefined ? path : `${path}\0${symbol ?? name}`;
  const reached: Reached[] = [];
  const expanded = new Set<string>();
  const certain = [subjects.map((subject): Step => ({ ...subject, reason: "", guessed: false }))];
  const doubtful: Step[][] = [];
  for (const levels of [certain, doubtful]) {
    for (let depth = 0; depth < levels.length && depth <= deepest; depth++) {
      for (const step of levels[depth] ?? []) {
        const key = keyOf(step);
        if (expanded.has(key)) continue;
        const here = Object.assign(step, { depth });
        reached.push(here);
        // The first subject is followed however little time there is.
        if (step.last || depth === deepest || expanded.size > 0 && limit.isUp()) continue;
        expanded.add(key);
        for (const next of stepsFrom(here)) {
          next.guessed ||= step.guessed;
          ((next.guessed ? doubtful : certain)[next.free ? depth : depth + 1] ??= []).push(next);
        }
      }
    }
  }
  return reached;
}
