import { type FileFacts, type ReferenceFact, type SymbolFact, UNKNOWN } from "./file_facts.ts";
import type { Match, Span } from "./matches.ts";
import type { Outline } from "./outline.ts";
import { routeOf, splitFirst, splitLast } from "./routes.ts";
import { lastAtMost, type SourceText } from "./source.ts";

/** Each step through a variable lengthens a route, and resolution gives up on long ones. */
const LONGEST_ROUTE = 120;
const CALL_IN_TOKENS = /"(?:[^"\\]|\\.)*"|\/\/.*|(\.)?(\b\w+(?:(?:\.|::)\w+)*)(\()?/g;

type Mention = Pick<ReferenceFact, "kind" | "name" | "receiver"> & { at: number };

/** Reads a file's references and field types, seeing through its local variables. */
export class References {
  #types?: Map<string, number>;

  constructor(readonly source: SourceText, readonly outline: Outline) {}

  /** Records the local variables. Call it first: they hide other names and type receivers. */
  bindLocals(matches: Match[], imported: Set<number>): void {
    const bindings = matches.flatMap(
      ({ captures: { local, name, variable, typed, destructured } }) => {
        const bound = local ?? (variable && name);
        return bound ? { bound, typed, destructured } : [];
      },
    ).sort((a, b) => a.bound.start - b.bound.start);
    for (const { bound, typed, destructured } of bindings) {
      const scope = this.outline.regionAt(bound.start)?.scope;
      if (!scope || imported.has(bound.start) || this.outline.named.has(bound.start)) continue;
      const name = this.source.of(bound);
      const whole = typed ? this.#route(typed, bound.start - 1) : UNKNOWN;
      const type = destructured && whole !== UNKNOWN ? `${whole}.${name}` : whole;
      const earlier = (scope.locals ??= new Map()).get(name) ?? [];
      scope.locals.set(name, earlier);
      const last = earlier.at(-1);
      // In `let a = a.open()` the new `a` starts after its value.
      const at = Math.max(bound.start, typed?.end ?? 0);
      if (last?.bound !== bound.start) earlier.push({ bound: bound.start, at, type });
      else if (last.type === UNKNOWN) Object.assign(last, { at, type });
    }
  }

  /** The fields whose types the syntax gives. */
  fields(matches: Match[]): NonNullable<FileFacts["fields"]> {
    const { symbols, regionAt } = this.outline;
    const fields = new Map<string, { of: number; name: string; type: string }>();
    for (const { captures: { field, typed, local, promoted } } of matches) {
      // One pattern may match both a field and a local variable.
      if (!field || !typed || (local && !promoted && regionAt(field.start)?.scope)) continue;
      let of = regionAt(field.start)?.symbol;
      while (of !== undefined && isCallable(symbols[of]!)) of = symbols[of]!.parent;
      const name = this.source.of(field).replace(/^[$@]/, "");
      const type = this.#route(typed, typed.start);
      const key = `${of} ${name}`;
      if (of === undefined || type === UNKNOWN || fields.has(key)) continue;
      fields.set(key, { of, name, type });
    }
    return [...fields.values()];
  }

  /** The references, in order, each once for the definition that makes it. */
  references(matches: Match[]): ReferenceFact[] {
    const found = new Map<string, ReferenceFact>();
    for (
      const { kind, at, name: written, receiver } of this.#mentions(matches).sort((a, b) =>
        a.at - b.at
      )
    ) {
      const region = this.outline.regionAt(at);
      // `cls()` and `Self(..)` build the type that they are written in.
      const name = written === "this" ? this.#typeAround(region?.symbol) : written;
      const from = kind === "inherit" && region?.owner ? this.#named(region.owner) : region?.symbol;
      const key = `${from} ${kind} ${receiver} ${name}`;
      if (name === UNKNOWN || name === "") continue;
      const [line, first] = [this.source.lineAt(at), found.get(key)];
      if (first && line !== (first.again?.at(-1) ?? first.line)) (first.again ??= []).push(line);
      if (first) continue;
      const reference: ReferenceFact = { kind, name, line };
      if (receiver !== undefined) reference.receiver = receiver;
      if (from !== undefined) reference.from = from;
      found.set(key, reference);
    }
    return [...found.values()];
  }

  #mentions(matches: Match[]): Mention[] {
    const mentions: Mention[] = [];
    // Exporting a name is no use of it, or all importers of its file would count as its users.
    const ends = new Set(matches.map(({ captures }) => captures.exported?.end));
    const add = (kind: Mention["kind"], at: number, route: string, shadowable = true) => {
      if (route === "this" && kind !== "call") return;
      const [receiver, name] = splitLast(route);
      if (!receiver && shadowable && name !== "this" && this.#localType(name, at) !== undefined) {
        return;
      }
      mentions.push({ kind, at, name, receiver: receiver && this.#throughLocals(receiver, at) });
    };
    // Patterns overlap, so a name goes to the most telling one that captured it.
    for (const kind of ["inherit", "call", "use"] as const) {
      const ofKind = matches.filter(({ captures }) => captures[kind]);
      for (const { captures } of ofKind.sort((a, b) => a.pattern - b.pattern)) {
        const span = captures[kind]!;
        if (this.outline.named.has(span.start) || ends.has(span.end)) continue;
        ends.add(span.end);
        const text = this.source.of(span);
        const route = captures.receiver
          ? `${routeOf(this.source.of(captures.receiver))}.${text}`
          : captures.verbatim
          ? text.replace(/.*[./].*/, UNKNOWN)
          : routeOf(text);
        add(kind, span.start, route, !captures.unshadowed);
      }
    }
    for (const { captures: { tokens } } of matches) {
      if (!tokens) continue;
      for (const found of this.source.of(tokens).matchAll(CALL_IN_TOKENS)) {
        const [, dot, written, called] = found;
        if (!called) continue;
        const route = routeOf(written!);
        add("call", tokens.start + found.index, dot ? `${UNKNOWN}.${splitLast(route)[1]}` : route);
      }
    }
    return mentions;
  }

  #typeAround(index: number | undefined): string {
    const symbol = this.outline.symbols[index ?? -1];
    if (!symbol) return UNKNOWN;
    return symbol.owner ?? (isCallable(symbol) ? this.#typeAround(symbol.parent) : symbol.name);
  }

  #named(name: string): number | undefined {
    this.#types ??= new Map(
      this.outline.symbols.flatMap((symbol, at) => isCallable(symbol) ? [] : [[symbol.name, at]]),
    );
    return this.#types.get(name);
  }

  #route(span: Span, at: number): string {
    return this.#throughLocals(routeOf(this.source.of(span)), at);
  }

  #throughLocals(route: string, at: number): string {
    const [first, rest] = splitFirst(route);
    const type = first === "this" ? undefined : this.#localType(first, at);
    if (type === undefined) return route;
    return type === UNKNOWN || type.length + rest.length > LONGEST_ROUTE ? UNKNOWN : type + rest;
  }

  /** The type of the local variable that a name means at an offset, if it means one. */
  #localType(name: string, offset: number): string | undefined {
    const innermost = this.outline.regionAt(offset)?.scope;
    for (let scope = innermost; scope; scope = scope.outer?.scope) {
      const bindings = scope.locals?.get(name);
      if (!bindings) continue;
      const binding = bindings[lastAtMost(bindings, offset, ({ at }) => at)];
      if (binding) return binding.type;
      // A closure runs later, and sees the variables that are bound below it.
      const runsLater = scope.hoists || scope !== innermost;
      if (runsLater && bindings[0]!.bound > offset) return bindings[0]!.type;
    }
    return undefined;
  }
}

function isCallable({ kind }: SymbolFact): boolean {
  return kind === "function" || kind === "method" || kind === "variable";
}
