import * as z from "zod";
import { MAX_TASKS, type TaskSpec } from "./engine/model.ts";
import { agentForType } from "./engine/tasks/agent_types.ts";
import { clip } from "../lib/text/phrases.ts";

const UNLISTED = { unlisted: true };

/** The longest text of a task, result or note. */
const MAX_TEXT = 20_000;

/** The name of a task, run, agent or check. */
export const name = z.preprocess(
  (value) => typeof value === "number" ? String(value) : value,
  z.string().trim().min(1).max(200).regex(/^\P{Cc}*$/u, "must be one line"),
);

/** What a command means when it is given no run. */
export const RUN_HELP = "By default the newest open run";

/** Free text of bounded length. */
export const text = z.string().max(MAX_TEXT);

/** How much ceremony a run gets. */
export const lane = z.enum(["trivial", "standard", "heavy"]);

/** A list that may also be given as its one item. */
export function listOf<Item extends z.ZodType>(item: Item, most = 1000) {
  return z.preprocess((value) => Array.isArray(value) ? value : [value], z.array(item).max(most));
}

/** Files, folders or globs. */
export const paths = listOf(z.string().trim().min(1).max(1000));

const fields = z.looseObject({
  id: name,
  description: text.optional(),
  agent: name.optional(),
  wave: z.coerce.number().int().min(0).max(100_000).optional(),
  dependsOn: listOf(name, MAX_TASKS).optional(),
  owns: paths.optional().describe("Paths or globs"),
  checks: listOf(name).optional().describe("Check names"),
  acceptance: z.preprocess((v) => Array.isArray(v) ? v.join("\n") : v, text).optional(),
  gate: z.preprocess((v) => v === true ? "approval" : v || "", text).optional()
    .describe("Why a person must approve"),
  group: name.optional().describe("epic/feature"),
  title: text.optional().meta(UNLISTED),
  type: name.optional().meta(UNLISTED),
  priority: name.optional().meta(UNLISTED),
  reads: paths.optional().describe("All its inputs; lets a result be reused"),
  criteria: listOf(z.int().min(1)).optional().describe("Numbers of the scope's criteria it serves"),
  sensitive: z.boolean().optional().meta(UNLISTED),
});

/** Names that models use for ours. Ignored, they would quietly drop an ordering, a check or a gate. */
const MISNAMED = new Map(
  Object.entries({
    dependsOn: "dependson dependencies depends deps blockedby after requires needs",
    owns: "owns own files paths ownedfiles ownedpaths",
    checks: "checks check verify",
    gate: "gate gated approval requiresapproval",
    acceptance: "acceptance acceptancecriteria",
    wave: "wave",
  }).flatMap(([field, names]) => names.split(" ").map((name) => [name, field])),
);

/** One task of `task_distribute`. Other fields, as earlier planners wrote them, are ignored. */
export const taskInput = z.preprocess(
  (task) =>
    task && typeof task === "object" && !Array.isArray(task)
      ? Object.fromEntries(Object.entries(task).filter(([, value]) => value !== null))
      : task,
  fields.superRefine((task, context) => {
    for (const key of Object.keys(task).filter((key) => !Object.hasOwn(fields.shape, key))) {
      const meant = MISNAMED.get(key.toLowerCase().replace(/[_-]/g, ""));
      if (!meant) continue;
      context.addIssue({ code: "custom", message: `write "${meant}" for "${clip(key, 40)}"` });
    }
  }),
);

/** A validated task with its defaults filled in. */
export function toSpec(task: z.output<typeof taskInput>): TaskSpec {
  const { id, wave, group, priority, reads, criteria, sensitive } = task;
  return {
    id,
    description: task.description || task.title || id,
    agent: task.agent ?? agentForType(task.type),
    dependsOn: task.dependsOn ?? [],
    owns: task.owns ?? [],
    checks: task.checks ?? [],
    acceptance: task.acceptance || undefined,
    gate: task.gate || undefined,
    ...{ wave, group, priority, reads, criteria, sensitive },
  };
}
