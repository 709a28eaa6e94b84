import {
  allFindings,
  checkStatusOf,
  type Evidence,
  type Findings,
  selectEvidence,
  snapshotTree,
} from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { coveredBy } from "../../lib/globs.ts";
import {
  type Approval,
  approvalsOf,
  type PendingApproval,
  pendingApproval,
} from "./approval/pending.ts";
import { pinnedChecks } from "./approval/pins.ts";
import { filesChanged, scopeHistory, type ScopeVersion } from "./approval/scope.ts";
import { strayFiles } from "./authors.ts";
import { type Note, notesOf } from "./briefs/notes.ts";
import { checksOfRun } from "./finish.ts";
import type { Run, Task } from "./model.ts";
import { findRun, tasksOf } from "./rows.ts";
import { stateOf, type Tally, tallyOf } from "./run_status.ts";
import { type Attempt, attemptsOf } from "./tasks/attempts.ts";

/** An acceptance criterion, followed to the tasks, files and checks that answer it. */
export interface Trace {
  criterion: string;
  tasks: string[];
  files: string[];
  checks: string[];
  /** `verified` needs its tasks done and their checks passing on the run's latest bytes. */
  state: "verified" | "reported" | "open" | "untraced";
}

/** Everything about one run, for outlines and reports. */
export interface RunView {
  run: Run;
  state: ReturnType<typeof stateOf>;
  tally: Tally;
  tasks: Task[];
  attempts: Attempt[];
  /** Every version of its scope, oldest first. */
  scopes: ScopeVersion[];
  approvals: Approval[];
  pending?: PendingApproval;
  /** Every check that ran for it, oldest first. */
  evidence: Evidence[];
  /** How its checks stand on its latest bytes. Empty if those are not in sight. */
  checks: { name: string; passed: boolean; failed: boolean; reason?: string }[];
  /** What those checks' tests showed beside the base's. */
  tests: Findings;
  files: string[];
  outsideScope: string[];
  trace: Trace[];
  notes: Note[];
}

/**
 * Gathers a run. An open one's files and checks are judged on the worktree as it is now, unless
 * `withFiles` is false, which spares the snapshot.
 */
export async function viewRun(
  context: EngineContext,
  { run: id, withFiles = true }: { run?: string; withFiles?: boolean },
): Promise<RunView> {
  const { store, root } = context;
  const found = findRun(context, id);
  const isInSight = withFiles && found.worktree === root && !found.endTree;
  const snapshot = isInSight ? await snapshotTree(context) : undefined;
  return store.read(() => {
    const run = findRun(context, found.id);
    const tree = run.endTree ?? snapshot;
    const tasks = tasksOf(store, run.id);
    const scopes = scopeHistory(store, run.id);
    const pinned = pinnedChecks(store, run.id);
    const there = { ...context, root: run.worktree, inRetrospect: run.endTree !== undefined };
    const statuses = !tree
      ? []
      : checksOfRun(store, run.id, tasks).map((check) =>
        checkStatusOf(there, check, pinned[check], tree)
      );
    const checks = statuses.map(({ name, passed, reason, evidence }) => (
      { name, passed, failed: !passed && evidence !== undefined, reason }
    ));
    const files = filesChanged(store, run, tree);
    return {
      run,
      state: stateOf(run),
      tally: tallyOf(store, run.id),
      tasks,
      attempts: attemptsOf(store, run.id),
      scopes,
      approvals: approvalsOf(store, run.id),
      pending: pendingApproval(store, run),
      evidence: selectEvidence(store, "WHERE run = ? ORDER BY id", run.id),
      checks,
      tests: allFindings(statuses.flatMap(({ evidence }) => evidence?.tests ?? [])),
      files,
      outsideScope: strayFiles(context, run, tree),
      trace: (scopes.at(-1)?.acceptance ?? [])
        .map((criterion, at) => trace(criterion, at + 1, { tasks, files, checks })),
      notes: notesOf(store, run.id),
    };
  });
}

function trace(
  criterion: string,
  number: number,
  run: Pick<RunView, "tasks" | "files" | "checks">,
): Trace {
  const tasks = run.tasks.length === 1
    ? run.tasks
    : run.tasks.filter(({ criteria, acceptance }) =>
      criteria?.includes(number) || acceptance?.toLowerCase().includes(criterion.toLowerCase())
    );
  const checks = [...new Set(tasks.flatMap((task) => task.checks))];
  const passes = (name: string) => run.checks.some((check) => check.name === name && check.passed);
  const proven = checks.length > 0 && checks.every(passes);
  const done = tasks.every(({ status }) => status === "completed");
  return {
    criterion,
    tasks: tasks.map(({ id }) => id),
    files: run.files.filter(coveredBy(tasks.flatMap(({ owns }) => owns.length ? owns : ["**"]))),
    checks,
    state: tasks.length === 0 ? "untraced" : !done ? "open" : proven ? "verified" : "reported",
  };
}
