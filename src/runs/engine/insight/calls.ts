import { Refusal } from "../../../core/errors.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { createRun } from "../create_run.ts";
import type { RunSetup } from "../model.ts";
import { runById } from "../rows.ts";

/** The thinking done for one run. */
export interface Insight {
  run: string;
  goal: string;
  form: "simple" | "full";
  answers: Record<string, unknown>;
}

/** Starts thinking about a goal, in a run of its own. An unfinished start on it is continued. */
export function startInsight(
  context: EngineContext,
  { goal, form, setup }: Pick<Insight, "goal" | "form"> & { setup: RunSetup },
): Insight {
  const { store } = context;
  return store.write(() => {
    const unfinished = store.get<{ id: string }>(
      `SELECT id FROM runs JOIN insights ON run = id WHERE goal = ? AND form = ? AND outcome IS NULL
       AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.run = runs.id)`,
      goal,
      form,
    );
    const { id } = unfinished ?? createRun(context, { goal, setup });
    store.run("INSERT OR IGNORE INTO insights (run, form) VALUES (?, ?)", id, form);
    return readInsight(context, id);
  });
}

/** The thinking of the run named, or else the latest. */
export function readInsight({ store }: EngineContext, run?: string): Insight {
  if (run) runById(store, run);
  const row = store.get<Omit<Insight, "answers"> & { answers: string }>(
    `SELECT run, goal, form, answers FROM insights JOIN runs ON run = id
     WHERE ?1 IS NULL OR run = ?1 ORDER BY seq DESC LIMIT 1`,
    run ?? null,
  );
  if (row) return { ...row, answers: JSON.parse(row.answers) };
  throw new Refusal("not-found", 'Cannot continue: start with action "next" and a goal');
}

/** Stores an item's answer, over any earlier one, and drops the answers that rested on that. */
export function saveAnswer(
  context: EngineContext,
  { run, item, answer, voids }: { run: string; item: string; answer: unknown; voids: string[] },
): Insight {
  return context.store.write(() => {
    const insight = readInsight(context, run);
    const changed = JSON.stringify(insight.answers[item]) !== JSON.stringify(answer);
    if (changed) { for (const stale of voids) delete insight.answers[stale]; }
    insight.answers[item] = answer;
    const answers = JSON.stringify(insight.answers);
    context.store.run("UPDATE insights SET answers = ? WHERE run = ?", answers, run);
    return insight;
  });
}
