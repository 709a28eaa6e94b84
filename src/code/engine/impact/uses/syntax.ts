// What the characters around a word say of it, where no parser recorded a reference.

import type { CodeGraph } from "../../graph/code_graph.ts";
import type { Definition } from "../../graph/definitions.ts";
import type { SymbolFact } from "../../languages/file_facts.ts";
import { type Family, familyOf } from "../../languages/languages.ts";
import type { Occurrence } from "../text/file_text.ts";

const TYPES = new Set(["class", "interface", "enum", "type"]);
const AFTER_DOT = /(?:(?<!\.)\.|::)$|^[^#/]*[\w)]\.\r?\n\s*$/;

/** Whether a word is written as a member of something. */
export function isAfterDot({ before }: Occurrence, family: Family): boolean {
  return AFTER_DOT.test(before) || (family === "c" || family === "php") && before.endsWith("->");
}

/** Whether the language lets a word, written so, mean a symbol of this kind. */
export function mayMean({ kind }: SymbolFact, family: Family, occurrence: Occurrence): boolean {
  const { before, after } = occurrence;
  if (kind !== "method" && kind !== "function") return true;
  // Rust's fields and methods do not share their names.
  return family !== "rust" || !before.endsWith(".") || /^\s*(?:\(|::|$)/.test(after);
}

/** Whether a bare word may mean a method: it is destructured, or is in the body of the class. */
export function isMemberWithoutDot(
  { definitions }: CodeGraph,
  { path: home, symbol }: Definition,
  path: string,
  { line, before, after }: Occurrence,
): boolean {
  if (symbol.kind !== "method") return false;
  if (familyOf(path) === "script") {
    const isInBraces = /\{[\w$\s,:=]*$/.test(before) && /[{,]\s*$/.test(before);
    return isInBraces && /^\s*(?:[,}:=]|$)/.test(after) &&
      (/\b(?:const|let|var)\s*\{[^{}]*$/.test(before) ||
        /^[^{}]*\}\s*(?:=|:|\)\s*(?:=>|\{))/.test(after));
  }
  const around = definitions.of(path)
    .findLast(({ symbol }) => symbol.startLine <= line && line <= symbol.endLine);
  return path === home && around?.index === symbol.parent && !/^\s*[:=]/.test(after);
}

/** Whether a word names a type only to declare something, so that no code of it runs there. */
export function isTypeOnly({ path, symbol }: Definition, { before, after }: Occurrence): boolean {
  if (!TYPES.has(symbol.kind) || /^(?:[.(]|::)/.test(after) || /\bnew\s+$/.test(before)) {
    return false;
  }
  const family = familyOf(path);
  if (family !== "script" && family !== "python") return !after.startsWith("{");
  if (symbol.kind === "interface" || symbol.kind === "type") return true;
  // The value of a key, as in `{ view: Page }`, ends its entry.
  return /(?:[\w)?]:|->|[^|] \|) $/.test(before) && !/^\s*(?:[,}]|$)/.test(after) ||
    /\w<$|\bas $/.test(before);
}
