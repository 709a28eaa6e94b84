// What the characters around a word say of it, where no parser recorded a reference.

import type { CodeGraph } from "../../graph/code_graph.ts";
import type { Definition } from "../../graph/definitions.ts";
import type { SymbolFact } from "../../languages/file_facts.ts";
import { type Family, familyOf, languageOf } from "../../languages/languages.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";

const TYPES = new Set(["class", "interface", "enum", "type"]);
const DECLARES = /\b(?:fn|def|func|function|class|let|const|var) $/;
const AFTER_DOT = /(?:(?<!\.)\.|::)$|^[^#/]*[\w)]\.\r?\n\s*$/;

/** Whether a word is written as a member of something. */
export function isAfterDot({ before }: Occurrence, family: Family): boolean {
  return AFTER_DOT.test(before) || (family === "c" || family === "php") && before.endsWith("->");
}

/** Whether the language lets a word, written so, mean a symbol of this kind. */
export function mayMean({ kind }: SymbolFact, path: string, occurrence: Occurrence): boolean {
  const { before, after } = occurrence;
  const language = languageOf(path);
  if (DECLARES.test(before)) return false;
  if (familyOf(path) === "script") {
    const isTag = /<\/?$/.test(before) && /^(?:[\s/>]|$)/.test(after) &&
      /^[a-z]/.test(occurrence.word);
    if (
      isTag || before.endsWith("#") || /\s$/.test(before) && /^=["'{]/.test(after) ||
      isKey(occurrence)
    ) return false;
  }
  if (kind !== "method" && kind !== "function") return true;
  const isCalled = /^\s*(?:\(|::<)/.test(after);
  // In these a field may share a method's name, and is then told by having no arguments.
  if (language === "java" || language === "php") return isCalled || before.endsWith("::");
  if (language === "rust") return isCalled || !before.endsWith(".") && !/^(?::|!)/.test(after);
  if (language === "go") return !isKey(occurrence);
  return language !== "python" || !/^=[^=]/.test(after);
}

function isKey({ before, after }: Occurrence): boolean {
  return /^\??:(?!:)/.test(after) &&
    /(?:[{,;(\n]|\b(?:readonly|public|private|protected))\s*$/.test(before);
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

/** Whether a word is handed to a macro of its own file, which may put it behind any receiver. */
export function isInOwnMacro({ family, text }: FileText, { before, place }: Occurrence): boolean {
  const macro = family === "rust" && place === "code" && /(\w+)!\([^()]*$/.exec(before)?.[1];
  return !!macro && text.includes(`macro_rules! ${macro} `);
}

/** Whether a word names a type only to declare something, so that no code of it runs there. */
export function isTypeOnly({ path, symbol }: Definition, { before, after }: Occurrence): boolean {
  if (!TYPES.has(symbol.kind) || /^(?:[.(]|::)/.test(after) || /\bnew\s+$/.test(before)) {
    return false;
  }
  const family = familyOf(path);
  if (family !== "script" && family !== "python") {
    const isLiteral = /^ ?\{/.test(after) && !/(?:->|\)|\bimpl|\bfor|>) [&*]?$/.test(before);
    return !isLiteral && !before.endsWith("= ");
  }
  if (symbol.kind === "interface" || symbol.kind === "type") return true;
  // The value of a key, as in `{ view: Page }`, ends its entry.
  return /(?:[\w)?]:|->|[^|] \|) $/.test(before) && !/^\s*(?:[,}]|$)/.test(after) ||
    /\w<$|\bas $/.test(before);
}
