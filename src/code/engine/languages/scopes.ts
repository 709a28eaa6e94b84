import type { Span } from "./matches.ts";
import { innermost, type Outline, type Region } from "./outline.ts";
import type { Route } from "./routes.ts";
import { lastAtMost, lastNumberAtMost } from "./source.ts";

/** A name that is bound inside a file's functions or blocks. */
export interface Binding {
  kind: "variable" | "generic" | "definition";
  /** Where the name is written, and from where it holds. */
  bound: number;
  at: number;
  /** For a variable that outlives the block in which it is set, that block. */
  setIn?: Span;
  isParameter?: boolean;
  route(): Route;
}

/** A definition, a closure or a block, with the names that it binds. */
export interface Scope extends Span {
  outer?: Scope;
  /** What it is in the outline, unless it is only a block. */
  region?: Region;
  names?: Map<string, Binding[]>;
}

/** Which local name is meant where. */
export class Scopes {
  readonly #file: Scope = { start: 0, end: Infinity };
  readonly #all: Scope[];
  readonly #starts: number[];

  constructor(private readonly outline: Outline, blocks: Span[]) {
    const { regions } = outline;
    this.#all = [
      ...regions.map((region): Scope => ({ start: region.start, end: region.end, region })),
      ...blocks.map(({ start, end }): Scope => ({ start, end })),
    ].sort((a, b) => a.start - b.start || b.end - a.end);
    this.#starts = this.#all.map(({ start }) => start);
    let last = this.#file;
    for (const scope of this.#all) {
      scope.outer = innermost(last, scope.start);
      last = scope;
    }
  }

  /** The innermost scope around an offset. */
  at(offset: number): Scope {
    const last = lastNumberAtMost(this.#starts, offset);
    return last < 0 ? this.#file : innermost(this.#all[last], offset) ?? this.#file;
  }

  /** The scope that covers a block, or what stands for one. */
  of({ start, end }: Span): Scope {
    let scope = this.at(start);
    while (scope.end < end) scope = scope.outer!;
    return scope;
  }

  /** The scope of a variable that is declared in another. One in a type's body is no variable. */
  homeOf(scope: Scope, outlivesBlock: boolean): Scope | undefined {
    const { region, outer } = scope;
    if (!outer || (region ? region.scope === region : !outlivesBlock)) return scope;
    const isType = region && this.outline.symbols[region.symbol ?? -1]?.kind !== "variable";
    return isType ? undefined : this.homeOf(outer, outlivesBlock);
  }

  /** Adds a binding. Those of one name in one scope must come in order. */
  bind(scope: Scope, name: string, binding: Binding): void {
    (scope.names ??= new Map()).getOrInsertComputed(name, () => []).push(binding);
  }

  /** The bindings of a name that may hold at an offset, the latest first. */
  lookUp(name: string, offset: number): Binding[] {
    let runsLater = false;
    for (let scope: Scope | undefined = this.at(offset); scope; scope = scope.outer) {
      const bindings = scope.names?.get(name);
      const found = bindings && reaching(bindings, offset);
      if (found?.length) return found;
      // A closure runs later, and sees the variables that are bound below it.
      runsLater ||= !!scope.region?.hoists;
      if (bindings && runsLater && bindings[0]!.bound > offset) return [bindings[0]!];
      runsLater ||= !!scope.region && scope.region.scope === scope.region;
    }
    return [];
  }
}

/** More branches than this say little about a type. */
const MOST_BRANCHES = 6;

function reaching(bindings: Binding[], offset: number): Binding[] {
  const found: Binding[] = [];
  let position = lastAtMost(bindings, offset, ({ at }) => at);
  for (; position >= 0 && found.length < MOST_BRANCHES; position--) {
    const { setIn } = bindings[position]!;
    found.push(bindings[position]!);
    // A branch that has ended may not have run.
    if (!setIn || offset < setIn.end) break;
  }
  return found;
}
