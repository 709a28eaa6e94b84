import { type Definition, isTopLevel } from "../../graph/definitions.ts";
import type { FileEdge } from "../../graph/modules.ts";
import { isCallable } from "../../languages/file_facts.ts";
import { familyOf } from "../../languages/languages.ts";
import { standsForFolder } from "../uses/file_uses.ts";
import { usesOfSymbol } from "../uses/name_uses.ts";
import type { Sources, Use } from "../uses/use.ts";
import type { Reached, Step } from "./spread.ts";

/** What follows a function's parameters. */
const RESULT = /\)(?::| ->| )[^)]*/;
const VERBS = {
  call: "calls",
  inherit: "extends",
  use: "uses",
  type: "uses",
  import: "imports",
  text: "names",
};

/** The step to the symbol around a use. Unless `followsTypes`, a declaration leads no further. */
export function stepBy(
  { graph }: Sources,
  use: Use,
  name: string,
  followsTypes = false,
  used?: Definition,
): Step {
  const { path, symbol, kind, line } = use;
  const user = symbol === undefined
    ? ""
    : `${graph.definitions.fullName({ path, index: symbol })} `;
  const verb = use.isUnspelled
    ? "may use"
    : kind === "inherit" && used?.symbol.kind === "method"
    ? "inherits"
    : VERBS[kind];
  // A compiled language's declarations shape what runs, but TypeScript's are erased.
  const isInert = kind === "type" &&
    (!followsTypes || symbol === undefined || familyOf(path) === "script");
  const reason = `${user}${verb} ${name} (line ${line})`;
  return { path, symbol, use, reason, guessed: !use.resolved, last: kind === "import" || isInert };
}

/** The step from a file to one that imports it. */
export function stepToImporter(imported: string, { path, line, uses, resolved }: FileEdge): Step {
  const reason = `${uses ? `uses ${uses} of` : "imports"} ${imported} (line ${line})`;
  return { path, reason, guessed: !resolved };
}

/** The same where the import itself leads no further. */
export function onlyImporting(imported: string, edge: FileEdge): Step {
  const { path, line, resolved } = edge;
  return {
    ...stepToImporter(imported, edge),
    last: true,
    use: { path, line, kind: "import", resolved },
  };
}

/** A step to another symbol of the same file, or without one to the whole file. */
export function partOf({ path, reason }: Reached, symbol?: number): Step {
  return { path, symbol, reason: reason || `is in ${path}`, guessed: false, free: true };
}

/** To the callers of the functions beside a type that return it, since those need not name it. */
export function stepsToReceivers(sources: Sources, type: Definition, uses: Use[]): Step[] {
  const { graph, words } = sources;
  const { path } = type;
  const returning = uses.filter((use) => use.path === path && use.kind === "type")
    .filter(({ line }) =>
      RESULT.exec(words.textOf(path).lines(line))?.[0].includes(type.symbol.name)
    )
    .flatMap(({ symbol }) => graph.definitions.of(path)[symbol ?? -1] ?? [])
    .filter(({ symbol }) => isCallable(symbol));
  return returning.flatMap((giver) =>
    usesOfSymbol(sources, giver, "near").uses.filter(({ resolved, kind }) =>
      resolved && kind === "call"
    )
      .map((use) => {
        const step = stepBy(sources, use, graph.definitions.fullName(giver));
        return { ...step, reason: `${step.reason}, which returns ${type.symbol.name}`, last: true };
      })
  );
}

/** From a symbol that is gone to the names that imports give it, which no longer lead anywhere. */
export function stepsToAliases({ graph, words }: Sources, from: Reached): Step[] {
  const { name, lost } = from;
  if (!name || !lost || lost.hidden || !isTopLevel(lost)) return [];
  const paths = [...words.filesWith(name, false)].filter((it) =>
    familyOf(it) === familyOf(from.path)
  );
  return [...words.index.importsOf(paths)].flatMap(([path, imports]) =>
    imports.flatMap(({ names, line, reexport }) =>
      names.filter(({ imported, local }) => imported === name && local !== name && /\w/.test(local))
        .filter(() =>
          graph.importsOf(path).some((edge) =>
            edge.line === line && (edge.path === from.path || standsForFolder(edge.path))
          )
        )
        .map(({ local }) => ({
          path,
          name: local,
          lost: {
            ...lost,
            name: local,
            hidden: reexport || standsForFolder(path) ? undefined : true,
          },
          reason: `imports ${name} as ${local} (line ${line})`,
          guessed: true,
        }))
    )
  );
}

/** They must keep in step with a target's signature, but its body does not affect their users. */
export function stepsToOverriders({ graph, words }: Sources, overridden: Definition): Step[] {
  const { definitions } = graph;
  const { path, index, symbol } = overridden;
  const holder = graph.holderOf(overridden);
  const isExtendedAs = (name: string) =>
    definitions.filesReferencing(name).some((file) =>
      graph.referencesIn(file, name).some(({ kind }) => kind === "inherit")
    );
  // Finding them means looking at every method of the name.
  const isCommon = holder?.symbol.kind === "class" &&
    words.isCommon(symbol.name);
  if (isCommon && !graph.namesOf(holder).some(isExtendedAs)) return [];
  const isDeclared = holder?.symbol.kind === "interface";
  const relation = `${isDeclared ? "implements" : "overrides"} ${
    definitions.fullName({ path, index })
  }`;
  return graph.overridersOf(path, index).map((method) => ({
    path: method.path,
    symbol: method.index,
    reason: `${definitions.fullName(method)} ${relation} (line ${method.symbol.startLine})`,
    guessed: false,
    last: true,
  }));
}
