import type { EngineContext } from "../../core/engine/context.ts";
import { excerpt } from "../../lib/text/phrases.ts";
import { recallFor } from "../../memory/engine/mod.ts";
import { pendingApproval, selectRuns } from "../../runs/engine/mod.ts";
import { conversationOf } from "./conversation.ts";
import { fitNotes } from "./notes.ts";

/** The promise is 500, and an estimate can be a little low. */
const MAX_TOKENS = 420;
const MAX_MEMORIES = 6;

/** What a conversation is told as it starts: the open run and the top memories. It may be "". */
export async function briefingText(context: EngineContext, id: string): Promise<string> {
  const lines = runLines(context, id);
  const memories = await recallFor(context, { text: "", paths: [] }, MAX_MEMORIES);
  const heading = "Stored notes on this project (memory_search has more):";
  const noted = fitNotes([...lines, heading], memories, MAX_TOKENS, 240);
  return (noted.ids.length > 0 ? noted.lines : lines).join("\n");
}

function runLines({ store, root }: EngineContext, id: string): string[] {
  const own = conversationOf(store, id).run ?? "";
  const [run] = selectRuns(
    store,
    "WHERE outcome IS NULL AND (id = ?1 OR worktree = ?2) ORDER BY id = ?1 DESC, seq DESC LIMIT 1",
    own,
    root,
  );
  if (!run) return [];
  const { done, total } = store.get<{ done: number; total: number }>(
    "SELECT total(status = 'completed') AS done, count(*) AS total FROM tasks WHERE run = ?",
    run.id,
  )!;
  const waits = pendingApproval(store, run) ? " and waits for the user's approval" : "";
  return [
    `Run "${run.id}" is open${waits}, with ${done} of ${total} tasks done. Goal: ${
      JSON.stringify(excerpt(run.goal, 100))
    }`,
    run.id === own
      ? "This conversation is working on it: swarm_state says what is next."
      : 'Leave it alone unless the user asks to continue it; then call run_control, action "resume".',
  ];
}
