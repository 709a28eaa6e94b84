// These load their code late, since the hook before every edit does without it.
import type { EngineContext } from "../../core/engine/context.ts";
import type { Touch } from "./notes.ts";
import type { Turn } from "./work.ts";

/** What an agent is told of files that it has touched. */
export async function notesOnTouch(context: EngineContext, touch: Touch) {
  return await (await import("./notes.ts")).notesOn(context, touch);
}

/** Records what an agent did outside any run. */
export async function recordTurn(context: EngineContext, turn: Turn): Promise<void> {
  await (await import("./work.ts")).recordOutsideRuns(context, turn);
}
