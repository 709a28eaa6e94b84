// Accounts for every line that holds a name. The text says where to look and the graph what is
// meant there, so whatever the graph cannot tell is listed as possible and never lost.

import { type Definition, isTopLevel } from "../../graph/definitions.ts";
import { lazy, memoized } from "../../graph/memo.ts";
import { folderOf, nameOf, stemOf } from "../../graph/project_files.ts";
import { familyOf } from "../../languages/languages.ts";
import { findingsIn, type Sought } from "./findings.ts";
import { isQualified, isRare } from "./in_text.ts";
import { type Extent, Ledger } from "./ledger.ts";
import { isAfterDot, isMemberWithoutDot, mayMean } from "./syntax.ts";
import type { Account, Sources } from "./use.ts";

/** Asking whether a use means each of more definitions than this costs more than it tells. */
const MOST_NAMESAKES = 20;

/** The languages whose functions others call by their own names. */
const LINKABLE = new Set<string | undefined>(["c", "rust"]);
/** The languages in which a method is never called by its bare name. */
const NAMES_ITS_RECEIVER = new Set<string | undefined>(["script", "python", "go", "rust", "php"]);
/** The languages in which a function can be called as a method of its first argument. */
const CALLS_FUNCTIONS_AS_METHODS = /\.(?:kts?|scala|dart|rb)$/;

/** The uses of a symbol, under its name and its aliases. */
export function usesOfSymbol(sources: Sources, wanted: Definition, extent: Extent): Account {
  const { graph, words } = sources;
  const { name, visible, kind } = wanted.symbol;
  const home = familyOf(wanted.path);
  const mayCross = isRare(name) || LINKABLE.has(home) && kind === "function";
  // Only the first of a file's namespaces is recorded.
  const isNamespaceUnknown = lazy(() =>
    home === "php" &&
    (words.textOf(wanted.path).lines(1, wanted.symbol.startLine).match(/^\s*namespace\s/gm)
        ?.length ?? 0) > 1
  );
  const sought: Sought = {
    name,
    isMethod: kind === "method",
    qualifiers: [
      stemOf(wanted.path),
      nameOf(folderOf(wanted.path)),
      ...graph.definitions.fullName(wanted).split(".").slice(0, -1),
    ],
    definition: wanted,
    isFree: isTopLevel(wanted.symbol) && !CALLS_FUNCTIONS_AS_METHODS.test(wanted.path) &&
      !isRare(name) && (home === "go" || !/^\p{Lu}/u.test(name)),
    onReference(path, reference) {
      if (familyOf(path) !== home && !mayCross) return "other";
      const verdict = graph.verdictOn(path, reference, wanted);
      // To Java, the functions of `Text.kt` are methods of a class that no source declares.
      const isOfFile = verdict === "other" && reference.receiver !== undefined &&
        path.endsWith(".java") && wanted.path.endsWith(".kt") && isTopLevel(wanted.symbol);
      return isOfFile || verdict === "other" && isNamespaceUnknown() ? "unknown" : verdict;
    },
    onWord({ path, family }, name, occurrence) {
      if (family !== home) return mayCross ? "unknown" : "other";
      if (isMemberWithoutDot(graph, wanted, path, occurrence)) return "unknown";
      if (!mayMean(wanted.symbol, path, occurrence)) return "other";
      if (isAfterDot(occurrence, family!)) return "unknown";
      return graph.verdictOnWord(path, occurrence.line, name, wanted);
    },
  };
  const ledger = new Ledger(sources);
  const isLocal = visible && kind !== "method";
  for (
    const file of isLocal ? [words.textOf(wanted.path)] : ledger.filesWith(name, extent, wanted)
  ) {
    ledger.record(file, findingsIn(graph, file, name, sought));
  }
  for (const alias of graph.namesOf(wanted).filter((other) => other !== name)) {
    for (const file of ledger.filesWith(alias, extent === "all" ? "indexed" : extent, wanted)) {
      const findings = findingsIn(graph, file, alias, sought);
      // An alias means the symbol only in the files that bind it so.
      if (!findings.some(({ verdict }) => verdict === "this")) continue;
      const inCode = findings.filter(({ verdict, kind }) =>
        verdict === "this" || verdict === "unknown" && (kind !== "text" || file.isMarkup)
      );
      ledger.record(file, inCode);
    }
  }
  return ledger.close();
}

/** The uses of a name that no symbol bears: a tool generates it, or its symbol was `lost`. */
export function usesOfName(
  sources: Sources,
  name: string,
  lost?: Pick<Definition, "path" | "symbol">,
): Account {
  const { graph, words } = sources;
  const defining = graph.definitions.filesDefining(name).slice(0, MOST_NAMESAKES);
  const hasDot = memoized((path) =>
    words.textOf(path).occurrencesOf(name).some((it) => isAfterDot(it, familyOf(path)!))
  );
  const fits = (path: string, isMember: boolean) =>
    !lost ||
    (familyOf(path) === familyOf(lost.path)
      ? isMember
        ? !isOnlyOthersMember(path)
        : lost.symbol.kind !== "method" || !NAMES_ITS_RECEIVER.has(familyOf(path))
      : isRare(name));
  // The callers of an override that is gone now reach what it overrode.
  const bases = lost?.symbol.kind === "method"
    ? graph.definitions.of(lost.path).filter(({ symbol }) => symbol.kind === "class")
      .flatMap((type) => graph.ancestorsOf(type)).map(({ symbol }) => symbol)
    : [];
  const isInherited = (other: Definition) =>
    bases.some((base) => base === graph.holderOf(other)?.symbol);
  // `cache.get()` is no use of a function `get`, unless `cache` may be its module.
  const isOnlyOthersMember = memoized((path) => {
    const family = familyOf(path);
    if (!lost || !isTopLevel(lost.symbol) || isRare(name) || path === lost.path) return false;
    if (family !== "script" && family !== "python") return false;
    if (graph.importsOf(path).some((edge) => edge.path === lost.path)) return false;
    const imported = graph.definitions.importsOf(path).flatMap(({ names }) => names);
    const qualifiers = [stemOf(lost.path), ...imported.map(({ local }) => local)];
    return words.textOf(path).occurrencesOf(name).every((it) =>
      it.place !== "code" ||
      isAfterDot(it, family) && !isQualified({ name, isMethod: false, qualifiers }, it.before)
    ) && !words.textOf(path).isMarkup;
  });
  const sought: Sought = {
    name,
    isMethod: lost?.symbol.kind === "method",
    isFree: false,
    qualifiers: lost ? [stemOf(lost.path)] : [],
    onReference(path, reference) {
      const meansAnother = [path, ...defining].flatMap((file) =>
        graph.definitions.inFile(file, name)
      )
        .some((other) => !isInherited(other) && graph.verdictOn(path, reference, other) === "this");
      return !meansAnother && fits(path, reference.receiver !== undefined && hasDot(path))
        ? "unknown"
        : "other";
    },
    onWord: ({ path, family }, _, occurrence) =>
      fits(path, isAfterDot(occurrence, family!)) &&
        (!lost || mayMean(lost.symbol, path, occurrence))
        ? "unknown"
        : "other",
  };
  const ledger = new Ledger(sources);
  for (
    const file of lost?.symbol.hidden ? [words.textOf(lost.path)] : ledger.filesWith(name, "all")
  ) {
    ledger.record(file, findingsIn(graph, file, name, sought));
  }
  return ledger.close();
}
