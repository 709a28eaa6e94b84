// Code also runs without being named: through an operator, a library's interface, a decorator, a
// name that is put together, or a module that is passed around whole.

import { type Definition, isTopLevel } from "../../graph/definitions.ts";
import { isTestPath } from "../../graph/test_paths.ts";
import { type Family, familyOf } from "../../languages/languages.ts";
import { type Sources, unspelledUse, type Use } from "./use.ts";

/** The methods that the languages and their standard libraries call on any object. */
const PROTOCOLS: Partial<Record<Family, string>> = {
  script: "toString valueOf toJSON then next return throw handleEvent",
  jvm: `toString equals hashCode compareTo close iterator clone finalize readObject writeObject
    readResolve writeReplace apply unapply`,
  go:
    `String GoString Error Unwrap Is As Format Read Write Close Len Less Swap Push Pop ServeHTTP Scan
    Value Set MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalYAML UnmarshalYAML`,
  csharp: "Dispose DisposeAsync GetEnumerator GetAwaiter CompareTo Deconstruct",
  ruby: "to_s to_str to_a to_h to_proc inspect each call hash eql? coerce method_missing",
};
const OPERATOR = /^__\w+|^operator\b|^[^\p{L}_$#]/u;
const DECORATOR = /^\s*(?:@|#\[|\[)([\w.:]+)/gm;
/** Decorators and attributes that hand what they mark to nobody. */
const INERT =
  /^(?:\w+\.)*(?:\w*property|setter|deleter|(?:static|class|abstract)method|overload|final|override|wraps|(?:lru_)?cache|(?:async)?contextmanager|dataclass|inline|cfg\w*|allow|derive|doc|must_use|deprecated|SuppressWarnings|\w*Nullable|N\w+null|SafeVarargs|CanIgnoreReturnValue|param|returns?)$/i;
/** An import without names that is only for its effect, is in a comment, or picks one member. */
const TAKES_NO_MODULE = /^\s*(?:import\s*["']|require\([^()]*\);?\s*$|\/?\*|\/\/)|\)\.(?!then\b)\w/;
const ENTRY_POINTS = new Set(["main", "Main", "init"]);

/** The reason that {@linkcode unnamedWayTo} gives for where a program starts. */
export const AS_ENTRY_POINT = "is an entry point";

/** What stands before a symbol's name: its decorators and modifiers. */
function headOf({ words }: Sources, { path, symbol }: Definition): string {
  const file = words.textOf(path);
  const text = file.lines(symbol.docLine, Math.min(symbol.endLine, symbol.startLine + 30))
    .replace(/^\s*(?:\/\/|\/?\*|# ).*/gm, "");
  const named = text.split("\n").findIndex((line) =>
    line.includes(symbol.name) && !/^\s*(?:@[\w.]+(?:\(|$)|#\[)/.test(line)
  );
  const lines = text.split("\n").slice(0, named + 1);
  return [...lines.slice(0, -1), lines.at(-1)?.split(symbol.name)[0]].join("\n");
}

function decoratorsOf(head: string): string[] {
  return [...head.matchAll(DECORATOR)].map(([, name]) => name!).filter((name) => !INERT.test(name));
}

/** Whether a symbol is a test, which only a runner calls. */
export function isTestCase(sources: Sources, definition: Definition): boolean {
  const { name, kind } = definition.symbol;
  if (kind !== "function" && kind !== "method") return false;
  const marks = decoratorsOf(headOf(sources, definition)).join(" ");
  if (/(?:\btest|Test|Fact|Theory)(?: |$)/.test(marks)) return true;
  return isTestPath(definition.path) && familyOf(definition.path) !== "script" &&
    !/fixture/.test(marks) &&
    /^(?:test|Test(?!Main$)|Benchmark|Example|Fuzz)/.test(name);
}

/** Why a symbol may run where its name is not written, if there is a sign that it does. */
export function unnamedWayTo(sources: Sources, definition: Definition, uses: Use[]) {
  const { graph, words } = sources;
  const { path, symbol } = definition;
  const { name, kind, parent } = symbol;
  const head = headOf(sources, definition);
  const [decorator] = decoratorsOf(head);
  if (decorator) return `is marked with ${decorator}`;
  const family = familyOf(path)!;
  const isCalledByRuntime = kind === "function"
    ? family !== "script" && family !== "python"
    : /static/.test(head);
  if (ENTRY_POINTS.has(name) && isCalledByRuntime) return AS_ENTRY_POINT;
  if (kind !== "method" || graph.classBuiltBy(definition)) return undefined;
  const holder = graph.holderOf(definition);
  const isInLiteral = !symbol.owner &&
    (!holder || holder.symbol.kind === "variable" || !!symbol.visible);
  if (isInLiteral) return "belongs to an object that is handed on";
  if (
    OPERATOR.test(name) || /\boperator\b/.test(head) ||
    PROTOCOLS[family]?.split(/\s+/).includes(name)
  ) {
    return "is called by the language";
  }
  if (graph.overriddenBy(definition).length > 0) return undefined;
  const block = family === "rust" &&
    words.textOf(path).lines(1, symbol.startLine).match(/^\s*(?:unsafe )?impl\b[^{]*/gm)?.at(-1);
  const isOverride = /\b[Oo]verride\b/.test(head) || symbol.owner && /\sfor\s/.test(block || "");
  const hasBase = () =>
    graph.definitions.facts(path).references.some((it) =>
      it.kind === "inherit" && it.from === parent
    );
  const mayOverride = !uses.some(({ resolved }) => resolved) &&
    (family === "go" ? /^\p{Lu}/u.test(name) : family !== "rust" && hasBase());
  if (isOverride) return "implements a method from outside the project";
  return mayOverride ? "may implement a method from outside the project" : undefined;
}

/** Whether the language keeps other files from naming a symbol. */
export function isPrivate(sources: Sources, definition: Definition): boolean {
  const { path, symbol } = definition;
  if (symbol.hidden || symbol.visible || symbol.name.startsWith("#")) return true;
  const head = headOf(sources, definition);
  const family = familyOf(path);
  if (family === "go") return !/^\p{Lu}/u.test(symbol.name);
  if (family === "rust") return !/\b(?:pub|extern)\b/.test(head);
  if (family === "python") return /^_(?!.*__$)/.test(symbol.name);
  if (family !== "script" || !isTopLevel(symbol)) return /\b(?:file)?private\b/.test(head);
  // Without an import or an export it is a classic script, whose names are global.
  const { exports = [], imports } = sources.graph.definitions.facts(path);
  return exports.length + imports.length > 0 && !exports.some(({ local }) => local === symbol.name);
}

/** Where importers take a file's module whole, and so may use any of its exports unnamed. */
export function usesOfWholeModule({ graph, words, time }: Sources, module: string): Use[] {
  const family = familyOf(module);
  if (family !== "script" && family !== "python") return [];
  const hasMain = graph.definitions.facts(module).exports?.some((it) => it.exported === "default");
  const importers = graph.importersOf(module, time);
  const imports = words.index.importsOf(importers.map(({ path }) => path));
  return importers.flatMap(({ path, line }) => {
    const possible = (line: number) => unspelledUse(graph, path, line);
    const fact = imports.get(path)!.find((it) => it.line === line);
    if (!fact || fact.reexport) return [];
    if (fact.names.length === 0) {
      return TAKES_NO_MODULE.test(words.textOf(path).lines(line)) ? [] : possible(line);
    }
    const stem = module.replace(/(?:\/__init__)?\.\w+$/, "").replace(/.*\//, "");
    return fact.names
      .filter(({ imported, local }) =>
        local !== "*" &&
        (imported === "*" ||
          (family === "python" ? imported === stem : imported === "default" && !hasMain))
      )
      .flatMap(({ local }) => words.textOf(path).occurrencesOf(local))
      .filter(({ place, binding, before, after }) =>
        place === "code" && !binding && !/(?<!\.)\.$/.test(before) &&
        !/^(?:\??\.|\(|:|\s*=[^=])/.test(after)
      )
      .map(({ line }) => possible(line));
  });
}
