import { setupOfNewRun } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import type { Insight } from "../engine/insight/calls.ts";
import type { Scope } from "../engine/model.ts";
import { assignWaves } from "../engine/tasks/task_graph.ts";
import { approvalReply } from "../replies.ts";
import { toSpec } from "../task_input.ts";
import { type Answers, FORMS, type ItemName, ITEMS, VOIDS } from "./items.ts";

/** Where the thinking stands, with the next question. */
export function progressOf({ run, form, answers }: Insight) {
  const missing = FORMS[form].filter((name) => !(name in answers));
  const [item] = missing;
  return {
    run,
    complete: !item,
    submittedCount: FORMS[form].length - missing.length,
    missing,
    ...item
      ? { item, ask: ITEMS[item].ask, shape: ITEMS[item].shape }
      : { next: 'Call action "merge"' },
  };
}

/** Validates an answer and stores it. One that is refused leaves its item unanswered. */
export async function submit(
  project: Project,
  insight: Insight,
  named: string | undefined,
  raw: unknown,
) {
  const item = (named ?? progressOf(insight).missing[0]) as ItemName;
  if (!FORMS[insight.form].includes(item)) {
    const items = quoteList(FORMS[insight.form], 20);
    throw new Refusal("invalid", `Cannot submit "${item}": the ${insight.form} form has ${items}`);
  }
  const refuse = (fault: string) =>
    new Refusal("invalid", `Cannot submit "${item}": ${fault}`, { shape: ITEMS[item].shape });
  const { data: answer, error } = ITEMS[item].schema.safeParse(raw);
  if (!answer) {
    throw refuse(
      error!.issues.slice(0, 3).map(({ path, message }) => `${path.join(".")} ${message}`.trim())
        .join("; "),
    );
  }
  if ("tasks" in answer) {
    assignWaves(answer.tasks.map(toSpec));
    const { requirements } = insight.answers as Partial<Answers>;
    if (!requirements) throw refuse('answer "requirements" first');
    const served = new Set(answer.tasks.flatMap(({ criteria }) => criteria ?? []));
    const numbers = requirements.acceptance.map((_, at) => at + 1);
    const unserved = numbers.filter((number) => !served.has(number));
    if (answer.tasks.length > 1 && unserved.length > 0) {
      throw refuse(`no task lists criterion ${unserved.join(", ")} under "criteria"`);
    }
  }
  const request = { run: insight.run, item, answer, voids: VOIDS[item] ?? [] };
  return progressOf(await project.engine.insight.saveAnswer(request));
}

/** Turns a complete set of answers into the run's scope and tasks. Nothing is started. */
export async function merge(project: Project, insight: Insight) {
  const { run, missing, complete, submittedCount } = progressOf(insight);
  if (!complete) {
    throw new Refusal("blocked", `Cannot merge: submit ${quoteList(missing, 20)} first`, {
      complete,
      missing,
    });
  }
  const answers = insight.answers as
    & Pick<Answers, "intent" | "requirements" | "plan">
    & Partial<Answers>;
  const { intent, requirements, plan, alignment } = answers;
  const tasks = plan.tasks.map(toSpec);
  // Doubt about a side view is normal. Doubt about what to build, or how, is the user's to settle.
  const deciding = [intent, requirements, plan, answers["decision-matrix"], alignment];
  const scope: Scope = {
    behavior: [intent.behavior, ...requirements.constraints.map((limit) => `Constraint: ${limit}`)]
      .join("\n"),
    nonGoals: intent.nonGoals,
    acceptance: requirements.acceptance,
    paths: [...new Set(tasks.flatMap(({ owns }) => owns))],
    questions: [
      ...intent.questions.map(({ question, answer }) => ({
        question,
        answer: answer || undefined,
      })),
      ...alignment?.missing.map((gap) => ({
        question: `The plan leaves this out. Is that right? ${gap}`,
      })) ?? [],
      ...alignment?.unasked.map((extra) => ({
        question: `Nobody asked for this. Keep it? ${extra}`,
      })) ?? [],
    ],
    confidence: Math.min(...deciding.flatMap((answer) => answer?.confidence ?? [])),
  };
  const { runs } = project.engine;
  const setup = await setupOfNewRun(project);
  const { version } = await runs.setScope({ run, scope, setup });
  await runs.distribute({ run, tasks, setup });
  const conclusions = conclusionsOf(answers);
  for (const text of conclusions) await runs.addNote({ run, text });
  const { state, dispatchNow, approval } = await runs.runStatus(run);
  return {
    ...{ run, complete, submittedCount, state, scope: { ...scope, version }, conclusions },
    dispatchNow,
    tasks: tasks.map(({ id, agent, dependsOn }) => ({ id, agent, dependsOn })),
    needsClarification: approval !== undefined,
    approval: approvalReply(approval),
  };
}

/** What the builders should know of the thinking. As notes on the run, it reaches their briefs. */
function conclusionsOf(answers: Partial<Answers>): string[] {
  const { "five-whys": whys, "decision-matrix": matrix, "hat-black": risks } = answers;
  const totals = matrix?.options.map(({ name, scores }) =>
    `${name} ${scores.reduce((sum, score, at) => sum + score * matrix.criteria[at]!.weight, 0)}`
  );
  return [
    whys && `Root cause: ${whys.rootCause}`,
    matrix && `Chose ${matrix.choice} (weighted scores: ${totals!.join(", ")}): ${matrix.reason}`,
    risks && `Risks: ${risks.findings.join("; ")}`,
  ].filter((text) => text !== undefined);
}
