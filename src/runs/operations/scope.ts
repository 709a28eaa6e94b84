import * as z from "zod";
import { setupOfNewRun } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import { type Operation, operation } from "../../core/operation.ts";
import { clip, quoteList } from "../../lib/text/phrases.ts";
import { askForApproval } from "../approval.ts";
import { scopeDiff, scopeLines } from "../engine/approval/scope.ts";
import { approvalReply, shortList } from "../replies.ts";
import { lane, listOf, name, paths, RUN_HELP, text } from "../task_input.ts";

const sentence = text.trim().min(1);
const question = z.preprocess(
  (value) => typeof value === "string" ? { question: value } : value,
  z.object({ question: sentence, answer: z.preprocess((v) => v ?? "", text.trim()).optional() }),
);

const set = operation({
  tool: "scope_set",
  summary:
    "Set a run's requirements. Heavy runs, open questions or confidence under 0.6 wait for the user",
  details: "Each change is a new version and loses its approval. No argument grants approval.",
  input: z.object({
    behavior: sentence,
    acceptance: listOf(sentence, 200).refine((list) => list.length > 0, "needs a criterion"),
    nonGoals: listOf(sentence, 200).default([]),
    paths: paths.default([]).describe("Where files may change"),
    questions: listOf(question, 200).default([]),
    confidence: z.number().min(0).max(1),
    run: name.optional().describe('Default: the open one. "new" starts one'),
    lane: lane.optional().meta({ unlisted: true }),
  }),
  help: {
    behavior: "What must be true afterwards",
    acceptance: "How to tell",
    nonGoals: "What is left alone",
    questions: "One without an answer is open",
    confidence: "From 0 to 1: how sure it is that this is what the user wants",
  },
  effect: "write",
  async run({ run: id, lane, ...scope }, { project, confirm, session }) {
    const questions = scope.questions.map((q) => ({ ...q, answer: q.answer || undefined }));
    const setup = await setupOfNewRun(project);
    const stored = await project.engine.runs
      .setScope({ run: id, session, lane, scope: { ...scope, questions }, setup });
    const { run, goal, version, diff, ownedOutside, cached, outcome, approval } = stored;
    const granted = await askForApproval(project, approval, confirm);
    return {
      ...{ run, goal: clip(goal, 120), version, cached: shortList(cached) },
      state: approval && !granted ? "awaiting approval" : outcome ?? "open",
      approvedBy: granted?.source,
      diff: shortList(diff),
      warning: ownedOutside.length > 0
        ? `Tasks own ${quoteList(ownedOutside)}, which paths does not allow to change`
        : undefined,
      outsideScope: shortList(stored.outsideScope),
      unblocked: shortList(granted?.unblocked ?? stored.unblocked),
      approval: granted ? undefined : approvalReply(approval),
    };
  },
});

const show = operation({
  command: "scope show",
  summary: "Show a run's requirements, their history, approvals and trace",
  input: z.object({ run: name.optional() }),
  positionals: ["run"],
  help: { run: RUN_HELP },
  effect: "read",
  async run(request, { project }) {
    const { run, state, scopes, approvals, pending, outsideScope, trace } = await project.engine
      .runs.viewRun(request);
    const changes = scopes.slice(1)
      .map((scope, at) => ({ version: scope.version, diff: scopeDiff(scopes[at]!, scope) }));
    return {
      ...{ run: run.id, state, scope: scopes.at(-1), changes, approvals, trace, outsideScope },
      awaiting: pending?.reason,
    };
  },
  text: ({ run, state, scope, changes, approvals, awaiting, trace, outsideScope }) =>
    [
      [`Run ${run}: ${state}`, scope ? `Scope version ${scope.version}` : "It has no scope"],
      scope ? scopeLines(scope) : [],
      ...changes.map(({ version, diff }) => [`Changed in version ${version}:`, ...diff]),
      trace.flatMap(({ criterion, state, tasks, files, checks }) => [
        `[${state}] ${criterion}`,
        ...Object.entries({ tasks, files, checks }).filter(([, list]) => list.length > 0)
          .map(([label, list]) => `  ${label}: ${shortList(list, 8)!.join(", ")}`),
      ]),
      outsideScope.map((file) => `Changed outside the scope: ${file}`),
      approvals.map(({ kind, subject, source, approvedAt }) =>
        `Approved ${kind} (${subject}) by ${source}, ${new Date(approvedAt).toLocaleString()}`
      ),
      awaiting ? [`Waiting for you, because ${awaiting}: graphyloop scope approve ${run}`] : [],
    ].filter((block) => block.length > 0).map((block) => block.join("\n")).join("\n\n"),
});

const approve = operation({
  command: "scope approve",
  summary: "Approve what a run waits for: its scope, a gated task, a changed check or tests",
  details: "It shows the decision and asks, so it works only at a terminal. There is no --yes.",
  input: z.object({ run: name.optional() }),
  positionals: ["run"],
  help: { run: "By default the newest run that is waiting" },
  effect: "write",
  async run({ run }, { project, interactive, confirm }) {
    const pending = await project.engine.runs.approvalNeeded(run);
    if (!pending) throw new Refusal("not-found", "Cannot approve: nothing is waiting for approval");
    const granted = await askForApproval(project, pending, confirm);
    if (granted) return granted;
    throw new Refusal(
      "needs-approval",
      interactive
        ? "Not approved"
        : 'Cannot approve without a person: run this in an interactive terminal, or reply "approve" in the chat',
    );
  },
  text: ({ run, kind, subject, unblocked }) =>
    `Approved ${kind} (${subject})${run ? ` of run ${run}` : ""}` +
    (unblocked.length > 0 ? `\nReady: ${shortList(unblocked, 10)!.join(", ")}` : ""),
});

/** A run's requirements and their approval. */
export const operations: Operation[] = [set, show, approve];
