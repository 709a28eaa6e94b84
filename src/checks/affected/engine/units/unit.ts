import type { Node } from "web-tree-sitter";
import { sha256 } from "../../../../lib/hash.ts";

/** A piece of a source file that changes as one. This much of it is stored. */
export interface Unit {
  /** Tells it from the file's others, and survives edits. */
  key: string;
  /**
   * A function matters to the tests that run it, and a value or type to the code that names it. An
   * effect is whatever else happens as the file loads, and matters to all that load it.
   */
  kind: "function" | "value" | "type" | "effect";
  /** The names that it gives a meaning. */
  names: string[];
  /** Who sees those: its own file, also the files that name its module, or any. */
  scope: "file" | "module" | "project";
  /** The class or object that it is a member of. */
  owner?: string;
  hash: string;
  /** Of a function: the hash of what its callers must agree with. */
  head?: string;
  /** The first and the last, counted from 1. */
  lines: [number, number];
  /** What V8 calls a function. */
  runsAs?: string;
}

/** A unit of a file that is at hand. */
export interface ParsedUnit extends Unit {
  words: Set<string>;
  /** Whether a function's result outlives the test that called it first. */
  isCached?: boolean;
  /** Whether a class has a base, which may find its members by their names. */
  isDerived?: boolean;
}

/** What a language says of a unit. `text` is that of `node`, unless it is given. */
export type UnitDraft = Partial<Omit<ParsedUnit, "key" | "hash" | "lines" | "words">> & {
  kind: Unit["kind"];
  text?: string;
  /** The text that names what it uses, if that is not all of it. */
  uses?: string;
};

/** A comment that tells a compiler or a runner something. */
const PRAGMA = /@(?:jsx|flow\b|ts-nocheck|vitest-|jest-)|^#.*\bcoding[:=]/;

/** Collects the units of one file. */
export class Units {
  readonly all: ParsedUnit[] = [];
  readonly #comments: { start: number; end: number }[];
  readonly #counts = new Map<string, number>();

  constructor(readonly source: string, root: Node) {
    const comments = root.descendantsOfType("comment");
    this.#comments = comments.map((node) => ({ start: node.startIndex, end: node.endIndex }));
    for (const node of comments) {
      if (PRAGMA.test(node.text)) this.add(node, { kind: "effect", text: node.text, uses: "" });
    }
  }

  /** The text from the start of a node to an offset, without comments and without `omitted`. */
  textOf(node: Node, end = node.endIndex, omitted: Node[] = []): string {
    let [at, text] = [node.startIndex, ""];
    const gaps = [
      ...this.#comments.filter((comment) => comment.start >= at && comment.end <= end),
      ...omitted.map((gap) => ({ start: gap.startIndex, end: gap.endIndex })),
    ].sort((a, b) => a.start - b.start);
    for (const gap of gaps) {
      if (gap.start < at) continue;
      text += this.source.slice(at, gap.start).trimEnd();
      at = gap.end;
    }
    return text + this.source.slice(at, end);
  }

  add(node: Node, { text = this.textOf(node), uses = text, head, ...draft }: UnitDraft): void {
    const { kind, names = [], scope = "project", owner } = draft;
    const label = `${kind[0]} ${owner ?? ""}.${names.join()}`;
    const count = this.#counts.get(label) ?? 0;
    this.#counts.set(label, count + 1);
    this.all.push({
      ...draft,
      names,
      scope,
      key: `${label} ${count}`,
      hash: shortHash(text),
      head: head && shortHash(head),
      words: wordsIn(uses),
      lines: [node.startPosition.row + 1, node.endPosition.row + 1],
    });
  }
}

/** The one unit of a file that is not divided, so that any change to it counts for all of it. */
export function undivided(text: string): ParsedUnit[] {
  const unit = { key: "e", names: [], hash: shortHash(text), words: wordsIn(text) };
  return [{ ...unit, kind: "effect", scope: "file", lines: [1, 1] }];
}

/** Enough of a hash to tell two versions apart. */
export function shortHash(content: string | Uint8Array): string {
  return sha256(content).slice(0, 12);
}

/** Whether evaluating a node calls anything but what `isHarmless` allows. Functions in it do not run. */
export function hasCalls(node: Node, isHarmless: RegExp): boolean {
  if (
    /^(?:lambda|arrow_function|method_definition|(?:generator_)?function(?:_expression)?)$/.test(
      node.type,
    )
  ) {
    return false;
  }
  if (/^(?:(?:augmented_)?assignment|update|await)_expression$/.test(node.type)) return true;
  const callee = node.childForFieldName("function") ?? node.childForFieldName("constructor");
  return (callee !== null && !isHarmless.test(callee.text)) ||
    (node.text.includes("(") && node.namedChildren.some((child) => hasCalls(child, isHarmless)));
}

function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{ID_Start}_$][\p{ID_Continue}$]*/gu));
}
