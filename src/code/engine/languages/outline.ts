import { type SymbolFact, UNKNOWN } from "./file_facts.ts";
import type { Match, Span } from "./matches.ts";
import { routeOf, splitLast } from "./routes.ts";
import { lastAtMost, type SourceText } from "./source.ts";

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
  /** For a function, where each of its variables is bound, in order, and the route to its type. */
  locals?: Map<string, { bound: number; at: number; type: string }[]>;
}

/** A file's definitions and how they nest. */
export interface Outline {
  symbols: SymbolFact[];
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
const HOLDS_METHODS = new Set<Kind | undefined>(["class", "interface", "enum"]);

interface Candidate extends Span, Match {
  kind?: Kind;
}

/** Builds the outline. Names at the `imported` offsets are imports, though they look defined. */
export function outlineOf(
  matches: Match[],
  source: SourceText,
  preamble: RegExp,
  imported: Set<number>,
): Outline {
  const symbols: SymbolFact[] = [];
  const regions: Region[] = [];
  const named = new Set<number>();
  const starts = decoratedStarts(matches);
  const hidden = new Set(matches.map(({ captures }) => captures.hidden?.start));
  for (const { start, end, kind, captures } of candidatesIn(matches, imported)) {
    const outer = around(regions.at(-1), start);
    // Inside a function, a variable is a local and no part of the outline.
    if (kind === "variable" && outer?.scope) continue;
    const region: Region = { start, end, outer, scope: outer?.scope, symbol: outer?.symbol };
    regions.push(region);
    const { name, owner } = namesOf(captures, source);
    if (captures.scope || kind === "function" || kind === "method") region.scope = region;
    if (!kind) {
      region.owner = owner;
      region.hoists = !!captures.hoists;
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
    const type = captures.typed ? routeOf(source.of(captures.typed)) : UNKNOWN;
    if (type !== UNKNOWN) symbol.type = type;
    named.add(captures.name!.start);
    region.symbol = symbols.push(symbol) - 1;
  }
  const regionAt = (offset: number) =>
    around(regions[lastAtMost(regions, offset, ({ start }) => start)], offset);
  return { symbols, named, regionAt };
}

/** A definition's name, and that of the type it is added to. C++ writes both as `Type::name`. */
function namesOf({ name, owner, path }: Match["captures"], source: SourceText) {
  const written = name ? source.of(name) : "";
  const cut = path ? written.replace(/operator\b.*/s, "").lastIndexOf("::") : -1;
  const type = cut > 0 ? written.slice(0, cut) : owner && source.of(owner);
  return {
    name: cut < 0 ? written : written.slice(cut + 2).trim(),
    owner: type && splitLast(routeOf(type))[1],
  };
}

function around(region: Region | undefined, offset: number): Region | undefined {
  while (region && region.end <= offset) region = region.outer;
  return region;
}

/** Definitions and other regions, outer before inner, with one definition for each name. */
function candidatesIn(matches: Match[], imported: Set<number>): Candidate[] {
  const blocks: Candidate[] = [];
  const byName = new Map<number, Candidate>();
  for (const match of matches) {
    const { name, scope, extension } = match.captures;
    if (scope ?? extension) blocks.push({ ...(scope ?? extension)!, ...match });
    if (!name || name.start === name.end || imported.has(name.start)) continue;
    if ((byName.get(name.start)?.pattern ?? Infinity) <= match.pattern) continue;
    const kind = KINDS.find((kind) => match.captures[kind])!;
    byName.set(name.start, { ...match.captures[kind]!, ...match, kind });
  }
  return [...byName.values(), ...blocks].sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Where decorated definitions really start, by where they would start undecorated. */
function decoratedStarts(matches: Match[]): Map<number, number> {
  const starts = new Map<number, number>();
  for (const { captures: { decorated, definition } } of matches) {
    if (decorated) starts.set(definition!.start, decorated.start);
  }
  return starts;
}
