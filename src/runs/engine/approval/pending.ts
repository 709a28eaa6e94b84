import { checkChanges, type PendingTests, pendingTests } from "../../../checks/engine/mod.ts";
import { records } from "../../../core/engine/records.ts";
import type { Store } from "../../../core/engine/store.ts";
import { sha256 } from "../../../lib/hash.ts";
import { clip, count } from "../../../lib/text/phrases.ts";
import { raiseLane } from "../create_run.ts";
import type { ApprovalSource, Run, Scope, Task } from "../model.ts";
import { isRisky } from "../risk.ts";
import { runById, tasksOf, touch } from "../rows.ts";
import { readyTasks } from "../tasks/readiness.ts";
import { pinnedChecks, proposedChecks } from "./pins.ts";
import { outsideScope, scopeDiff, scopeHistory, scopeLines, type ScopeVersion } from "./scope.ts";

const LEAST_CONFIDENCE = 0.6;

/** What every refusal for want of approval tells the model to do. */
export const HOW_TO_APPROVE =
  'Show this to the user and wait. They reply "approve", or run "graphyloop scope approve" in a terminal';

/** A person's yes. */
export interface Approval {
  kind: "scope" | "gate" | "checks" | "tests";
  subject: string;
  source: ApprovalSource;
  approvedAt: number;
}

/** The one decision that a run needs from a person next. */
export interface PendingApproval extends Pick<Approval, "kind" | "subject"> {
  /** Tests may wait for a person outside any run. */
  run?: string;
  /** For tests: the findings that a yes accepts. */
  keys?: string[];
  reason: string;
  /** All that the person should read before deciding. */
  summary: string;
  /** Changes with the summary, so that a yes cannot land on something the person did not see. */
  token: string;
}

/** A run's approvals, oldest first. */
export function approvalsOf(store: Store, run: string): Approval[] {
  const sql = "SELECT kind, subject, source, approved_at FROM approvals WHERE run = ? ORDER BY seq";
  return records<Approval>(store, sql, run);
}

/** Whether a task is behind a gate that nobody has opened for this attempt. */
export function awaitsGate({ gate, gateOpen }: Task): boolean {
  return gate !== undefined && !gateOpen;
}

/** Works out afresh whether a run waits for a person, after its scope, lane or tasks changed. */
export function updateAwaiting(store: Store, id: string, alwaysApprove = false): Run {
  if (alwaysApprove) store.run("UPDATE runs SET always_approve = 1 WHERE id = ?", id);
  const before = runById(store, id);
  if (before.lane !== "heavy" && isRisky(store, before)) raiseLane(store, id, "heavy");
  const run = runById(store, id);
  const history = scopeHistory(store, id);
  const approval = approvalsOf(store, id).findLast(({ kind }) => kind === "scope");
  const approved = approval && approval.subject === scopeSubject(store, id, history.at(-1));
  // Only an answer settles a question, and only a person settles doubt: rewording does neither.
  const answered = new Set(
    history.at(-1)?.questions.filter((q) => q.answer).map((q) => q.question),
  );
  const open = new Set(
    history.flatMap(({ questions }) => questions)
      .filter(({ question, answer }) => !answer && !answered.has(question)).map((q) => q.question),
  );
  const awaiting = approved ? undefined : [
    approval && "it changed after it was approved",
    open.size > 0 && `it has ${count(open.size, "open question")}`,
    history.some(({ confidence }) => confidence < LEAST_CONFIDENCE) &&
    `it was scoped with a confidence under ${LEAST_CONFIDENCE}`,
    run.lane === "heavy" && "it is a heavy run",
    run.alwaysApprove && "the config asks for approval of every run",
  ].find((reason) => typeof reason === "string");
  store.run("UPDATE runs SET awaiting = ? WHERE id = ?", awaiting ?? null, id);
  touch(store, id);
  return { ...run, awaiting };
}

/** What a yes covers: the scope and whatever tasks own beyond it, or without one, the tasks. */
function scopeSubject(store: Store, run: string, scope?: ScopeVersion): string {
  const tasks = tasksOf(store, run);
  const mark = (parts: string[]) => `#${sha256(parts.join("\n")).slice(0, 12)}`;
  if (!scope) {
    return `${count(tasks.length, "task")} ${mark(tasks.map(({ specHash }) => specHash))}`;
  }
  const beyond = ownedBeyond(scope, tasks);
  const extra = beyond.length > 0
    ? ` and ${count(beyond.length, "more path")} ${mark(beyond)}`
    : "";
  return `version ${scope.version}${extra}`;
}

/** What tasks own although the scope does not allow it to change. */
export function ownedBeyond(scope: Scope, tasks: Task[]): string[] {
  return outsideScope(scope, [...new Set(tasks.flatMap(({ owns }) => owns))]).sort();
}

/** Tests that wait for a person, as a decision. */
export function approvalOfTests(
  { run, subject, reason, lines, keys }: PendingTests,
): PendingApproval {
  const summary = [`${run ? `Run "${run}"` : "This change"} needs approval: ${reason}`, ...lines]
    .join("\n");
  return { run, kind: "tests", subject, reason, summary, keys, token: sha256(subject + summary) };
}

/** What a run waits for: its scope, changed checks, weakened tests, then each gate it has reached. */
export function pendingApproval(store: Store, run: Run): PendingApproval | undefined {
  const pending = (kind: Approval["kind"], subject: string, reason: string, lines: string[]) => {
    const summary = [`Run "${run.id}" needs approval: ${reason}`, ...lines].join("\n");
    return { run: run.id, kind, subject, reason, summary, token: sha256(subject + summary) };
  };
  if (run.cancelled) return undefined;
  if (run.awaiting) {
    const history = scopeHistory(store, run.id);
    const subject = scopeSubject(store, run.id, history.at(-1));
    return pending("scope", subject, run.awaiting, scopeSummary(store, run, history));
  }
  const proposed = proposedChecks(store, run.id);
  if (proposed) {
    const pinned = pinnedChecks(store, run.id);
    const lines = Object.entries(proposed).flatMap(([name, check]) =>
      checkChanges(pinned[name]!, check).map((change) => `Check "${name}", ${change}`)
    );
    return pending("checks", Object.keys(proposed).join(", "), "its checks changed", lines);
  }
  const tests = pendingTests(store, { run: run.id });
  if (tests && !tests.areOld) return approvalOfTests(tests);
  const gated = readyTasks(store, run.id, { dispatched: false }).find(awaitsGate);
  return gated &&
    pending("gate", gated.id, `task "${gated.id}" is gated`, [gated.description, gated.gate!]);
}

function scopeSummary(store: Store, run: Run, history: ScopeVersion[]): string[] {
  const [previous, scope] = [history.at(-2), history.at(-1)];
  const tasks = tasksOf(store, run.id);
  if (scope) {
    const changes = previous ? scopeDiff(previous, scope) : [];
    return [
      ...scopeLines(scope),
      ...ownedBeyond(scope, tasks).map((path) => `A task also owns: ${path}`),
      ...previous ? [`Since version ${previous.version}:`] : [],
      ...changes,
    ];
  }
  return [
    `Goal: ${run.goal}`,
    ...tasks.slice(0, 30).map(({ id, description }) => `Task ${id}: ${clip(description, 160)}`),
    ...tasks.length > 30 ? [`and ${count(tasks.length - 30, "more task")}`] : [],
  ];
}
