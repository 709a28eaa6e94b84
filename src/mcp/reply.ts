import type { Operation } from "../core/operation.ts";
import { type Outcome, toJson } from "../core/perform.ts";
import { clip } from "../lib/text/phrases.ts";

/** Clients cut or file away results from about 40 KB, blindly. Below that we choose the cuts. */
const MAX_REPLY_BYTES = 36_000;

/** An outcome as the one text block that a tool returns. */
export function replyText(operation: Operation | undefined, outcome: Outcome): string {
  const reply = "result" in outcome ? operation?.reply?.(outcome.result) : undefined;
  if (typeof reply === "string") return reply;
  const whole = toJson(reply ? { result: reply } : outcome);
  let text = JSON.stringify(whole);
  for (let keep = 256; keep >= 1 && !fits(text); keep /= 2) {
    const cut = new Set<string>();
    const shortened = shorten(whole, keep, "", cut) as { cut?: string };
    const notes = [...cut].slice(0, 10);
    // An operation that left something out itself has said so in a sentence, which ours then join.
    text = JSON.stringify({
      ...shortened,
      cut: shortened.cut ? [shortened.cut, ...notes].join("; ") : notes,
    });
  }
  return text;
}

function fits(text: string): boolean {
  return text.length * 3 <= MAX_REPLY_BYTES ||
    new TextEncoder().encode(text).length <= MAX_REPLY_BYTES;
}

function shorten(value: unknown, keep: number, path: string, cut: Set<string>): unknown {
  if (typeof value === "string") {
    const limit = Math.max(keep * 100, 400);
    if (value.length > limit) cut.add(`${path}: first ${limit} characters`);
    return clip(value, limit);
  }
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value);
  const limit = Array.isArray(value) ? keep : Math.max(keep, 40);
  if (entries.length > limit) cut.add(`${path}: first ${limit} of ${entries.length}`);
  const kept = entries.slice(0, limit);
  if (Array.isArray(value)) return kept.map(([, item]) => shorten(item, keep, `${path}[]`, cut));
  return Object.fromEntries(
    kept.map(([key, item]) => [key, shorten(item, keep, path ? `${path}.${key}` : key, cut)]),
  );
}
