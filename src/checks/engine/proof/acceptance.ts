import type { EngineContext } from "../../../core/engine/context.ts";
import { records } from "../../../core/engine/records.ts";
import type { Store } from "../../../core/engine/store.ts";
import { sha256 } from "../../../lib/hash.ts";
import { abridged, clip, count, oneLine } from "../../../lib/text/phrases.ts";
import type { Comparison, TestFinding } from "./comparison.ts";

/** A person cannot be said to have read more than this many. The rest are asked for next. */
const MAX_SHOWN = 200;

/** What only a person can settle. `unreached` is a package whose tests no check runs. */
export type WaitKind = "weakened" | "unreached" | "alreadyFailing";

/** A finding that waits for a person. */
export interface Waiting {
  kind: WaitKind;
  finding: TestFinding;
}

/** Whose findings they are. Those of the project as a whole have "" for their check. */
export interface WaitOrigin {
  check: string;
  run?: string;
  task?: string;
}

/** Findings that a person is asked to accept together. */
export interface PendingTests {
  run?: string;
  /** Whether they are old failures, which may be the very task and so hold up no conversation. */
  areOld: boolean;
  subject: string;
  reason: string;
  lines: string[];
  keys: string[];
  /** Whether the user has said something else since they were found. */
  passedOver: boolean;
}

/** Replaces what a check, or a task's run of it, has waiting in this worktree. */
export function setWaiting(
  { store, root }: EngineContext,
  origin: WaitOrigin,
  waiting: Waiting[],
): void {
  const { check, run = null, task = null } = origin;
  const ours = "worktree = ? AND check_name = ? AND (?3 IS NULL OR task IS NULL OR task = ?3)";
  if (
    waiting.length === 0 &&
    !store.get(`SELECT 1 FROM waiting_tests WHERE ${ours}`, root, check, task)
  ) return;
  store.write(() => {
    store.run(`DELETE FROM waiting_tests WHERE ${ours}`, root, check, task);
    for (const { kind, finding } of waiting) {
      const row = [root, finding.key!, check, run, task, kind, JSON.stringify(finding)];
      store.run("REPLACE INTO waiting_tests VALUES (?, ?, ?, ?, ?, ?, ?, 0)", ...row);
    }
  });
}

/** Whether a person has accepted a finding. */
function isAccepted(store: Store, { key = "" }: TestFinding): boolean {
  return store.get("SELECT 1 FROM accepted_tests WHERE key = ?", key) !== undefined;
}

/** The findings of a worktree, or of a run wherever it was checked, that nobody has accepted. */
function waitingIn(store: Store, { worktree = "", run = "" }: { worktree?: string; run?: string }) {
  return records<
    { kind: WaitKind; finding: string; checkName: string; run?: string; passedOver: number }
  >(
    store,
    `SELECT kind, finding, check_name, run, passed_over FROM waiting_tests
     WHERE (worktree = ? OR run = ?) AND key NOT IN (SELECT key FROM accepted_tests) ORDER BY rowid`,
    worktree,
    run,
  ).map((row) => ({ ...row, finding: JSON.parse(row.finding) as TestFinding }));
}

/** What to ask a person next. Old failures come last and apart, so that one yes is for one matter. */
export function pendingTests(
  store: Store,
  where: { worktree?: string; run?: string },
): PendingTests | undefined {
  const all = waitingIn(store, where);
  const kind = (["weakened", "unreached", "alreadyFailing"] as const)
    .find((kind) => all.some((row) => row.kind === kind));
  if (!kind) return undefined;
  const rows = all.filter((row) => row.kind === kind).slice(0, MAX_SHOWN);
  const keys = rows.map(({ finding }) => finding.key!);
  const subject = {
    weakened: count(rows.length, "weakened test"),
    unreached: count(rows.length, "unchecked package"),
    alreadyFailing: count(rows.length, "old failure"),
  }[kind];
  const reason = {
    weakened: `the checks pass only with ${subject}`,
    unreached: `no check runs the tests of ${count(rows.length, "package")}`,
    alreadyFailing: `${subject} would be accepted as known, until fixed`,
  }[kind];
  const lines = rows.flatMap(({ finding: { name, message, lines = [] } }) => [
    `- ${oneLine(name)}${message ? `: ${clip(oneLine(message), 200)}` : ""}`,
    ...abridged(lines, 6).map((line) => `    ${line}`),
  ]);
  const areOld = kind === "alreadyFailing";
  const passedOver = rows.some((row) => row.passedOver);
  return {
    run: rows[0]!.run,
    areOld,
    subject: `${subject} #${sha256(keys.join()).slice(0, 8)}`,
    reason,
    lines,
    keys,
    passedOver,
  };
}

/** Records a person's yes to findings, inside the caller's write. */
export function acceptTests(store: Store, keys: string[], source: string): void {
  store.run(
    `INSERT OR IGNORE INTO accepted_tests
     SELECT key, check_name, kind, finding ->> '$.name', ?, ? FROM waiting_tests
     WHERE key IN (SELECT value FROM json_each(?))`,
    source,
    Date.now(),
    JSON.stringify(keys),
  );
}

/** Notes that the user spoke of something else, so that a later "approve" is not taken for these. */
export function passOverWaitingTests({ store, root }: EngineContext): void {
  const fresh = "worktree = ? AND NOT passed_over";
  if (!store.get(`SELECT 1 FROM waiting_tests WHERE ${fresh}`, root)) return;
  store.run(`UPDATE waiting_tests SET passed_over = 1 WHERE ${fresh}`, root);
}

/** The failures of a check that a person has accepted as known. */
export function knownFailures(
  { store }: EngineContext,
  check: string,
): { key: string; name: string }[] {
  const sql =
    "SELECT key, name FROM accepted_tests WHERE check_name = ? AND kind = 'alreadyFailing'";
  return store.all(sql, check);
}

/** Forgets known failures that have passed, so that their next failure counts. */
export function lapseFailures({ store }: EngineContext, keys: string[]): void {
  const sql = "DELETE FROM accepted_tests WHERE key IN (SELECT value FROM json_each(?))";
  store.run(sql, JSON.stringify(keys));
}

/** Replaces the findings that are no one check's. Says whether any weakened test now waits here. */
export function setProjectFindings(
  context: EngineContext,
  run: string | undefined,
  waiting: Waiting[],
): boolean {
  setWaiting(context, { check: "", run }, waiting);
  return waitingIn(context.store, { worktree: context.root }).some(({ kind }) =>
    kind === "weakened"
  );
}

/** The findings of a worktree that are no one check's, and that nobody has accepted. */
export function projectFindingsIn(store: Store, worktree: string) {
  const rows = waitingIn(store, { worktree }).filter(({ checkName }) => checkName === "");
  const ofKind = (kind: WaitKind) =>
    rows.filter((row) => row.kind === kind).map(({ finding }) => finding);
  return { weakened: ofKind("weakened"), unreached: ofKind("unreached") };
}

/** Why a check has not passed, going by its comparison, or `undefined` if it has. */
export function shortcomingOf(
  { fault, broken, weakened, alreadyFailing, cutShort }: Comparison,
): string | undefined {
  const open = (findings: TestFinding[]) => findings.filter(({ accepted }) => !accepted).length;
  if (fault) return fault;
  if (broken.length > 0) return `has ${count(broken.length, "failing test")}`;
  if (open(weakened) > 0) return `passes only with ${count(open(weakened), "weakened test")}`;
  if (open(alreadyFailing) > 0) {
    return `has ${count(open(alreadyFailing), "test")} that failed at the base too`;
  }
  return cutShort && alreadyFailing.length > 0
    ? "stopped at a failure that has since been accepted: verify again"
    : undefined;
}

/** A comparison with each finding that a person has accepted marked so. */
export function withAcceptances(store: Store, comparison: Comparison): Comparison {
  const marked = (findings: TestFinding[]) =>
    findings.map((finding) =>
      isAccepted(store, finding) ? { ...finding, accepted: true as const } : finding
    );
  return {
    ...comparison,
    weakened: marked(comparison.weakened),
    alreadyFailing: marked(comparison.alreadyFailing),
  };
}

/** The findings of this worktree that are no one check's. */
export function projectFindingsHere(
  { store, root }: EngineContext,
): ReturnType<typeof projectFindingsIn> {
  return projectFindingsIn(store, root);
}

/** Whether a person has accepted every one of these findings. */
export function areAccepted({ store }: EngineContext, findings: TestFinding[]): boolean {
  return findings.every((finding) => isAccepted(store, finding));
}
