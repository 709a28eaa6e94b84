import { languageOf } from "../languages/languages.ts";
import type { CodeGraph, SymbolEdge } from "../graph/code_graph.ts";
import { folderOf, isBelow, nameOf, stemOf } from "../graph/project_files.ts";
import type { TimeLimit } from "../graph/time_limit.ts";
import type { Subject } from "./targets.ts";

/** Something that a change reaches, and how. */
export interface Reached extends Subject {
  reason: string;
  /** How many steps it is from a target. */
  depth: number;
  /** Whether every way to it takes a guessed step. */
  guessed: boolean;
}

type Step = Subject & Pick<Reached, "reason" | "guessed"> & {
  /** Nothing is reached through it. */
  last?: boolean;
  /** It is a part of the same thing, and so no further away. */
  free?: boolean;
};

/** How far to go: a number of steps, and a time. */
export interface Reach {
  deepest: number;
  limit: TimeLimit;
}

/** Past this many symbols, whole files are followed: that is faster, and leaves nothing out. */
const MOST_SYMBOLS = 1500;
/** So many uses of a symbol count as one more, since each means reading a file's facts. */
const USES_WORTH_A_SYMBOL = 4;
const VERBS = { call: "calls", inherit: "extends", use: "uses", import: "imports" };
const GATHERS_EXPORTS = new Set(["index", "__init__", "mod", "lib"]);

/** Walks out from the subjects, nearest first. A guess is taken only where nothing else leads. */
function spread(
  subjects: Subject[],
  { deepest, limit }: Reach,
  stepsFrom: (from: Reached) => Step[],
) {
  const keyOf = ({ path, symbol }: Subject) => symbol === undefined ? path : `${path}\0${symbol}`;
  const reached = new Map<string, Reached>();
  const expanded = new Set<string>();
  const certain = [subjects.map((subject): Step => ({ ...subject, reason: "", guessed: false }))];
  const doubtful: Step[][] = [];
  for (const levels of [certain, doubtful]) {
    for (let depth = 0; depth < levels.length && depth <= deepest; depth++) {
      for (const step of levels[depth] ?? []) {
        const key = keyOf(step);
        if (expanded.has(key)) continue;
        const { path, symbol, reason, guessed } = step;
        const here = { path, symbol, reason, guessed, depth };
        if (!reached.has(key)) reached.set(key, here);
        // The first subject is followed however little time there is.
        if (step.last || expanded.size > 0 && limit.isUp()) continue;
        expanded.add(key);
        for (const next of stepsFrom(here)) {
          if (expanded.has(keyOf(next))) continue;
          next.guessed ||= guessed;
          ((next.guessed ? doubtful : certain)[next.free ? depth : depth + 1] ??= []).push(next);
        }
      }
    }
  }
  return [...reached.values()];
}

/** All that depends on the subjects, directly or not, the subjects included. */
export function dependantsOf(graph: CodeGraph, subjects: Subject[], reach: Reach): Reached[] {
  const { definitions } = graph;
  let allowance = MOST_SYMBOLS;

  function users(path: string, index: number): Step[] {
    const name = definitions.fullName({ path, index });
    const edges = graph.usersOf(path, index);
    allowance -= Math.floor(edges.length / USES_WORTH_A_SYMBOL);
    const using = new Set(edges.filter(({ kind }) => kind !== "import").map((edge) => edge.path));
    return edges.filter((edge) => edge.kind !== "import" || !using.has(edge.path)).map((edge) => ({
      path: edge.path,
      symbol: edge.symbol,
      reason: sentence(graph, edge, name, definitions.of(path)[index]!.symbol.kind === "method"),
      guessed: !edge.resolved,
      last: edge.kind === "import" && GATHERS_EXPORTS.has(stemOf(edge.path)),
    }));
  }

  /** They must keep in step with a target's signature, but its body does not affect their users. */
  function overriders(path: string, index: number): Step[] {
    const name = definitions.fullName({ path, index });
    return graph.overridersOf(path, index).map((method) => ({
      path: method.path,
      symbol: method.index,
      reason: `${definitions.fullName(method)} overrides ${name} (line ${method.symbol.startLine})`,
      guessed: false,
      last: true,
    }));
  }

  function fromFile({ path, depth }: Reached): Step[] {
    // Those who use a target's symbols are one step away, even through a file of re-exports.
    const direct = depth > 0 || subjects.length > 50 ? [] : definitions.of(path)
      .filter(({ symbol }) => !symbol.visible && allowance-- > 0)
      .flatMap(({ index }) => reach.limit.isUp() ? [] : users(path, index))
      .filter((step) => step.path !== path)
      .map((step) => ({ ...step, symbol: undefined, last: step.guessed }));
    const importers = graph.importersOf(path, reach.limit).map((edge) => ({
      path: edge.path,
      reason: `${edge.uses ? `uses ${edge.uses} of` : "imports"} ${path} (line ${edge.line})`,
      guessed: !edge.resolved,
    }));
    if (depth > 0) return importers;
    const unnamed = packageUsersOf(graph, path);
    return [...direct, ...importers, ...unnamed.map((user) => ({ ...user, guessed: true }))];
  }

  return spread(subjects, reach, (from) => {
    const { path, symbol: index, reason } = from;
    if (index === undefined) return fromFile(from);
    const part = (symbol?: number) => ({ path, symbol, reason, guessed: false, free: true });
    const { kind, parent, visible } = definitions.of(path)[index]!.symbol;
    if (allowance-- <= 0) return [part()];
    const steps = users(path, index);
    // Not every read of a variable is recorded, so whatever depends on its file may be reading it.
    // The same goes for an enum's members, and for the options that a Vue component's markup uses.
    const isRead = kind === "variable" || (kind === "enum" && from.depth === 0);
    if (isRead || languageOf(path) === "vue") steps.push({ ...part(), guessed: true });
    if (visible || definitions.of(path)[parent ?? -1]?.symbol.kind === "variable") {
      steps.push(part(parent));
    }
    if (from.depth === 0) {
      steps.push(
        ...definitions.membersOf(path, index).map((member) => part(member.index)),
        ...overriders(path, index),
      );
    }
    return steps;
  });
}

/** All that the subjects call or import, directly or not, the subjects included. */
export function calleesOf(graph: CodeGraph, subjects: Subject[], reach: Reach): Reached[] {
  let allowance = MOST_SYMBOLS;
  return spread(subjects, reach, ({ path, symbol: index, depth, guessed }) => {
    // What a guess calls in turn is mostly noise.
    if (guessed || allowance-- <= 0) return [];
    if (index === undefined) {
      return graph.importsOf(path).map((edge) => ({
        path: edge.path,
        reason: `${edge.uses ? "used" : "imported"} by ${path} (line ${edge.line})`,
        guessed: !edge.resolved,
      }));
    }
    const caller = graph.definitions.fullName({ path, index });
    const members = depth > 0 ? [] : graph.definitions.membersOf(path, index);
    return [
      ...members.map(({ index: symbol }) => ({
        path,
        symbol,
        reason: "",
        guessed: false,
        free: true,
      })),
      ...graph.calleesOf(path, index).map(({ path, symbol, kind, resolved }) => ({
        path,
        symbol,
        reason: `${kind === "call" ? "called" : "extended"} by ${caller}`,
        guessed: !resolved,
      })),
    ];
  });
}

function sentence(
  graph: CodeGraph,
  { path, symbol, kind, line }: SymbolEdge,
  name: string,
  isMethod: boolean,
): string {
  const user = symbol === undefined ? "" : graph.definitions.fullName({ path, index: symbol });
  const verb = kind === "inherit" && isMethod ? "inherits" : VERBS[kind];
  return `${user} ${verb} ${name} (line ${line})`.trimStart();
}

const GO_BUILT_INS = new Set(
  `any append bool byte cap clear close complex complex64 complex128 copy delete error float32 float64
  imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string
  uint uint8 uint16 uint32 uint64 uintptr`.split(/\s+/),
);

/** The files of a changed file's own package that it may affect, though no edge leads to it. */
function packageUsersOf(graph: CodeGraph, changed: string): { path: string; reason: string }[] {
  const folder = folderOf(changed);
  if (nameOf(changed) === "__init__.py") {
    return graph.definitions.index.paths()
      .filter((path) => path.endsWith(".py") && isBelow(folder, path))
      .map((path) => ({ path, reason: `is loaded after ${changed}` }));
  }
  if (!changed.endsWith(".go")) return [];
  // The edge to a function that the change renamed or removed went with it.
  return graph.layout.filesIn(folder).filter((path) => path.endsWith(".go")).flatMap((path) => {
    const lost = graph.unresolvedIn(path)
      .find(({ kind, name }) => kind === "call" && !GO_BUILT_INS.has(name));
    if (!lost) return [];
    return { path, reason: `calls ${lost.name} (line ${lost.line}), which its package lacks` };
  });
}
