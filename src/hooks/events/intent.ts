import { SIGNATURE } from "../answer.ts";

/** What a prompt means to us. A `machine` one was written by a hook or by the harness. */
type Intent =
  | { kind: "approve"; run?: string }
  | { kind: "loop" | "cancel" | "worker" | "machine" | "other" };

const WORKER = /^GraphyLoop worker brief/;
const APPROVE = /^approve(?:\s+(?:run\s+)?["'`]?([a-z0-9][a-z0-9-]*)["'`]?)?[\s.!。！]*$/i;
const LOOP =
  /^(?:\[?[/$](?:graphyloop:)?(?:grind|graph)(?![^\s\]])|GraphyLoop mode: (?:grind|graph)[ \t]*(?:\r?\n|$))/;
const CANCEL = /^\W*(?:please\s+)?(?:stop|cancel|abort|halt|quit|never\s?mind|forget it)\b/i;
const NOTIFICATION = /^<(?:task-notification|subagent_notification|hook_prompt|teammate-message)\b/;

/** Reads a prompt. Only the user's own words count, and only from their very beginning. */
export function intentOf(prompt: string): Intent {
  const words = withoutContext(prompt);
  if (words === "" || words.startsWith(SIGNATURE) || NOTIFICATION.test(words)) {
    return { kind: "machine" };
  }
  if (WORKER.test(words)) return { kind: "worker" };
  if (LOOP.test(words)) return { kind: "loop" };
  const approval = APPROVE.exec(words);
  if (approval) return { kind: "approve", run: approval[1]?.toLowerCase() };
  return { kind: CANCEL.test(words) ? "cancel" : "other" };
}

/** Drops what harnesses put before a prompt: the open file, a selection, a start hook's text. */
export function withoutContext(prompt: string): string {
  let rest = prompt.trim();
  while (!NOTIFICATION.test(rest)) {
    // Harnesses' tags have several words; `<quote>` or `<div>` is the user's own.
    const tag = /^<([a-z]+[_-][\w-]+)>/.exec(rest)?.[1];
    const end = tag ? rest.indexOf(`</${tag}>`) : -1;
    if (end < 0) break;
    rest = rest.slice(end + `</${tag}>`.length).trimStart();
  }
  return rest;
}

const QUESTION = /[?？؟][*_`"')\s]*$/m;
const REQUEST =
  /\b(?:need you to|waiting (?:for|on) you|let me know (?:when|once|which)|please (?:log|sign) ?in)/i;

/** Whether an agent's last words ask something of the user. In doubt the user gets their turn. */
export function asksUser(message: string): boolean {
  const ending = message.slice(-600);
  return QUESTION.test(ending) || REQUEST.test(ending);
}
