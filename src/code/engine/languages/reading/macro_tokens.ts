import type { Match, Span } from "../matches.ts";
import { Cursor, type Surroundings } from "./cursor.ts";

const KEYWORDS =
  /^(?:if|in|else|match|return|while|for|let|mut|move|as|fn|await|async|self|true|false)$/;

/** The references in the arguments of a macro, which a grammar leaves as bare tokens. */
export function capturesInTokens(around: Surroundings, span: Span): Match["captures"][] {
  const found: Match["captures"][] = [];
  const cursor = new Cursor(around, span);
  /** For each open bracket, where the chain of members and calls that is being read started. */
  const chains = [span.start];
  let before = "";
  let receiverEnd = span.start;
  for (; cursor.token; before = cursor.next()) {
    const { token, start } = cursor;
    const isMember = before === "." || before === "::";
    if (token === "." || token === "::") receiverEnd = cursor.previousEnd;
    else if (token === "<" && before === "::") {
      while (cursor.token && cursor.token !== ">") cursor.next();
    } else if (")]}".includes(token)) chains.length = Math.max(1, chains.length - 1);
    else if ("([{".includes(token)) {
      if (!/[\w)\]!>?]$/.test(before) || KEYWORDS.test(before)) chains[chains.length - 1] = start;
      chains.push(start);
    } else if (!isMember && token !== "?" && token !== "!") chains[chains.length - 1] = start;
    if (!cursor.isWord || KEYWORDS.test(token) || token[0] === "$" || before === "fn") continue;
    const name = { start, end: start + token.length };
    const isCalled = /^(?:\(|![([{]|::<)/.test(around.text.slice(name.end, name.end + 3));
    const receiver = isMember ? { start: chains.at(-1)!, end: receiverEnd } : undefined;
    if (isCalled) found.push({ call: name, receiver, tokens: span });
    else if (before !== "." && cursor.peek() !== ":") {
      found.push({ use: name, receiver, tokens: span });
    }
  }
  return found;
}
