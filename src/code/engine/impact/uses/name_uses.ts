// Accounts for every line that holds a name. The text says where to look and the graph what is
// meant there, so whatever the graph cannot tell is listed as possible and never lost.

import { type Definition, isTopLevel } from "../../graph/definitions.ts";
import { folderOf, nameOf, stemOf } from "../../graph/project_files.ts";
import type { ReferenceFact } from "../../languages/file_facts.ts";
import { familyOf } from "../../languages/languages.ts";
import type { FileText } from "../text/file_text.ts";
import { CROWD } from "../text/word_search.ts";
import { type Finding, findingsIn, type Sought } from "./findings.ts";
import { isRare } from "./in_text.ts";
import { isAfterDot, isMemberWithoutDot, mayMean } from "./syntax.ts";
import { isPrivate } from "./unnamed.ts";
import { type Account, emptyAccount, type Sources, symbolAround, type Use } from "./use.ts";

/** Asking whether a use means each of more definitions than this costs more than it tells. */
const MOST_NAMESAKES = 20;

const PRECEDENCE: Finding["verdict"][] = ["this", "unknown", "own", "faint", "other", "mention"];
/** The languages whose functions others call by their own names. */
const LINKABLE = new Set<string | undefined>(["c", "rust"]);
/** The languages in which a function can be called as a method of its first argument. */
const CALLS_FUNCTIONS_AS_METHODS = /\.(?:kts?|scala|dart|rb)$/;

/**
 * Where to look: in `all` files, in the `indexed` ones, which leaves out those too large to parse,
 * or for a common name only `near`, in the files that also name its type or import its file.
 */
export type Extent = "all" | "indexed" | "near";

/** The uses of a symbol, under its name and its aliases. */
export function usesOfSymbol(sources: Sources, wanted: Definition, extent: Extent): Account {
  const { graph, words } = sources;
  const { name, visible, kind } = wanted.symbol;
  const home = familyOf(wanted.path);
  const mayCross = isRare(name) || LINKABLE.has(home) && kind === "function";
  const isUnexported = home === "script" && isTopLevel(wanted.symbol) && isPrivate(sources, wanted);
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
      (isUnexported || !isRare(name) && (home === "go" || !/^\p{Lu}/u.test(name))),
    onReference: (path, reference) =>
      familyOf(path) === home || mayCross ? graph.verdictOn(path, reference, wanted) : "other",
    onWord({ path, family }, name, occurrence) {
      if (family !== home) return mayCross ? "unknown" : "other";
      if (isMemberWithoutDot(graph, wanted, path, occurrence)) return "unknown";
      if (!mayMean(wanted.symbol, path, occurrence)) return "other";
      if (isAfterDot(occurrence, family!)) return "unknown";
      if (isUnexported && path !== wanted.path) return "other";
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

/** A symbol's file, those that import it, and those that name the type that it belongs to. */
function filesNear({ graph, words, time }: Sources, definition: Definition): Set<string> {
  const holder = graph.holderOf(definition)?.symbol.name;
  return new Set([
    definition.path,
    ...graph.importersOf(definition.path, time).map(({ path }) => path),
    ...holder ? words.filesWith(holder, false) : [],
  ]);
}

/** The uses of a name that no symbol bears: it was removed, or a tool generates it. */
export function usesOfName(sources: Sources, name: string, onlyIn?: string): Account {
  const { graph, words } = sources;
  const namesakes = graph.definitions.filesDefining(name).slice(0, MOST_NAMESAKES)
    .flatMap((path) => graph.definitions.inFile(path, name));
  const onReference = (path: string, reference: ReferenceFact) =>
    namesakes.some((other) => graph.verdictOn(path, reference, other) === "this")
      ? "other"
      : "unknown";
  const sought: Sought = {
    name,
    isMethod: false,
    isFree: false,
    qualifiers: [],
    onReference,
    onWord: () => "unknown",
  };
  const ledger = new Ledger(sources);
  for (
    const file of onlyIn === undefined ? ledger.filesWith(name, "all") : [words.textOf(onlyIn)]
  ) {
    ledger.record(file, findingsIn(graph, file, name, sought));
  }
  return ledger.close();
}

/** Enters each line once, by the strongest thing found on it. */
class Ledger {
  readonly #account = emptyAccount();
  readonly #faint: Use[] = [];

  constructor(private readonly sources: Sources) {}

  /** The files to look into for a name. */
  *filesWith(name: string, extent: Extent, wanted?: Definition): Generator<FileText> {
    const { graph, words, time } = this.sources;
    const mentioning = () => words.filesWith(name, extent === "all");
    let paths: ReadonlySet<string>;
    if (!words.isCommon(name)) {
      // A reference need not spell its name, and an operator's name is in no posting of text.
      paths = mentioning().union(new Set(graph.definitions.filesReferencing(name)));
    } else if (wanted && extent === "near") {
      paths = filesNear(this.sources, wanted);
      if (paths.size > CROWD / 10) paths = paths.intersection(mentioning());
    } else {
      const defining = words.onlyDefining(name);
      if (wanted) defining.delete(wanted.path);
      for (const count of defining.values()) this.#account.namesakes += count;
      paths = mentioning().difference(defining);
    }
    let done = 0;
    for (const path of paths) {
      // Every call makes some headway, however little time it is given.
      if (done++ > 0 && time.isUp()) return;
      yield words.textOf(path);
    }
  }

  record(file: FileText, findings: Finding[]): void {
    const rank = ({ verdict, kind }: Finding) =>
      2 * PRECEDENCE.indexOf(verdict) + +(kind === "import" || kind === "type");
    const [{ path }, account] = [file, this.#account];
    let last = 0;
    for (const finding of findings.sort((a, b) => a.line - b.line || rank(a) - rank(b))) {
      const { line, kind, verdict } = finding;
      if (last === line) continue;
      last = line;
      if (verdict === "own") continue;
      if (verdict === "mention") account.mentions++;
      else if (verdict === "other") account.namesakes++;
      else if (verdict !== "this" && file.isBundle()) account.generated++;
      else {
        const symbol = "symbol" in finding
          ? finding.symbol
          : symbolAround(this.sources.graph, path, line);
        const uses = verdict === "faint" ? this.#faint : account.uses;
        uses.push({ path, line, symbol, kind, resolved: verdict === "this" });
      }
    }
  }

  /**
   * Faint signs count for what no code names, since something must run that. A function that is
   * held as a value may also have become any object's member.
   */
  close(): Account {
    const account = this.#account;
    const inCode = account.uses.filter(({ kind }) => kind !== "import" && kind !== "text");
    const isHeld = inCode.some(({ kind }) => kind === "use");
    for (const use of this.#faint) {
      const isText = use.kind === "text";
      if (inCode.length === 0 || isHeld && !isText) account.uses.push(use);
      else account[isText ? "mentions" : "namesakes"]++;
    }
    return account;
  }
}
