import type { Captured } from "../captured.ts";
import type { ImportFact } from "../file_facts.ts";
import type { Family } from "../languages.ts";
import type { Match, Span } from "../matches.ts";
import type { Outline, Region } from "../outline.ts";
import { type Route, RouteTable, UNKNOWN } from "../routes.ts";
import { Scopes } from "../scopes.ts";
import type { SourceText } from "../source.ts";
import { Cursor, nested, type Surroundings } from "./cursor.ts";
import { DocTypes } from "./doc_types.ts";
import { readType } from "./types.ts";
import { readArguments, readValues } from "./values.ts";

type Captures = Match["captures"];

/** A function's first few results tell its type. */
const MOST_OUTCOMES = 4;

const SELVES: Partial<Record<Family, string[]>> = {
  script: ["this"],
  python: ["self", "cls", "Self"],
  go: [],
  rust: ["self", "Self"],
  jvm: ["this"],
};
const USUAL_SELVES = ["self", "Self", "static", "$this", "this"];

/** A route that is made when it is first needed. If that needs the route itself, it is unknown. */
export function once(make: () => Route): () => Route {
  let route: Route | undefined;
  return () => {
    if (route !== undefined) return route;
    route = UNKNOWN;
    return route = make();
  };
}

/** Turns a file's expressions and types into routes, seeing through its local variables. */
export class FileReader implements Surroundings {
  readonly table = new RouteTable();
  readonly chains: Surroundings["chains"] = new Map();
  depth = 0;
  readonly text: string;
  readonly scopes: Scopes;
  readonly docs: DocTypes;
  readonly #constructs = new Map<number, { end: number; route(): Route }>();
  /** How many imports bind each name. With several, each line may mean another. */
  readonly #imports = new Map<string, number>();
  readonly #results: Map<Region | undefined, Captures[]>;

  constructor(
    readonly source: SourceText,
    readonly family: Family,
    readonly outline: Outline,
    private readonly matches: Captured,
    private readonly imports: ImportFact[],
  ) {
    for (const { local } of imports.flatMap(({ names }) => names)) {
      this.#imports.set(local, (this.#imports.get(local) ?? 0) + 1);
    }
    this.text = source.text;
    const blocks = [...this.spans("block"), ...this.spans("within")];
    this.scopes = new Scopes(outline, blocks);
    this.docs = new DocTypes(source, this.spans("comment"));
    this.#results = Map.groupBy(
      this.having("returned").map(({ captures }) => captures),
      ({ returned }) => this.#functionAround(returned!),
    );
    this.#noteConstructs();
  }

  /** The matches that have a capture, in the order of that capture. */
  having(capture: string): Match[] {
    return this.matches.having(capture);
  }

  /** All that one capture marks. */
  spans(capture: string): Span[] {
    return this.matches.spans(capture);
  }

  name(word: string, at: number, skipsVariables = false): Route {
    const isModule = skipsVariables && word === "self" && this.family === "rust";
    if (!isModule && this.isSelf(word, at)) return this.self(at);
    const bindings = this.scopes.lookUp(word, at);
    if (bindings.length > 0 && !(skipsVariables && bindings[0]!.kind === "variable")) {
      return nested(this, () => this.table.either(bindings.map(({ route }) => route())));
    }
    // Rust's constants are in capitals, so this is a variable that a macro has bound.
    const isVariable = this.family === "rust" && this.text[at + word.length] === ".";
    if (isVariable && !/^[A-Z]/.test(word)) return UNKNOWN;
    const [from, line] = [this.outline.regionAt(at)?.symbol ?? -1, this.source.lineAt(at)];
    const key = `${word} ${from} ${
      this.#imports.get(word)! > 1 || from < 0 && this.family === "python" ? line : ""
    }`;
    return this.table.add(["name", word, from, line], key);
  }

  /** The object, or the type, that the code at an offset belongs to. */
  self(at: number): Route {
    if (this.family === "script") return this.#thisAt(at);
    return this.table.add(["name", "this", this.outline.regionAt(at)?.symbol ?? -1, 0]);
  }

  /** Whether a word means the object, or the type, that the code around it belongs to. */
  isSelf(word: string, at: number): boolean {
    if (!(SELVES[this.family] ?? USUAL_SELVES).includes(word)) return false;
    // To Python these are ordinary names.
    return this.family !== "python" || word === "Self" ||
      !!this.scopes.lookUp(word, at)[0]?.isParameter;
  }

  module(specifier: string): Route {
    return this.table.add(["module", this.imports.findIndex((it) => it.specifier === specifier)]);
  }

  construct(at: number): { end: number; route(): Route } | undefined {
    return this.#constructs.get(at);
  }

  /** The route of an expression. */
  value(span: Span): Route {
    const cursor = new Cursor(this, span);
    const route = readValues(cursor);
    return cursor.token ? UNKNOWN : route;
  }

  /** The route of a type or, if it is none, of an expression. */
  type(span: Span): Route {
    const cursor = new Cursor(this, span);
    const route = readType(cursor);
    return cursor.token ? this.value(span) : route;
  }

  /** The routes of a call's arguments. */
  arguments(span: Span): Route[] {
    return readArguments(new Cursor(this, span));
  }

  /** The type or value that some captures give, if they give one. */
  given({ typed, valued, iterated, entered, many }: Captures): Route | undefined {
    if (iterated) return this.table.add(["each", this.value(iterated)]);
    if (entered) return this.table.add(["with", this.value(entered)]);
    const route = typed ? this.type(typed) : valued && this.value(valued);
    return many && route ? this.table.builtin("list", route) : route;
  }

  /** What a function is declared to return. */
  declaredResult({ start, captures }: Region): Route | undefined {
    const typed = captures.typed ?? this.docs.before(start, "return");
    return typed && this.type(typed);
  }

  /** What a function returns, by its declaration or else by its body. */
  resultOf(region: Region): Route {
    return this.declaredResult(region) ?? this.table.either(
      (this.#results.get(region) ?? []).slice(0, MOST_OUTCOMES).map(({ returned, many }) =>
        many ? this.table.builtin("Generator", this.value(returned!)) : this.value(returned!)
      ),
    );
  }

  /** JavaScript's arrow functions have the `this` around them, and its other functions their own. */
  #thisAt(at: number): Route {
    const { symbols } = this.outline;
    for (let region = this.outline.regionAt(at); region; region = region.outer) {
      const symbol = symbols[region.defines ?? -1];
      const { value, scope } = region.captures;
      const start = (value ?? scope)?.start;
      const isArrow = start !== undefined &&
        !/^(async\s+)?function\b/.test(this.text.slice(start, start + 20));
      const isInClass = symbols[region.outer?.defines ?? -1]?.kind === "class";
      if ((isArrow && !isInClass) || symbol?.kind === "variable") continue;
      if (!symbol) return UNKNOWN;
      if (symbol.kind === "function" && !/^[A-Z]/.test(symbol.name)) return UNKNOWN;
      return this.table.add(["name", "this", region.defines!, 0]);
    }
    return UNKNOWN;
  }

  /** The function whose result an expression is. The expression may itself be a function. */
  #functionAround({ start, end }: Span): Region | undefined {
    let region = this.outline.regionAt(start);
    while (region && region.start === start && region.end <= end) region = region.outer;
    return region?.scope;
  }

  #noteConstructs(): void {
    const { table } = this;
    const note = ({ start, end }: Span, make: () => Route) =>
      this.#constructs.set(start, { end, route: once(() => nested(this, make)) });
    for (const region of this.outline.regions) {
      const { captures, defines } = region;
      if (captures.variable || captures.extension || this.#constructs.has(region.start)) continue;
      if (defines !== undefined) note(region, () => table.add(["symbol", defines]));
      else if (captures.anonymous) note(region, () => UNKNOWN);
      else note(region, () => table.add(["=>", this.resultOf(region)]));
    }
    const choices = Map.groupBy(this.having("choice"), ({ captures }) => captures.choice!.start);
    for (const branches of choices.values()) {
      const { choice, many } = branches[0]!.captures;
      note(choice!, () => {
        // All branches have one type, so any that is known will do.
        const outcomes = branches.slice(0, MOST_OUTCOMES)
          .map(({ captures }) => this.value(captures.outcome!));
        const route = outcomes.find((route) => route !== UNKNOWN) ?? UNKNOWN;
        return many ? table.builtin("list", route) : route;
      });
    }
  }
}
