// A syntax tree takes about a hundred bytes a token, and WebAssembly never gives memory back. So a
// long file is parsed in pieces, each a program of its own: a run of whole statements, between the
// lines that open and close the blocks around them. Blocks are told by their indent.

import type { Span } from "./matches.ts";
import { lastAtMost } from "./source.ts";

/** Some lines of a file, joined. */
export interface Piece {
  text: string;
  /** Where in the file its own lines start. Those above them were in an earlier piece. */
  start: number;
  /** Where a span of its text stands in the file, if that is not the same. */
  place?(span: Span): Span;
  /** Whether it lacks a line that is too long for any piece. */
  reduced: boolean;
}

/** About 4,000 lines of ordinary code. */
const TOKENS_A_PIECE = 30_000;
const DEEPEST_BLOCK = 12;
const LONGEST_HEAD = 500;

const TOKEN = /\w+|\S/g;
/** Blank lines, comments, directives and labels stand at any indent. */
const SAYS_NO_DEPTH = /^\s*(?:$|\/[/*]|\*|#(?!\[)|\w+:\s*$)/;
const CLOSES = /^\s*(?:[)\]}]|(?:end|fi|done|esac)\b)/;
const STARTS = /^\s*(?!else\b|elif\b|elsif\b|except\b|catch\b|finally\b|where\b)[\p{L}\w$@#"'[(]/u;
/** A decorator, an attribute, or the first part of a statement. */
const LEADS_ON = /^\s*(?:@|#\[|\[.*\]\s*$|template\b)|[=(:+&|>\\]\s*$/;
/** A row of a table of numbers, which no query matches. */
const ONLY_NUMBERS = /^[-+.,\s\d()[\]{}]*,\s*$/;

/** Cuts a stretch of a file into pieces of at most `most` tokens. A short one is one piece. */
export function* piecesOf(file: string, code: Span, most = TOKENS_A_PIECE): Generator<Piece> {
  const text = file.slice(code.start, code.end);
  if (text.length <= most || tokensIn(text, most) <= most) {
    const shift = ({ start, end }: Span) => ({ start: start + code.start, end: end + code.start });
    const place = code.start > 0 ? shift : undefined;
    return yield { text, start: code.start, place, reduced: false };
  }
  const lines = new Lines(text, code.start);
  for (let first = 0; first < lines.count;) {
    const rows: number[] = [];
    let [next, tokens, reduced] = [first, 0, false];
    for (; next < lines.count; next++) {
      if (isRowOfNumbers(lines.at(next))) continue;
      const own = tokensIn(lines.at(next), most);
      if (own > most) reduced = true;
      else if ((tokens += own) > most) break;
      else rows.push(next);
    }
    if (next < lines.count) next = lines.bestCut(rows.slice(rows.length >> 2 || 1)) ?? next;
    const body = rows.filter((row) => row < next);
    const around = (some: number[]) => some.filter((row) => lines.at(row).length < LONGEST_HEAD);
    const whole = [...around(lines.openers(first)), ...body, ...around(lines.closers(next))];
    yield { ...lines.join(whole), start: lines.offsetOf(first), reduced };
    first = next;
  }
}

/** How many tokens a text has, counting no further than one past `most`. */
function tokensIn(text: string, most: number): number {
  let tokens = 0;
  for (TOKEN.lastIndex = 0; tokens <= most && TOKEN.test(text);) tokens++;
  return tokens;
}

function isRowOfNumbers(line: string): boolean {
  if (!ONLY_NUMBERS.test(line.replace(/\b0x[\da-f]+/gi, "0"))) return false;
  return line.split(/[([{]/).length === line.split(/[)\]}]/).length;
}

class Lines {
  readonly count: number;
  readonly #starts = [0];
  /** -1 where a line says nothing of how deep it stands. */
  readonly #indents: Int32Array;

  constructor(private readonly text: string, private readonly offset: number) {
    for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0;) this.#starts.push(at);
    this.count = this.#starts.length;
    this.#indents = new Int32Array(this.count)
      .map((_, row) => SAYS_NO_DEPTH.test(this.at(row)) ? -1 : this.at(row).search(/\S/));
  }

  at(row: number): string {
    return this.text.slice(this.#starts[row], this.#starts[row + 1]);
  }

  offsetOf(row: number): number {
    return this.offset + this.#starts[row]!;
  }

  /** The last of the least indented rows that start a statement. */
  bestCut(rows: number[]): number | undefined {
    let [best, before]: (number | undefined)[] = [];
    for (const row of rows.filter((row) => this.#indents[row]! >= 0)) {
      const starts = before !== undefined && STARTS.test(this.at(row)) &&
        !CLOSES.test(this.at(row)) && !LEADS_ON.test(this.at(before));
      if (starts && this.#indents[row]! <= this.#indents[best ?? row]!) best = row;
      before = row;
    }
    return best;
  }

  /** The rows above a cut that open the blocks which it is in. */
  openers(cut: number): number[] {
    const rows: number[] = [];
    let depth = this.#depthAt(cut);
    for (let row = cut - 1; row >= 0 && depth > 0 && rows.length < 2 * DEEPEST_BLOCK; row--) {
      const indent = this.#indents[row]!;
      if (indent < 0 || indent >= depth) continue;
      rows.unshift(row);
      // A head may go on over several lines, of which the last starts with a bracket.
      depth = indent + +/^\s*[{)]/.test(this.at(row));
    }
    // PHP is markup until its opening tag.
    return cut > 0 && rows[0] !== 0 && this.text.startsWith("<?") ? [0, ...rows] : rows;
  }

  /** The rows below a cut that close those blocks. */
  closers(cut: number): number[] {
    const rows: number[] = [];
    let depth = this.#depthAt(cut);
    for (let row = cut; row < this.count && depth > 0 && rows.length < DEEPEST_BLOCK; row++) {
      const indent = this.#indents[row]!;
      if (indent < 0 || indent >= depth) continue;
      if (CLOSES.test(this.at(row))) rows.push(row);
      depth = indent;
    }
    return rows;
  }

  join(rows: number[]): Pick<Piece, "text" | "place"> {
    let length = 0;
    const runs: { at: number; start: number; end: number }[] = [];
    for (const row of rows) {
      const [start, end] = [this.#starts[row]!, this.#starts[row + 1] ?? this.text.length];
      if (runs.at(-1)?.end === start) runs.at(-1)!.end = end;
      else runs.push({ at: length, start, end });
      length += end - start;
    }
    const inFile = (offset: number) => {
      const { at, start } = runs[lastAtMost(runs, offset, ({ at }) => at)]!;
      return this.offset + start + offset - at;
    };
    return {
      text: runs.map(({ start, end }) => this.text.slice(start, end)).join(""),
      place: ({ start, end }) => ({
        start: inFile(start),
        end: end > start ? inFile(end - 1) + 1 : inFile(start),
      }),
    };
  }

  #depthAt(cut: number): number {
    return this.#indents.subarray(cut).find((indent) => indent >= 0) ?? 0;
  }
}
