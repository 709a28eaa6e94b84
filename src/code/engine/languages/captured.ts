import type { Match, Span } from "./matches.ts";

/**
 * A file's matches under each capture that they have. Matches come in many shapes, so asking every
 * one of them for a capture is slow.
 */
export class Captured {
  readonly #sorted = new Map<string, Match[]>();
  readonly #positions = new Map<string, number[]>();

  constructor(private readonly matches: Match[]) {
    for (let at = 0; at < matches.length; at++) {
      const { captures } = matches[at]!;
      for (const name in captures) {
        if (captures[name]) this.#positions.getOrInsertComputed(name, () => []).push(at);
      }
    }
  }

  /** The matches that have any of some captures, in the order in which they were found. */
  with(...captures: string[]): Match[] {
    const positions = new Set(captures.flatMap((name) => this.#positions.get(name) ?? []));
    return Array.from(Uint32Array.from(positions).sort(), (at) => this.matches[at]!);
  }

  /** The matches that have a capture, in the order of that capture. */
  having(capture: string): Match[] {
    return this.#sorted.getOrInsertComputed(capture, () => {
      const placed = (this.#positions.get(capture) ?? []).map((at) => {
        const match = this.matches[at]!;
        return { match, start: match.captures[capture]!.start, pattern: match.pattern };
      });
      return placed.sort((a, b) => a.start - b.start || a.pattern - b.pattern)
        .map(({ match }) => match);
    });
  }

  /** All that one capture marks, in order. */
  spans(capture: string): Span[] {
    return this.having(capture).map(({ captures }) => captures[capture]!);
  }
}
