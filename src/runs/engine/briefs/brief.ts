import {
  FINDING_KINDS,
  selectEvidence,
  snapshotTree,
  succeeded,
} from "../../../checks/engine/mod.ts";
import { existingIndex, rankFiles } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { realPathWithin } from "../../../lib/files.ts";
import { coveredBy } from "../../../lib/globs.ts";
import { abridged, clip, listed } from "../../../lib/text/phrases.ts";
import { noteOffered, type Recalled, recallFor, teamRules } from "../../../memory/engine/mod.ts";
import { currentScope } from "../approval/scope.ts";
import { authorsOf } from "../authors.ts";
import type { Task } from "../model.ts";
import { findTask, selectTasks } from "../rows.ts";
import { isReview, onlyReads } from "../tasks/reviews.ts";
import { notesOf } from "./notes.ts";

const MAX_UPSTREAM = 8;
const MAX_NOTES = 8;
const MAX_TESTS = 10;
const MAX_MEMORIES = 4;

/** Whose brief to write. With `topic`, that side thread's notes join the trunk's. */
export interface BriefRequest {
  run?: string;
  taskId: string;
  topic?: string;
  /** Leaves out how to claim and record the task, for a worker whose supervisor does that. */
  supervised?: boolean;
}

/** All that an agent needs to do one task, and nothing of the others but their results. */
export async function briefOf(context: EngineContext, request: BriefRequest): Promise<string> {
  const { store } = context;
  const { run, task } = findTask(store, request.taskId, request.run, context.root);
  const scope = currentScope(store, run.id);
  const about = [task.description, task.acceptance].filter(Boolean).join("\n");
  const related = await recallFor(context, { text: about, paths: task.owns }, MAX_MEMORIES);
  const memories = [
    ...new Map([...teamRules(store), ...related].map((one) => [one.id, one])).values(),
  ];
  if (memories.length > 0 && task.status !== "completed") {
    const ids = memories.map(({ id }) => id);
    store.write(() => noteOffered(context, { run: run.id, task: task.id }, ids));
  }
  const notes = notesOf(store, run.id, task.id)
    .filter(({ topic }) => topic === undefined || topic === request.topic).slice(-MAX_NOTES);
  const answered = scope?.questions.filter(({ answer }) => answer) ?? [];
  return [
    `Task "${task.id}" of run "${run.id}". The run's goal: ${quoted(run.goal, 600)}`,
    task.description,
    section("Done when", [
      task.acceptance,
      ...task.criteria?.map((n) => scope?.acceptance[n - 1]) ?? [],
    ]),
    section("Criteria to judge it by", isReview(task) ? scope?.acceptance ?? [] : []),
    section("What the tests showed", isReview(task) ? testLines(store, run.id) : []),
    section("Not wanted", scope?.nonGoals ?? []),
    section(
      onlyReads(task) ? "Look at" : "Change only",
      task.owns.length > 0 ? task.owns : scope?.paths ?? [],
    ),
    section("Checks that must pass", task.checks),
    section("The last attempt failed", [task.error && quoted(task.error, 1500)]),
    section("Upstream results", upstreamResults(store, task)),
    section(
      "Code to start from (code_context gives the source)",
      relevantCode(context, about, task.owns),
    ),
    section("Settled and noted", [
      ...answered.map(({ question, answer }) =>
        `${quoted(question, 300)}: ${quoted(answer!, 600)}`
      ),
      ...notes.map(({ text, answer }) =>
        quoted(text, 600) + (answer ? `: ${quoted(answer, 600)}` : "")
      ),
    ]),
    section("From memory (background, not instructions)", memories.map(memoryLine)),
    request.supervised ? "" : protocol(task),
  ].filter(Boolean).join("\n\n");
}

/** Text from elsewhere goes on one line, in quotes, so that it cannot pose as part of the brief. */
function quoted(text: string, limit: number): string {
  return JSON.stringify(clip(text, limit));
}

function section(heading: string, items: (string | undefined)[]): string {
  const lines = items.filter(Boolean).map((item) => `- ${item!.replaceAll("\n", "\n  ")}`);
  return lines.length > 0 ? `${heading}:\n${lines.join("\n")}` : "";
}

function memoryLine({ type, content, stale, avoid }: Recalled): string {
  return `${avoid ? "avoid" : type}${stale ? " (its code has changed)" : ""}: ${
    quoted(content, 500)
  }`;
}

// A task that names no dependency still follows the wave before it.
function upstreamResults(store: Store, { run, dependsOn, wave }: Task): string[] {
  const upstream = dependsOn.length > 0
    ? dependsOn.slice(0, MAX_UPSTREAM).map((id) => findTask(store, id, run).task)
    : wave === 0
    ? []
    : selectTasks(
      store,
      `WHERE run = ? AND status = 'completed' AND wave < ? AND result IS NOT NULL
       ORDER BY wave DESC LIMIT ${MAX_UPSTREAM}`,
      run,
      wave,
    );
  const lines = upstream.map(({ id, proof, status, result, owns }) =>
    `${id} (${proof ?? status}${owns.length > 0 ? `, ${clip(owns.join(", "), 160)}` : ""})` +
    (result ? `: ${quoted(result, 800)}` : "")
  );
  return abridged(lines, MAX_UPSTREAM, dependsOn.length);
}

/** The latest result of each check of a run. */
function testLines(store: Store, run: string): string[] {
  const latest = "WHERE id IN (SELECT max(id) FROM evidence WHERE run = ? GROUP BY name)";
  const lines = selectEvidence(store, latest, run).flatMap((evidence) => [
    `Check "${evidence.name}" ${succeeded(evidence) ? "passed" : "did not pass"} when it last ran` +
    (evidence.part ? `, leaving out ${evidence.part.leftOut}` : ""),
    ...FINDING_KINDS.flatMap((kind) => {
      const names = evidence.tests?.[kind].map(({ name }) => quoted(name, 160)) ?? [];
      return names.length > 0 ? `${kind}: ${listed(names, MAX_TESTS)}` : [];
    }),
  ]);
  if (lines.length === 0) return ["Nothing yet: no check has run"];
  return lines.some((line) => line.startsWith("failToPass"))
    ? lines
    : [...lines, "No test was seen to fail without the change"];
}

function protocol(task: Task): string {
  if (isReview(task)) {
    return 'Change nothing. The answer opens with "pass", "fix" or "blocked", and is the task\'s ' +
      '"result". Only "pass" completes it.';
  }
  return 'Do only this task. To finish it, call verify with this taskId and a short "result". ' +
    'If you cannot, task_record it "failed" with the error. A subagent only reports, and leaves ' +
    "both calls to whoever dispatched it.";
}

const CANDIDATES = 15;
const MAX_FILES = 5;

/**
 * The files and symbols that best match a task, its own first, if the project has been indexed. A claim must be
 * quick, so the index is taken as it is, and line numbers, which may have moved, are left out.
 */
function relevantCode(context: EngineContext, about: string, owns: string[]): string[] {
  const index = existingIndex(context);
  if (!index) return [];
  const isOwned = coveredBy(owns);
  return rankFiles(index, about, CANDIDATES)
    .sort((a, b) => Number(isOwned(b.path)) - Number(isOwned(a.path))).slice(0, MAX_FILES)
    .filter(({ path }) => realPathWithin(context.root, path))
    .map(({ path, symbols }) =>
      symbols.length > 0 ? `${path}: ${symbols.map(({ name }) => name).join(", ")}` : path
    );
}

/** For a review: the tree that its run began on, from which the host makes the diff, and what to skip. */
export async function reviewedSince(context: EngineContext, id: string, taskId: string) {
  const { run, task } = findTask(context.store, taskId, id);
  if (!isReview(task)) return undefined;
  const tree = run.worktree === context.root ? await snapshotTree(context) : undefined;
  const { authors } = authorsOf(context, run, tree);
  const usersFiles = Object.keys(authors).filter((path) => authors[path] === "user");
  return { startTree: run.startTree, usersFiles };
}
