import { grouped } from "../lib/text/phrases.ts";
import type { Usage } from "../runs/engine/mod.ts";
import type { TaskRow } from "./task_rows.ts";

const GRAPHEMES = new Intl.Segmenter();
const PLAIN = /^[ -~]*$/;
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}\p{Emoji_Presentation}]|\ufe0f/u;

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

/** Stored text as one line that can neither colour a terminal nor reverse what follows it. */
export function oneLine(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[\d;]*m|[\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** How many terminal cells a line takes. */
export function widthOf(line: string): number {
  if (PLAIN.test(line)) return line.length;
  return [...GRAPHEMES.segment(line)].reduce((sum, g) => sum + (WIDE.test(g.segment) ? 2 : 1), 0);
}

/** Text on one line of at most `cells`, ending with an ellipsis if it was cut. */
export function fit(text: string, cells: number): string {
  const line = oneLine(text);
  if (widthOf(line) <= cells) return line;
  let [kept, used] = ["", 1];
  for (const { segment } of GRAPHEMES.segment(line)) {
    used += widthOf(segment);
    if (used > cells) break;
    kept += segment;
  }
  return cells > 0 ? `${kept.trimEnd()}…` : "";
}

/** Like `fit`, and filled with spaces to exactly `cells`. */
export function cell(text: string, cells: number): string {
  const line = fit(text, cells);
  return line + " ".repeat(Math.max(0, cells - widthOf(line)));
}

/** Joins items into as few lines of at most `cells` as will hold them. */
export function flow(items: string[], separator: string, cells: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const longer = lines.at(-1) + separator + item;
    if (lines.length > 0 && widthOf(longer) <= cells) lines[lines.length - 1] = longer;
    else lines.push(fit(item, cells));
  }
  return lines;
}
