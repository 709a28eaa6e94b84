import type { Store } from "../../core/engine/store.ts";
import { currentScope } from "./approval/scope.ts";
import type { Run } from "./model.ts";
import { readGoal } from "./planning/goal.ts";
import { tasksOf } from "./rows.ts";
import { onlyReads } from "./tasks/reviews.ts";

const RISKY_PATH =
  /(?:^|\/)(?:o?auth(?:entication|ori[sz]ation|[nz])?|payments?|billing|migrations?|migrate)(?:$|[/._-])/i;
const HARMLESS_PATH = /(?:^|\/)(?:docs?|_*tests?_*|spec)\/|[._](?:test|spec)\.|\.md$/i;

/** Whether a run's goal, scope or paths make it heavy, whatever lane its caller gave. */
export function isRisky(store: Store, { id, goal }: Run): boolean {
  const [scope, tasks] = [currentScope(store, id), tasksOf(store, id)];
  if (tasks.length > 0 && tasks.every(onlyReads)) return false;
  const paths = [...scope?.paths ?? [], ...tasks.flatMap(({ owns }) => owns)];
  return [goal, scope?.behavior].some((text) => text && readGoal(text, {}).size === "heavy") ||
    (readGoal(goal, {}).size !== "trivial" &&
      paths.some((path) => RISKY_PATH.test(path) && !HARMLESS_PATH.test(path)));
}
