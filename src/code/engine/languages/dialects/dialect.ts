import type { Match, Span } from "../matches.ts";

/** What is parsed in place of a file's text. Everything in it stands on the line that it came from. */
export interface Rewritten {
  text: string;
  /** The stretches to parse, each by itself, so that an error in one spares the others. */
  code?: Span[];
  /** Whether it needs the grammar that knows JSX. */
  hasJsx?: boolean;
}

/** What a language needs besides a query, because its grammar does not fit the captures. */
export interface Dialect {
  rewrite?(text: string): Rewritten;
  /** Blanks what only costs the parser time. Every offset stays. */
  thin?(text: string): string;
  /** Turns the captures that only this language has into the usual ones. */
  adjust?(matches: Match[], text: string): Match[];
}

/** The spans of one capture. */
export function captured(matches: Match[], name: string): Span[] {
  return matches.flatMap(({ captures }) => captures[name] ?? []);
}
