import * as z from "zod";
import { taskInput } from "../task_input.ts";

const line = z.string().trim().min(3).max(2000);
const lines = (least: number) => z.array(line).min(least).max(20);
const confidence = z.number().min(0).max(1);
const findings = z.object({ findings: lines(1), confidence });

/** One step of the protocol: a question, and the shape that its answer must have. */
export interface InsightItem {
  ask: string;
  /** An example of the answer, shown to the model. */
  shape: string;
  schema: z.ZodType;
}

function hat(ask: string): InsightItem & { schema: typeof findings } {
  return { ask, shape: '{"findings":["..."],"confidence":0.8}', schema: findings };
}

/** Every item, in the order of the full form. */
export const ITEMS = {
  intent: {
    ask: "What does the user want, and why? Put what only they can settle under questions.",
    shape: '{"behavior":"what must be true afterwards","problem":"the need behind it",' +
      '"nonGoals":["..."],"questions":[{"question":"...","answer":"only if the user gave one"}],"confidence":0.8}',
    schema: z.object({
      behavior: line,
      problem: line,
      nonGoals: lines(0).default([]),
      questions: z.array(
        z.object({ question: line, answer: z.string().trim().max(2000).optional() }),
      )
        .max(20).default([]),
      confidence,
    }),
  },
  requirements: {
    ask:
      "List criteria that a test or a reviewer can decide, and the limits that any solution must keep.",
    shape: '{"acceptance":["..."],"constraints":["..."],"confidence":0.8}',
    schema: z.object({ acceptance: lines(1), constraints: lines(0).default([]), confidence }),
  },
  "hat-white": hat("Facts only: what does the code show, and what is still unknown?"),
  "hat-red": hat("First reactions: what will users like or resent, and what feels wrong?"),
  "hat-black": hat("Risks: how could this fail, lose data or be abused?"),
  "hat-yellow": hat("Value: what gets better, and what does it make possible later?"),
  "hat-green": hat("Alternatives: name other ways, doing nothing among them."),
  "hat-blue": hat("Step back: what do the five views add up to, and what must be decided?"),
  "five-whys": {
    ask: "Ask why the problem exists, then why that is so, five times over.",
    shape: '{"whys":["...","...","...","...","..."],"rootCause":"...","confidence":0.8}',
    schema: z.object({ whys: lines(5), rootCause: line, confidence }),
  },
  "first-principles": {
    ask:
      "Which things must be true, which are only habit, and what is the least that meets the former?",
    shape: '{"truths":["..."],"assumptions":["..."],"simplest":"...","confidence":0.8}',
    schema: z.object({ truths: lines(1), assumptions: lines(0), simplest: line, confidence }),
  },
  "decision-matrix": {
    ask:
      "Weigh two or more options. Score each from 0 to 5 on every criterion, in the criteria's order.",
    shape: '{"criteria":[{"name":"...","weight":2}],"options":[{"name":"...","scores":[4]}],' +
      '"choice":"an option\'s name","reason":"...","confidence":0.8}',
    schema: z.object({
      criteria: z.array(z.object({ name: z.string().min(1), weight: z.number().positive() })).min(1)
        .max(12),
      options: z.array(
        z.object({ name: z.string().min(1), scores: z.array(z.number().min(0).max(5)) }),
      )
        .min(2).max(12),
      choice: z.string(),
      reason: line,
      confidence,
    })
      .refine(
        (m) => m.options.every(({ scores }) => scores.length === m.criteria.length),
        "each option needs one score per criterion",
      )
      .refine(
        (m) => m.options.some(({ name }) => name === m.choice),
        "the choice must be one of the options",
      ),
  },
  plan: {
    ask:
      "Break it into tasks as task_distribute takes them. Under criteria, number the acceptance criteria that each serves, from 1.",
    shape: '{"tasks":[{"id":"...","description":"...","agent":"chadi-backend","dependsOn":[],' +
      '"owns":["path"],"checks":["test"],"criteria":[1]}],"confidence":0.8}',
    schema: z.object({ tasks: z.array(taskInput).min(1).max(40), confidence }),
  },
  alignment: {
    ask:
      "Hold the plan against the intent. Name what it misses, and what it does that nobody asked for.",
    shape: '{"missing":[],"unasked":[],"confidence":0.8}',
    schema: z.object({ missing: lines(0), unasked: lines(0), confidence }),
  },
} satisfies Record<string, InsightItem>;

/** An item's name. */
export type ItemName = keyof typeof ITEMS;

/** Validated answers, by item. */
export type Answers = { [Name in ItemName]: z.output<(typeof ITEMS)[Name]["schema"]> };

/** The items of each form, in order. */
export const FORMS: Record<"simple" | "full", ItemName[]> = {
  simple: ["intent", "requirements", "plan"],
  full: Object.keys(ITEMS) as ItemName[],
};

/** The answers that must be given again when an earlier one changes. */
export const VOIDS: Partial<Record<ItemName, ItemName[]>> = {
  intent: ["alignment"],
  requirements: ["plan", "alignment"],
  plan: ["alignment"],
};
