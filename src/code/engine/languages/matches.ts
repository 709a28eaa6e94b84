import type { Node, Range } from "web-tree-sitter";
import type { Grammar } from "./grammar.ts";
import { piecesOf } from "./pieces.ts";
import { withoutUnclosed } from "./unclosed.ts";

/** A captured piece of source. Offsets count UTF-16 units, as strings do. */
export interface Span {
  start: number;
  end: number;
}

/** One match of a query: its captures by name. */
export interface Match {
  /** Its pattern's position in the query. Of two that claim one name, the earlier wins. */
  pattern: number;
  captures: Record<string, Span | undefined>;
}

/** Error recovery on text that is not the language at all can take minutes. */
const PARSE_MILLISECONDS = 10_000;
/** All matches are held until the file is done. Past this many, only the outline grows. */
const MOST_MATCHES = 30_000;
const MOST_WITH_OUTLINE = 40_000;
const OUTLINE_CAPTURES = ["name", "scope", "extension", "from", "qualified", "exported"];
/** Queries slow down with depth, and only generated code nests deeper. */
const DEEPEST_MATCH = 250;
const DEEPEST_MACRO = 4;
/** Each costs another parse of the rest of the file. */
const MOST_RESTARTS = 3;
/** A definition at the margin, with its decorators, in languages that indent all nested ones. */
const TOP_LEVEL_DEFINITION =
  /\n(?:@.*\n)*(?:(?:export|default|async|pub) )*(?:def|func|function|fn|impl|class(?= .*:\r?$)|(?<=export )\w+) /m;

/**
 * Parses the stretches of a text that are code, and runs the language's query over them. `reduced`
 * says that a limit left some of that code out.
 */
export function matchesIn(grammar: Grammar, text: string, code: Span[], tokensAPiece?: number) {
  const matches: Match[] = [];
  const deadline = Date.now() + PARSE_MILLISECONDS;
  let reduced = false;
  for (const stretch of code) {
    for (const piece of piecesOf(text, stretch, tokensAPiece)) {
      const hasRoom = matches.length < MOST_WITH_OUTLINE && Date.now() < deadline;
      const found = hasRoom && matchesInPiece(grammar, piece.text);
      if (!found) return { matches, reduced: true };
      reduced ||= piece.reduced;
      for (const match of found) {
        const { captures } = match;
        if (matches.length >= MOST_MATCHES && !OUTLINE_CAPTURES.some((name) => captures[name])) {
          reduced = true;
          continue;
        }
        if (piece.place) {
          for (const name in captures) captures[name] = piece.place(captures[name]!);
        }
        // An earlier piece has found the heads of the blocks around this one, but not their ends.
        const isAgain = piece.start > stretch.start &&
          Object.values(captures).every((span) => span!.start < piece.start);
        const earlier = isAgain && matches.findLast((other) => startsAlike(other, match));
        if (earlier) earlier.captures = captures;
        else matches.push(match);
      }
    }
  }
  return { matches, reduced };
}

function startsAlike(one: Match, other: Match): boolean {
  return one.pattern === other.pattern &&
    Object.entries(one.captures).every(([name, span]) =>
      span!.start === other.captures[name]?.start
    );
}

/** `undefined` if time runs out. */
function matchesInPiece({ parser, query }: Grammar, text: string): Match[] | undefined {
  const matches: Match[] = [];
  const deadline = Date.now() + PARSE_MILLISECONDS;
  const progressCallback = () => Date.now() > deadline;
  const parts = [{ start: 0, end: text.length, depth: 0, restarts: MOST_RESTARTS }];
  for (const part of parts) {
    using trees = new DisposableStack();
    const parse = (input: string, part: Span) => {
      const tree = parser.parse(input, null, { includedRanges: [rangeOf(part)], progressCallback });
      if (!tree) parser.reset();
      return tree && trees.adopt(tree, () => tree.delete()).rootNode;
    };
    const { depth, restarts } = part;
    let root = parse(text, part);
    if (!root) return undefined;
    // A macro's body is code only if it parses as code.
    if (depth > 0 && root.hasError) continue;
    if (root.hasError && restarts === MOST_RESTARTS) {
      const mended = withoutUnclosed(text);
      const second = mended !== text && parse(mended, part);
      if (second && !second.hasError) root = second;
    }
    const cut = restarts > 0 && root.hasError ? swallowedDefinition(root, text) : undefined;
    if (cut !== undefined) {
      parts.push({ ...part, end: cut, restarts: 0 }, {
        ...part,
        start: cut,
        restarts: restarts - 1,
      });
      continue;
    }
    for (const found of query.matches(root, { maxStartDepth: DEEPEST_MATCH })) {
      const captures: Match["captures"] = {};
      for (const { name, node } of found.captures) {
        // Those that only serve a predicate would cost a call into the parser, and a new shape.
        if (name[0] === "_") continue;
        const { startIndex: start, endIndex: end } = node;
        if (name !== "items") captures[name] = { start, end };
        else if (depth < DEEPEST_MACRO) {
          parts.push({ start: start + 1, end: end - 1, depth: depth + 1, restarts: 0 });
        }
      }
      matches.push({ pattern: found.patternIndex, captures });
    }
  }
  return matches;
}

/** After an unclosed bracket, the parser takes the rest of the file to be inside it. */
function swallowedDefinition(root: Node, text: string): number | undefined {
  for (const child of root.children) {
    // Where recovery failed altogether, the broken definition lies under the root in pieces.
    const inPieces = root.isError && !child.isNamed;
    if (!inPieces && !child.hasError) continue;
    const damaged = text.slice(child.startIndex, (root.isError ? root : child).endIndex);
    const body = damaged.replace(/^(?:@.*\n)*/, "");
    const at = body.search(TOP_LEVEL_DEFINITION);
    if (at >= 0) return child.startIndex + damaged.length - body.length + at + 1;
    if (root.isError) break;
  }
  return undefined;
}

/** Facts take their lines from offsets, so the parser need not know the rows. */
function rangeOf({ start, end }: Span): Range {
  const point = { row: 0, column: 0 };
  return {
    startIndex: start,
    endIndex: end,
    startPosition: point,
    endPosition: { row: 2 ** 30, column: 0 },
  };
}
