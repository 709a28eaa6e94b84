import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { projectPath } from "../../lib/files.ts";
import { coveredBy } from "../../lib/globs.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import {
  awaitsGate,
  currentScope,
  HOW_TO_APPROVE,
  outsideScope,
  selectTasks,
  tasksOf,
} from "../../runs/engine/mod.ts";
import { conversationOf, runIfPresent } from "./conversation.ts";

/** Why a conversation may not edit these real, absolute paths, or `undefined` if it may. */
export function judgeEdit(
  { store, root }: EngineContext,
  id: string,
  paths: string[],
): string | undefined {
  const run = runIfPresent(store, conversationOf(store, id).run);
  if (!run || run.outcome) return undefined;
  // A harness keeps its plans and scratch files outside the project, and those are its own affair.
  const files = paths.flatMap((path) =>
    projectPath(root, path) ?? projectPath(run.worktree, path) ?? []
  );
  if (files.length === 0) return undefined;
  const refuse = (which: string[], fault: string) => `Cannot edit ${quoteList(which, 3)}: ${fault}`;
  if (run.awaiting) {
    const fault = `run "${run.id}" needs a person's approval, because ${run.awaiting}`;
    const elsewhere = "For unrelated work, they can open another conversation";
    return refuse(files, `${fault}. ${HOW_TO_APPROVE}. ${elsewhere}`);
  }
  const scope = currentScope(store, run.id);
  const outside = outsideScope(scope, files);
  if (outside.length > 0) {
    return refuse(
      outside,
      `outside the scope of run "${run.id}", which is ${quoteList(scope!.paths)}. ` +
        'If the goal needs it, add the path with scope_set; for other work, use its run: "new"',
    );
  }
  const gate = closedGate(store, run.id, files);
  return gate &&
    refuse(gate.files, `task "${gate.task}" owns it and is gated. ${HOW_TO_APPROVE}`);
}

/** A task behind a gate, and those of the files that no free task owns as well. */
function closedGate(store: Store, run: string, files: string[]) {
  const clause = "WHERE run = ? AND status <> 'completed' AND spec ->> 'gate' IS NOT NULL";
  const gated = selectTasks(store, clause, run)
    .filter((task) => awaitsGate(task) && files.some(coveredBy(task.owns)));
  if (gated.length === 0) return undefined;
  const free = tasksOf(store, run).filter((task) => !awaitsGate(task));
  const shared = coveredBy(free.flatMap(({ owns }) => owns));
  return gated
    .map(({ id, owns }) => ({
      task: id,
      files: files.filter(coveredBy(owns)).filter((file) => !shared(file)),
    }))
    .find((gate) => gate.files.length > 0);
}
