import type { EngineContext } from "../../core/engine/context.ts";
import { amend, conversationOf } from "./conversation.ts";

/** A conversation's briefing. It is loaded late, since the hooks around every edit do without it. */
export async function briefing(context: EngineContext, id: string): Promise<string> {
  return (await import("./briefing_text.ts")).briefingText(context, id);
}

/** Puts off a conversation's briefing until its next prompt. */
export function deferBriefing({ store }: EngineContext, id: string): void {
  amend(store, id, { unbriefed: 1 });
}

/** The briefing that was put off, once. */
export async function deferredBriefing(context: EngineContext, id: string): Promise<string> {
  if (!conversationOf(context.store, id).unbriefed) return "";
  amend(context.store, id, { unbriefed: 0 });
  return await briefing(context, id);
}
