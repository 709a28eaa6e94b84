import { grouped } from "../lib/text/phrases.ts";
import type { Usage } from "../runs/engine/mod.ts";
import type { TaskRow } from "./task_rows.ts";

/** A length of time in its two largest units: "0.4s", "12s", "3m 05s", "2h 10m", "3d 04h". */
export function duration(ms: number): string {
  if (ms < 950) return `${(Math.max(0, ms) / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const pair = (amount: number, per: number, large: string, small: string) =>
    `${Math.floor(amount / per)}${large} ${String(amount % per).padStart(2, "0")}${small}`;
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return pair(seconds, 60, "m", "s");
  if (seconds < 86_400) return pair(Math.floor(seconds / 60), 60, "h", "m");
  return pair(Math.floor(seconds / 3600), 24, "d", "h");
}

/** What a task took, such as "↻1 12s" for one retry and twelve seconds. It may be "". */
export function effort({ state, retries, durationMs }: TaskRow): string {
  return [
    state === "cached" && "cached",
    retries > 0 && `↻${retries}`,
    durationMs !== undefined && duration(durationMs),
  ].filter(Boolean).join(" ");
}

/** What was spent, or "" if no harness said. */
export function spending({ inputTokens, outputTokens, costUsd }: Usage): string {
  return [
    inputTokens !== undefined && `${grouped(inputTokens)} tokens in`,
    outputTokens !== undefined && `${grouped(outputTokens)} out`,
    costUsd !== undefined && `$${costUsd.toFixed(costUsd < 0.1 ? 4 : 2)}`,
  ].filter(Boolean).join(", ");
}
