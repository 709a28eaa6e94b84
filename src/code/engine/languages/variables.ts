import type { Match, Span } from "./matches.ts";
import type { Region } from "./outline.ts";
import { type FileReader, once } from "./reading/file_reader.ts";
import { readPattern, type Taken } from "./reading/patterns.ts";
import { type Route, UNKNOWN } from "./routes.ts";
import type { Binding } from "./scopes.ts";

type Captures = Match["captures"];

/** A variable that is set more often than this may hold anything. */
const MOST_ASSIGNMENTS = 6;

/** Binds a file's local variables, type parameters and nested definitions to their scopes. */
export class Variables {
  /** The names of all local variables. */
  readonly names = new Set<string>();
  /** Where those names are written. */
  readonly offsets = new Set<number>();
  /** The members that patterns and injected parameters read. */
  readonly taken: Taken[] = [];
  /** The parameters of each function, with their types. */
  readonly parameters = new Map<Region, (() => Route)[]>();
  /** The type parameters of each definition. */
  readonly generics = new Map<Region, string[]>();
  /** What is later assigned to a variable: by its binding or, at the top level, by its name. */
  readonly #assigned = new Map<Binding | string, Span[]>();
  readonly #callbacks: Map<number, Captures>;
  readonly #returned: Set<number>;
  readonly #topLevel: Set<string>;

  constructor(private readonly reader: FileReader, private readonly imported: Set<number>) {
    const { source, outline, scopes } = reader;
    this.#callbacks = new Map(
      reader.having("callback").map(({ captures }) => [captures.callback!.start, captures]),
    );
    this.#returned = new Set(reader.spans("returned").map(({ start }) => start));
    this.#topLevel = new Set([
      ...outline.symbols.filter(({ parent }) => parent === undefined).map(({ name }) => name),
      ...[...imported].map((at) => /^[\w$]*/.exec(reader.text.slice(at, at + 80))![0]),
    ]);
    this.#bindDefinitions();
    this.#bindGenerics();
    for (const captures of this.#declarations()) this.#declare(captures);
    for (const { captures: { assigned, valued } } of reader.having("assigned")) {
      const name = source.of(assigned!);
      const variable = scopes.lookUp(name, assigned!.start)[0] ?? name;
      this.#assigned.getOrInsertComputed(variable, () => []).push(valued!);
    }
  }

  /** What a variable of no declared type holds: its first value, or any that is assigned later. */
  holds(variable: Binding | string, first: Route | undefined): Route {
    const later = (this.#assigned.get(variable) ?? []).map((span, at) =>
      at < MOST_ASSIGNMENTS ? this.reader.value(span) : UNKNOWN
    );
    return this.reader.table.either(first ? [first, ...later] : later);
  }

  #bindDefinitions(): void {
    const { outline, scopes, table, family, source } = this.reader;
    for (const region of outline.regions) {
      const symbol = outline.symbols[region.defines ?? -1];
      if (!symbol?.visible || symbol.kind === "method" || region.captures.scope) continue;
      let own = scopes.of(region);
      while (own.region !== region) own = own.outer!;
      const home = scopes.homeOf(own.outer!, family === "python");
      if (!home?.outer) continue;
      symbol.visible = source.linesOf(home);
      const route = () => table.add(["symbol", region.defines!]);
      scopes.bind(home, symbol.name, { kind: "definition", bound: 0, at: 0, route });
    }
  }

  #bindGenerics(): void {
    const { reader } = this;
    const { source, outline, scopes, table } = reader;
    const byRegion = Map.groupBy(
      reader.having("generic").map(({ captures }) => captures),
      ({ generic }) => outline.regionAt(generic!.start),
    );
    for (const [region, all] of byRegion) {
      if (!region) continue;
      for (const [name, own] of Map.groupBy(all, ({ generic }) => source.of(generic!))) {
        // A `where` clause adds to the bounds of a parameter that is declared around it.
        const isDeclared = own.some(({ where }) => !where);
        const outer = isDeclared ? undefined : scopes.lookUp(name, region.start)[0];
        if (!isDeclared && !outer) continue;
        if (isDeclared) this.generics.getOrInsertComputed(region, () => []).push(name);
        const route = once(() => {
          const bounds = own.flatMap(({ typed }) => typed ? reader.type(typed) : []);
          const before = table.at(outer?.route() ?? UNKNOWN);
          if (before?.[0] === "generic" && before[2] !== UNKNOWN) bounds.push(before[2]);
          return table.add(["generic", name, table.either(bounds)]);
        });
        for (const { generic } of own) this.offsets.add(generic!.start);
        scopes.bind(scopes.of(region), name, { kind: "generic", bound: 0, at: 0, route });
      }
    }
  }

  /** The captures of each declaration, merged where several patterns match it, in order. */
  #declarations(): (Captures & { target: Span })[] {
    const { reader } = this;
    const merged = new Map<string, Captures & { target: Span }>();
    const kinds = [["local", "local"], ["pattern", "pattern"], ["variable", "name"]] as const;
    for (const [capture, part] of [...kinds, ["parameter", "parameter"] as const]) {
      for (const { captures } of reader.having(capture)) {
        if (capture === "parameter" && (captures.local ?? captures.pattern)) continue;
        const target = captures[part]!;
        const key = `${target.start} ${captures.within?.start}`;
        merged.set(key, { ...captures, target, ...merged.get(key) });
      }
    }
    const startOf = ({ target, within }: Captures) => Math.max(target!.start, within?.start ?? 0);
    return [...merged.values()].sort((a, b) => startOf(a) - startOf(b));
  }

  #declare(captures: Captures & { target: Span }): void {
    const { reader } = this;
    const { source, outline, scopes, family, table } = reader;
    const { target, typed, valued, iterated, entered, within, parameter, pattern } = captures;
    const block = within ? scopes.of(within) : scopes.at(target.start);
    const outlives = !within && (family === "python" || !!captures.hoisted);
    const home = scopes.homeOf(block, outlives);
    const isTopLevel = !home?.outer;
    if (!home || (isTopLevel && !(valued ?? iterated ?? entered))) return;
    const written = source.of(target);
    const declared = typed ??
      (parameter && home.region
        ? reader.docs.before(home.start, "param", written.split(/\s*=/)[0])
        : reader.docs.before(target.start, "type"));
    const whole = parameter && home.region
      ? this.#parameter(home.region, captures, declared)
      : once(() => reader.given({ ...captures, typed: declared }) ?? UNKNOWN);
    if (!captures.local && !pattern && !captures.variable) return;
    const { bound, taken } = pattern && (!/^[a-z]\w*$/.test(written) || family === "go")
      ? readPattern(reader, target, whole, family === "go")
      : { bound: [{ ...target, route: whole }], taken: [] };
    // In `let a = a.open()` the new `a` starts after its value.
    const origin = captures.guard ?? typed ?? valued ?? iterated ?? entered;
    const at = Math.max(target.start, home.region?.hoists ? 0 : origin?.end ?? 0);
    this.taken.push(...taken.filter(({ start }) => !this.imported.has(start)));
    for (const variable of bound) {
      const name = source.of(variable);
      if (this.imported.has(variable.start) || outline.named.has(variable.start)) continue;
      if (isTopLevel && this.#topLevel.has(name)) continue;
      const hasValue = origin || parameter || (pattern && !captures.variable);
      const binding: Binding = {
        kind: "variable",
        isParameter: !!parameter,
        bound: variable.start,
        at: within && within.start > variable.start ? Math.min(at, within.start) : at,
        setIn: outlives && family === "python" ? block : undefined,
        route: declared
          ? variable.route
          : once(() => this.holds(binding, hasValue ? variable.route() : undefined)),
      };
      this.names.add(name);
      if (!captures.narrowed) this.offsets.add(variable.start);
      scopes.bind(home, name, binding);
    }
    if (parameter && this.#isInjected(home.region)) {
      const from = () => table.add(["providers", home.region?.symbol ?? -1]);
      this.taken.push({ ...target, from });
    }
  }

  /** Whether a function's parameters name their providers, as those of Python's tests do. */
  #isInjected(region: Region | undefined): boolean {
    const symbol = this.reader.outline.symbols[region?.defines ?? -1];
    return this.reader.family === "python" && !!symbol &&
      (!!symbol.provider || symbol.name.startsWith("test"));
  }

  /** A parameter's type: as declared, as what is injected, or as the closure's caller gives it. */
  #parameter(region: Region, captures: Captures, declared: Span | undefined): () => Route {
    const { reader } = this;
    const { table, source } = reader;
    const known = this.parameters.getOrInsertComputed(region, () => []);
    const position = known.length;
    const type = once(() => reader.given({ typed: declared, many: captures.many }) ?? UNKNOWN);
    const name = source.of(captures.target!);
    const isReceiver = name === "this" ||
      (/^(self|cls)$/.test(name) && /^(python|rust)$/.test(reader.family));
    if (!isReceiver) known.push(type);
    if (declared) return type;
    return once(() => {
      if (this.#isInjected(region)) {
        const providers = table.add(["providers", region.symbol ?? -1]);
        const provider = table.add([".", providers, name]);
        return table.add(["provided", table.add(["()", provider])]);
      }
      const given = table.add(["parameter", this.#expectedOf(region), position]);
      return captures.valued ? table.either([given, reader.value(captures.valued)]) : given;
    });
  }

  /** The type that a closure must have, by where it stands. */
  #expectedOf(closure: Region): Route {
    const { reader } = this;
    const { expected, callee, passed } = this.#callbacks.get(closure.start) ?? {};
    if (expected) return reader.type(expected);
    if (callee && passed) {
      // Reading the closure itself would lead back here.
      const before = reader.arguments({ ...passed, end: closure.start });
      const after = reader.text.slice(closure.end, passed.end);
      const count = before.length + (/^[\s,]*\)$/.test(after) ? 1 : 2);
      const called = reader.value({ start: callee.start, end: passed.start });
      return reader.table.add(["argument", called, count, ...before]);
    }
    const maker = this.#returned.has(closure.start) && closure.outer?.scope;
    return (maker && reader.declaredResult(maker)) || UNKNOWN;
  }
}
