// A query finds where an expression, a type or a pattern stands. Its parts are read from the text,
// since each node that crosses from the parser's memory costs more than reading it again.

import type { Family } from "../languages.ts";
import type { Span } from "../matches.ts";
import { type Route, type RouteTable, UNKNOWN } from "../routes.ts";

/** What reading needs to know of the file. */
export interface Surroundings {
  text: string;
  family: Family;
  table: RouteTable;
  /** What a name means at an offset. With `skipsVariables`, only types and modules can be meant. */
  name(word: string, at: number, skipsVariables?: boolean): Route;
  /** What importing a specifier gives. */
  module(specifier: string): Route;
  /** The closure, definition or branching expression that starts at an offset. */
  construct(at: number): { end: number; route(): Route } | undefined;
  /** How far the chain that starts at each offset has been read, so that none is read twice. */
  chains: Map<number, { end: number; route: Route }>;
  /** How many readings are under way inside each other. */
  depth: number;
}

const WORD = String.raw`[A-Za-z_$\u0080-\uffff][\w$\u0080-\uffff]*`;
const quoted = (quote: string) => String.raw`${quote}(?:[^${quote}\\]|\\[^])*${quote}`;
const tokens = (comment: string, ...own: string[]) =>
  new RegExp(
    String.raw`(?:\s|${comment})*(${
      own.join("|")
    }|${WORD}|\d\w*(?:\.\d\w*)?|::|\??->|=>|<-(?=\S)|\?\?|\|\||&&|\.\.\.?|[=!]==?|:=|\S|$)`,
    "y",
  );
const SLASHES = String.raw`//.*|/\*[^]*?\*/`;
const STRINGS = ['"""[^]*?"""', quoted('"'), quoted("'"), quoted("`")];
const TOKENS: Partial<Record<Family, RegExp>> = {
  python: tokens(String.raw`#.*|\\`, `[rRbBfFuU]{0,2}(?:'''[^]*?'''|${STRINGS.join("|")})`),
  ruby: tokens("#.*", ...STRINGS, `@?${WORD}[?!]?`),
  rust: tokens(
    SLASHES,
    `b?r#+"[^]*?"#+|b?r"[^"]*"|b?${quoted('"')}`,
    String.raw`b?'(?:[^\\]|\\.[^']*)'|'\w+`,
  ),
  script: tokens(SLASHES, ...STRINGS.slice(1), `#${WORD}`),
};
const USUAL_TOKENS = tokens(SLASHES, ...STRINGS);
const IS_WORD = /^[@#]?[A-Za-z_$\u0080-\uffff][^"'`]*$/;
const CLOSERS: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}", "<": ">" };
/** Only generated code nests deeper, and the limit protects the stack. */
const DEEPEST_READING = 60;

/** Reads something that may be nested in itself, unless that has gone too deep. */
export function nested(around: Surroundings, read: () => Route): Route {
  if (around.depth >= DEEPEST_READING) return UNKNOWN;
  around.depth++;
  const route = read();
  around.depth--;
  return route;
}

/** The tokens of a stretch of source. After the last, `token` is "". */
export class Cursor {
  token = "";
  /** Where the token starts, and where the one before it ended. */
  start = 0;
  previousEnd = 0;
  readonly end: number;
  readonly #pattern: RegExp;

  constructor(readonly around: Surroundings, { start, end }: Span) {
    this.#pattern = TOKENS[around.family] ?? USUAL_TOKENS;
    this.end = end;
    this.moveTo(start);
  }

  get isWord(): boolean {
    return IS_WORD.test(this.token);
  }

  get isString(): boolean {
    return this.token.length > 1 && /["'`]#*$/.test(this.token);
  }

  /** Whether the token directly follows the one before it. */
  get isAttached(): boolean {
    return this.start === this.previousEnd;
  }

  moveTo(offset: number): void {
    this.previousEnd = offset;
    const token = offset < this.end ? this.#tokenAt(offset) : "";
    this.start = token ? this.#pattern.lastIndex - token.length : this.end;
    this.token = this.start < this.end ? token : "";
  }

  /** Moves past the token, and returns it. */
  next(): string {
    const { token } = this;
    if (token) this.moveTo(this.start + token.length);
    return token;
  }

  /** The token after this one, even beyond the end of the stretch. */
  peek(): string {
    return this.#tokenAt(this.start + this.token.length);
  }

  /** Moves past the token if it is the one expected. */
  take(expected: string): boolean {
    return this.token === expected && this.next() !== "";
  }

  /** Moves past a key or a keyword argument's name, and the mark after it. */
  passLabel(): void {
    this.next();
    this.next();
  }

  /** Moves past the token, or past all that it opens. */
  skip(): void {
    const withAngles = this.token === "<";
    let depth = 0;
    do {
      const { token } = this;
      const end = depth > 0 && this.around.construct(this.start)?.end;
      if (end) this.moveTo(end);
      else {
        if ("([{".includes(token) || (withAngles && token === "<")) depth++;
        else if (")]}".includes(token) || (withAngles && token === ">")) depth--;
        this.next();
      }
    } while (depth > 0 && this.token);
  }

  /**
   * Reads the items between the bracket at the cursor and its closer. One that `item` does not read
   * to its end is unknown.
   */
  list(item: () => Route, hasAngles = false): Route[] {
    const closer = CLOSERS[this.next()]!;
    const routes: Route[] = [];
    const isAtEnd = () => this.token === closer || ",;".includes(this.token);
    while (this.token && this.token !== closer) {
      const route = item();
      routes.push(isAtEnd() ? route : UNKNOWN);
      while (!isAtEnd()) {
        if (this.token === "<" && !hasAngles) this.next();
        else this.skip();
      }
      if (this.token !== closer) this.next();
    }
    this.next();
    return routes;
  }

  #tokenAt(offset: number): string {
    this.#pattern.lastIndex = offset;
    return this.#pattern.exec(this.around.text)![1]!;
  }
}
