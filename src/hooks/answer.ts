import type { EventName, HookDialect } from "../harnesses/mod.ts";

/** Begins all that we say, so that a prompt which is only our own words sent back can be told. */
export const SIGNATURE = "GraphyLoop: ";

/** Writes take milliseconds. A lock held for longer is not worth a user's wait. */
export const LOCK_TIMEOUT_MS = 250;

/** What a hook has to say, by the dialect's writers. With none of these it prints nothing. */
export type HookAnswer = Partial<Record<"context" | "notice" | "deny" | "hold", string>>;

/** An answer as the JSON that a harness reads, or "" if there is nothing to say. */
export function formatAnswer(dialect: HookDialect, event: EventName, answer: HookAnswer): string {
  const parts = (Object.keys(answer) as (keyof HookAnswer)[]).flatMap((kind) =>
    (answer[kind] && dialect[kind]?.(SIGNATURE + answer[kind], event)) || []
  );
  return parts.length > 0 ? JSON.stringify(Object.assign({}, ...parts)) : "";
}
