import type { Span } from "./matches.ts";

/** The position of the last item whose key is at most `value`, or -1. Keys must be ascending. */
export function lastAtMost<T>(items: T[], value: number, key: (item: T) => number): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (key(items[middle]!) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The same for bare numbers, which is several times as fast. */
export function lastNumberAtMost(numbers: number[], value: number): number {
  let low = 0;
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1;
    if (numbers[middle]! <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A file's text, by offset and by line. */
export class SourceText {
  readonly #lineStarts = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      this.#lineStarts.push(at + 1);
    }
  }

  /** The text of a span. */
  of({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The line, from 1, that holds an offset. */
  lineAt(offset: number): number {
    return lastNumberAtMost(this.#lineStarts, offset) + 1;
  }

  /** The first and last line of a span. */
  linesOf({ start, end }: Span): [number, number] {
    return [this.lineAt(start), this.lineAt(end - 1)];
  }

  /** The first line of the comments and annotations that stand directly above a line. */
  docLineOf(line: number, preamble: RegExp): number {
    let first = line;
    while (first > 1) {
      const above = this.#trimmed(first - 1);
      if (preamble.test(above)) first--;
      else if (above.endsWith("*/")) {
        const opening = this.text.lastIndexOf("/*", this.#lineStarts[first - 1]! - 1);
        const opened = this.lineAt(opening);
        if (opening < 0 || !this.#trimmed(opened).startsWith("/*")) break;
        // One block is the doc comment. Another above it is about something else.
        return opened;
      } else break;
    }
    return first;
  }

  #trimmed(line: number): string {
    return this.text.slice(this.#lineStarts[line - 1], this.#lineStarts[line]).trim();
  }
}
