import type { Captured } from "./captured.ts";
import type { SymbolFact } from "./file_facts.ts";
import type { Match, Span } from "./matches.ts";
import { lastNameOf } from "./names.ts";
import { lastNumberAtMost, type SourceText } from "./source.ts";

/** A stretch of a file that holds other things: a definition, a closure or an `impl` block. */
export interface Region extends Span {
  outer?: Region;
  /** The innermost function that it is, or is in. */
  scope?: Region;
  /** The position of the innermost definition that it is, or is in. */
  symbol?: number;
  /** For a block that adds to a type declared elsewhere, that type's name. */
  owner?: string;
  /** Whether its variables are in scope before they are bound, as a comprehension's are. */
  hoists?: boolean;
  /** The position of the definition that it is or, for a closure, that gives it a name. */
  defines?: number;
  captures: Match["captures"];
}

/** A file's definitions and how they nest. */
export interface Outline {
  symbols: SymbolFact[];
  /** All regions, outer before inner. */
  regions: Region[];
  /** The offsets of the names that the definitions bind. */
  named: Set<number>;
  /** The innermost region around an offset. */
  regionAt(offset: number): Region | undefined;
}

type Kind = SymbolFact["kind"];
const KINDS: Kind[] = [
  "function",
  "method",
  "class",
  "interface",
  "type",
  "enum",
  "variable",
  "module",
];
/** Captures that say something of the definition that they are in. */
const FLAGS = ["variadic", "provider", "extends", "macro"] as const;
const HOLDS_METHODS = new Set<Kind | undefined>(["class", "interface", "enum"]);

interface Candidate extends Span, Match {
  kind?: Kind;
}

/** Builds the outline. Names at the `imported` offsets are imports, though they look defined. */
export function outlineOf(
  matches: Captured,
  source: SourceText,
  preamble: RegExp,
  imported: Set<number>,
): Outline {
  const symbols: SymbolFact[] = [];
  const regions: Region[] = [];
  const named = new Set<number>();
  const starts = decoratedStarts(matches.with("decorated"));
  const hidden = new Set(matches.spans("hidden").map(({ start }) => start));
  const candidates = candidatesIn(matches.with("name", "scope", "extension"), imported);
  for (const { start, end, kind, captures } of candidates) {
    const outer = innermost(regions.at(-1), start);
    // Inside a function, a variable is a local and no part of the outline.
    if (kind === "variable" && outer?.scope) continue;
    const { scope, symbol: parent } = outer ?? {};
    const region: Region = { start, end, outer, scope, symbol: parent, captures };
    regions.push(region);
    const { name, owner } = namesOf(captures, source);
    if (captures.scope || kind === "function" || kind === "method") region.scope = region;
    if (!kind) {
      region.owner = owner;
      region.hoists = !!captures.hoists;
      const value = outer?.captures.value ?? outer;
      if (value?.start === start && value.end === end) region.defines = outer!.defines;
      continue;
    }
    const [startLine, endLine] = source.linesOf({ start: starts.get(start) ?? start, end });
    const docLine = source.docLineOf(startLine, preamble);
    const symbol: SymbolFact = { name, kind, docLine, startLine, endLine };
    if (outer?.symbol !== undefined) symbol.parent = outer.symbol;
    if (owner ?? outer?.owner) symbol.owner = owner ?? outer?.owner;
    const inClass = outer?.scope !== outer && HOLDS_METHODS.has(symbols[symbol.parent ?? -1]?.kind);
    if (kind === "function" && (symbol.owner || inClass)) symbol.kind = "method";
    if (outer?.scope) symbol.visible = source.linesOf(outer.scope);
    if (hidden.has(start)) symbol.hidden = true;
    named.add(captures.name!.start);
    region.symbol = region.defines = symbols.push(symbol) - 1;
  }
  const offsets = regions.map(({ start }) => start);
  const regionAt = (offset: number) => {
    const last = lastNumberAtMost(offsets, offset);
    return last < 0 ? undefined : innermost(regions[last], offset);
  };
  for (const flag of FLAGS) {
    for (const { start } of matches.spans(flag)) {
      const symbol = symbols[regionAt(start)?.symbol ?? -1];
      if (symbol) symbol[flag] = true;
    }
  }
  return { symbols, regions, named, regionAt };
}

/** A definition's name, and that of the type it is added to. C++ writes both as `Type::name`. */
function namesOf({ name, owner, path }: Match["captures"], source: SourceText) {
  const written = name ? source.of(name) : "";
  const cut = path ? written.replace(/operator\b.*/s, "").lastIndexOf("::") : -1;
  const type = cut > 0 ? { start: name!.start, end: name!.start + cut } : owner;
  const last = type && lastNameOf(source.text, type)?.name;
  return {
    name: cut < 0 ? written : written.slice(cut + 2).trim(),
    owner: type && source.of(last ?? type),
  };
}

/** Of a stretch and those around it, the first that reaches beyond an offset. */
export function innermost<Nested extends Span & { outer?: Nested }>(
  stretch: Nested | undefined,
  offset: number,
): Nested | undefined {
  while (stretch && stretch.end <= offset) stretch = stretch.outer;
  return stretch;
}

/** Definitions and other regions, outer before inner, with one definition for each name. */
function candidatesIn(matches: Match[], imported: Set<number>): Candidate[] {
  const blocks: Candidate[] = [];
  const byName = new Map<number, Candidate>();
  for (const match of matches) {
    const { name, scope, extension } = match.captures;
    if (scope ?? extension) blocks.push(candidateOf((scope ?? extension)!, match));
    if (!name || name.start === name.end || imported.has(name.start)) continue;
    if ((byName.get(name.start)?.pattern ?? Infinity) <= match.pattern) continue;
    const kind = KINDS.find((kind) => match.captures[kind])!;
    byName.set(name.start, candidateOf(match.captures[kind]!, match, kind));
  }
  return [...byName.values(), ...blocks].sort((a, b) => a.start - b.start || b.end - a.end);
}

function candidateOf({ start, end }: Span, { pattern, captures }: Match, kind?: Kind): Candidate {
  return { start, end, pattern, captures, kind };
}

/** Where decorated definitions really start, by where they would start undecorated. */
function decoratedStarts(matches: Match[]): Map<number, number> {
  const starts = new Map<number, number>();
  for (const { captures: { decorated, definition } } of matches) {
    if (decorated) starts.set(definition!.start, decorated.start);
  }
  return starts;
}
