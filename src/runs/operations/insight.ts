import * as z from "zod";
import { setupOfNewRun } from "../../checks/mod.ts";
import { type Operation, operation } from "../../core/operation.ts";
import { parseJsonc } from "../../lib/jsonc.ts";
import { merge, progressOf, submit } from "../insight/protocol.ts";
import { name, text } from "../task_input.ts";

const insight = operation({
  tool: "insight",
  summary: "Think an unclear goal through, one question at a time; merge saves a scope and tasks",
  details: "The simple form asks for intent, requirements and a plan. The full form adds six " +
    "hats, five whys, first principles, a decision matrix and an alignment check.",
  input: z.object({
    action: z.enum(["next", "submit", "merge"]),
    goal: text.trim().min(1).optional(),
    form: z.enum(["simple", "full"]).default("simple"),
    run: name.optional(),
    item: name.optional(),
    // Text, because some providers refuse an object schema without properties.
    answer: z.preprocess(
      (v) => typeof v === "object" ? JSON.stringify(v) : v,
      z.string().max(100_000),
    )
      .optional().describe("JSON"),
  }),
  help: {
    goal: "With next: start thinking about this",
    run: "By default the latest",
    item: "By default the first unanswered one",
  },
  effect: "write",
  async run({ action, goal, form, run, item, answer }, { project }) {
    const thinking = action === "next" && goal && !run
      ? await project.engine.insight.startInsight({
        goal,
        form,
        setup: await setupOfNewRun(project),
      })
      : await project.engine.insight.readInsight(run);
    if (action === "next") return progressOf(thinking);
    if (action === "merge") return await merge(project, thinking);
    return await submit(project, thinking, item, parseJsonc(answer ?? "", "answer"));
  },
});

/** Structured thinking. */
export const operations: Operation[] = [insight];
