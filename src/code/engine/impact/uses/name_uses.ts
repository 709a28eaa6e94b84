// Accounts for every line that holds a name. The text says where to look and the graph what is
// meant there, so whatever the graph cannot tell is listed as possible and never lost.

import type { Verdict } from "../../graph/code_graph.ts";
import type { Definition } from "../../graph/definitions.ts";
import type { ReferenceFact } from "../../languages/file_facts.ts";
import { familyOf } from "../../languages/languages.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";
import { isAfterDot, isMemberWithoutDot, isTypeOnly, mayMean } from "./syntax.ts";
import { type Account, emptyAccount, type Sources, symbolAround, type Use } from "./use.ts";

/** Asking whether a use means each of more definitions than this costs more than it tells. */
const MOST_NAMESAKES = 20;

/** What is sought, and how to tell it from other things of its name. */
interface Sought {
  definition?: Definition;
  onReference(path: string, reference: ReferenceFact): Verdict;
  /** For a word in code that no reference accounts for. */
  onWord(file: FileText, name: string, occurrence: Occurrence): Verdict;
}

/** What one reference or occurrence says of its line. */
type Finding = Pick<Use, "line" | "kind" | "symbol"> & { verdict: Verdict | "own" | "mention" };

const PRECEDENCE: Finding["verdict"][] = ["this", "unknown", "own", "other", "mention"];

/** The uses of a symbol, under its name and its aliases. `everywhere` adds the unindexed files. */
export function usesOfSymbol(sources: Sources, wanted: Definition, everywhere: boolean): Account {
  const { graph } = sources;
  const { name, visible, kind } = wanted.symbol;
  const sought: Sought = {
    definition: wanted,
    onReference: (path, reference) => graph.verdictOn(path, reference, wanted),
    onWord({ path, family }, name, occurrence) {
      if (family !== familyOf(wanted.path)) return "unknown";
      if (!mayMean(wanted.symbol, family!, occurrence)) return "other";
      if (isAfterDot(occurrence, family!) || isMemberWithoutDot(graph, wanted, path, occurrence)) {
        return "unknown";
      }
      return graph.verdictOnWord(path, occurrence.line, name, wanted);
    },
  };
  const account = emptyAccount();
  const isLocal = visible && kind !== "method";
  for (const file of filesWith(sources, name, everywhere, isLocal ? wanted.path : undefined)) {
    record(sources, account, file, findingsIn(sources, file, name, sought));
  }
  for (const alias of graph.namesOf(wanted).filter((other) => other !== name)) {
    for (const file of filesWith(sources, alias, false)) {
      const findings = findingsIn(sources, file, alias, sought);
      // An alias means the symbol only in the files that bind it so.
      if (!findings.some(({ verdict }) => verdict === "this")) continue;
      const inCode = findings.filter(({ verdict, kind }) =>
        verdict === "this" || verdict === "unknown" && (kind !== "text" || file.isMarkup)
      );
      record(sources, account, file, inCode);
    }
  }
  return account;
}

/** The uses of a name that no symbol bears: it was removed, or a tool generates it. */
export function usesOfName(sources: Sources, name: string, onlyIn?: string): Account {
  const { graph } = sources;
  const namesakes = graph.definitions.filesDefining(name).slice(0, MOST_NAMESAKES)
    .flatMap((path) => graph.definitions.inFile(path, name));
  const onReference = (path: string, reference: ReferenceFact) =>
    namesakes.some((other) => graph.verdictOn(path, reference, other) === "this")
      ? "other"
      : "unknown";
  const account = emptyAccount();
  for (const file of filesWith(sources, name, true, onlyIn)) {
    const findings = findingsIn(sources, file, name, { onReference, onWord: () => "unknown" });
    record(sources, account, file, findings);
  }
  return account;
}

function* filesWith(
  sources: Sources,
  name: string,
  everywhere: boolean,
  onlyIn?: string,
): Generator<FileText, void, void> {
  const { graph, words, time } = sources;
  if (onlyIn !== undefined) return yield words.textOf(onlyIn);
  const paths = new Set([
    ...graph.definitions.filesReferencing(name),
    ...words.filesWith(name, everywhere),
  ]);
  let done = 0;
  for (const path of paths) {
    // Every call makes some headway, however little time it is given.
    if (done++ > 0 && time.isUp()) return;
    yield words.textOf(path);
  }
}

/** Enters each line once, by the strongest thing found on it. */
function record({ graph }: Sources, account: Account, file: FileText, findings: Finding[]) {
  const rank = ({ verdict, kind }: Finding) =>
    2 * PRECEDENCE.indexOf(verdict) + +(kind === "import" || kind === "type");
  const { path } = file;
  let last = 0;
  for (const finding of findings.sort((a, b) => a.line - b.line || rank(a) - rank(b))) {
    const { line, kind, verdict } = finding;
    if (last === line) continue;
    last = line;
    if (verdict === "mention") account.mentions++;
    else if (verdict === "other") account.namesakes++;
    else if (verdict === "own") continue;
    else if (verdict === "unknown" && (file.isBundle())) {
      account.generated++;
    } else {
      const symbol = "symbol" in finding ? finding.symbol : symbolAround(graph, path, line);
      account.uses.push({ path, line, symbol, kind, resolved: verdict === "this" });
    }
  }
}

function findingsIn({ graph }: Sources, file: FileText, name: string, sought: Sought): Finding[] {
  const { path, family } = file;
  const occurrences = file.occurrencesOf(name);
  const inText = ({ line, place }: Occurrence): Finding => ({
    line,
    kind: "text",
    verdict: place === "mention" ? "mention" : "unknown",
  });
  if (!family) return occurrences.map(inText);
  const isNamed = occurrences.length > 0 || graph.definitions.filesReferencing(name).includes(path);
  if (!isNamed) return [];

  const wanted = sought.definition;
  const references = graph.referencesIn(path, name);
  const byLine = Map.groupBy(occurrences, ({ line }) => line);
  const kindAt = (kind: Use["kind"], line: number) =>
    kind === "use" && wanted && byLine.get(line)?.every((it) => isTypeOnly(wanted, it))
      ? "type"
      : kind;
  const findings: Finding[] = [];
  /** The lines with a reference, negative for one that follows a dot. */
  const recorded = new Set<number>();
  for (const reference of references) {
    const { kind, from, receiver } = reference;
    if (kind === "import" && occurrences.some((it) => isWithin(it.binding, reference.line))) {
      continue;
    }
    const verdict = sought.onReference(path, reference);
    for (const line of [reference.line, ...reference.again ?? []]) {
      if (byLine.get(line)?.every(({ binding }) => binding)) continue;
      recorded.add(receiver === undefined ? line : -line);
      // `cls()` builds a class without spelling its name.
      if (verdict !== "this" && !byLine.has(line)) continue;
      findings.push({ line, symbol: from, kind: kindAt(kind, line), verdict });
    }
  }

  const defined = new Map(
    graph.definitions.inFile(path, name).map((definition) => [
      occurrences.find(({ line, place, before }) =>
        line >= definition.symbol.startLine && line <= definition.symbol.endLine &&
        (place === "code" || file.isMarkup) && !before.endsWith("@")
      ),
      definition,
    ]),
  );
  for (const occurrence of occurrences) {
    const { line, place, binding } = occurrence;
    const definition = defined.get(occurrence);
    if (definition) {
      const isOwn = wanted?.path === path &&
        graph.definitions.fullName(definition) === graph.definitions.fullName(wanted);
      findings.push({ line, kind: "use", verdict: isOwn ? "own" : "other" });
    } else if (binding && place !== "mention") findings.push(inBinding(occurrence));
    else if (place === "mention") findings.push(inText(occurrence));
    else if (recorded.has(isAfterDot(occurrence, family) ? -line : line) && place === "code") {
      continue;
    } else if (place === "text") findings.push(inText(occurrence));
    else {
      const verdict = sought.onWord(file, name, occurrence);
      findings.push({ line, kind: kindAt("use", line), verdict });
    }
  }
  return findings;

  function inBinding(occurrence: Occurrence): Finding {
    const { line, binding } = occurrence;
    const found = (verdict: Finding["verdict"]): Finding => ({ line, kind: "import", verdict });
    const asked = references.find((it) => it.kind === "import" && isWithin(binding, it.line));
    if (occurrence.place === "text") return found("other");
    if (asked) return found(sought.onReference(path, asked));
    const facts = graph.definitions.facts(path);
    const imports = facts.imports.filter((fact) => isWithin(binding, fact.line));
    const isBound = imports.some(({ names }) => names.some(({ local }) => local === name));
    if (imports.length > 0 && !isBound) {
      // It is a part of the module's path, as the class is in Java's `import static a.Class.member`.
      const isType = wanted && /^[A-Z]/.test(name) && wanted.symbol.kind !== "method";
      return found(isType || imports.some(({ names }) => names.length === 0) ? "unknown" : "other");
    }
    const verdict = sought.onReference(path, { kind: "use", name, line });
    if (isBound) return found(verdict);
    const isExported = facts.exports?.some((it) => it.local === name || it.exported === name);
    if (!isExported) return { line, kind: "use", verdict };
    return found(verdict !== "other" && path === wanted?.path ? "own" : verdict);
  }
}

function isWithin(lines: [number, number] | undefined, line: number): boolean {
  return !!lines && lines[0] <= line && line <= lines[1];
}
