import type { SymbolFact } from "../../../code/engine/mod.ts";
import type { Citation, Fingerprint } from "./citation.ts";
import type { CitedFile, Line } from "./cited_file.ts";
import { contextOf, fingerprintOf, hashCode, linesBetween, positionsOf } from "./spans.ts";

/** All that a file defines under one name: overloads and accessors are cited together. */
export interface CitedDefinition {
  /** With the names of the definitions around it: `Cart.total`. */
  qualified: string;
  name: string;
  lines: Line[];
}

const known = new WeakMap<CitedFile, Map<string, CitedDefinition>>();

/** A file's definitions by qualified name, or `undefined` if its language is not parsed. */
export async function definitionsOf(
  source: CitedFile,
): Promise<Map<string, CitedDefinition> | undefined> {
  const symbols = (await source.facts())?.symbols;
  if (!symbols || known.has(source)) return known.get(source);
  const qualify = ({ name, parent, owner }: SymbolFact): string => {
    const outer = owner ?? (parent === undefined ? undefined : qualify(symbols[parent]!));
    return outer ? `${outer}.${name}` : name;
  };
  const definitions = new Map<string, CitedDefinition>();
  for (const [qualified, parts] of Map.groupBy(symbols, qualify)) {
    const lines = parts.flatMap((part) => linesBetween(source, part.startLine, part.endLine));
    definitions.set(qualified, { qualified, name: parts[0]!.name, lines });
  }
  known.set(source, definitions);
  return definitions;
}

/** Cites one of a file's definitions. */
export async function citeSymbol(
  source: CitedFile,
  definition: CitedDefinition,
): Promise<Citation> {
  const code = fingerprintOf(definition.lines, hashDefinition(definition));
  const copies = (await definitionsLike(source, code)).length;
  const around = contextOf(source, source.lines.indexOf(definition.lines[0]!), code.size, 1);
  return {
    kind: "symbol",
    path: source.path,
    name: definition.qualified,
    code: { ...code, copies, around, radius: 1 },
    fileHash: source.hash,
    at: Date.now(),
  };
}

/**
 * Whether a definition that had no twin still stands between the same two lines. That settles most
 * edits elsewhere in its file without starting a parser, which costs far more than a search.
 */
export function standsAsBefore(source: CitedFile, name: string, code: Fingerprint): boolean {
  if (code.copies !== 1) return false;
  return positionsOf(source, code, (lines) => hashDefinition({ name, lines }))
    .some((at) => contextOf(source, at, code.size, code.radius) === code.around);
}

/** The definitions of a file that have this code, under whatever name. */
export async function definitionsLike(
  source: CitedFile,
  code: Fingerprint,
): Promise<CitedDefinition[]> {
  return [...(await definitionsOf(source))?.values() ?? []].filter((one) => hasCode(one, code));
}

/** Whether a definition has this code. Exporting it, as a move usually must, is no change. */
export function hasCode(definition: CitedDefinition, { size, hash }: Fingerprint): boolean {
  if (definition.lines.length !== size) return false;
  return hashDefinition(definition) === hash ||
    hashDefinition(definition, /(?<=^\s*)(?:export|pub(?:\(\w+\))?) /) === hash;
}

/** Leaves out the definition's own name, so that a renamed one hashes as before. */
function hashDefinition(
  { name, lines }: Omit<CitedDefinition, "qualified">,
  modifier?: RegExp,
): string {
  const texts = lines.map(({ text }) =>
    text.includes(name)
      ? text.replace(/[\p{L}\p{N}_$]+/gu, (word) => word === name ? "\0" : word)
      : text
  );
  if (modifier && texts.length > 0) texts[0] = texts[0]!.replace(modifier, "");
  return hashCode(texts);
}
