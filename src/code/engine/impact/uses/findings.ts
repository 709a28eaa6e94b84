import type { CodeGraph, Verdict } from "../../graph/code_graph.ts";
import type { Definition } from "../../graph/definitions.ts";
import type { ReferenceFact } from "../../languages/file_facts.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";
import { isQualified, type Named, weighText } from "./in_text.ts";
import { isAfterDot, isInOwnMacro, isTypeOnly } from "./syntax.ts";
import type { Use } from "./use.ts";

/** What is sought, and how to tell it from other things of its name. */
export interface Sought extends Named {
  definition?: Definition;
  /** Whether it has a plain name and is nobody's member, so that `x.name` is seldom it. */
  isFree: boolean;
  onReference(path: string, reference: ReferenceFact): Verdict;
  /** For a word in code that no reference accounts for. */
  onWord(file: FileText, name: string, occurrence: Occurrence): Verdict;
}

/** What one reference or occurrence says of its line. `own` is the definition, or its export. */
export interface Finding extends Pick<Use, "line" | "kind" | "symbol"> {
  verdict: Verdict | "own" | "faint" | "mention";
}

/** One name in one parsed file. */
interface Search {
  graph: CodeGraph;
  file: FileText;
  name: string;
  sought: Sought;
  references: ReferenceFact[];
}

/** Judges each place where a file holds a name, by the parser's references where there are any. */
export function findingsIn(
  graph: CodeGraph,
  file: FileText,
  name: string,
  sought: Sought,
): Finding[] {
  const { path, family } = file;
  const occurrences = file.occurrencesOf(name);
  if (!family) return occurrences.map((occurrence) => inText(file, sought, occurrence));
  if (occurrences.length === 0 && !graph.definitions.filesReferencing(name).includes(path)) {
    return [];
  }
  const search = { graph, file, name, sought, references: graph.referencesIn(path, name) };
  const { defined, findings } = definitionsAmong(search, occurrences);
  const others = occurrences.filter((occurrence) => !defined.has(occurrence));
  const byLine = Map.groupBy(others, ({ line }) => line);
  const onlyDefining = new Set(findings.map(({ line }) => line)).difference(byLine);

  /** The lines with a reference, negative for one that follows a dot. */
  const recorded = new Set<number>();
  for (const reference of search.references) {
    const { kind, from, receiver } = reference;
    if (kind === "import" && others.some((it) => isWithin(it.binding, reference.line))) continue;
    const verdict = sought.onReference(path, reference);
    for (const line of [reference.line, ...reference.again ?? []]) {
      if (onlyDefining.has(line) || byLine.get(line)?.every(({ binding }) => binding)) continue;
      recorded.add(receiver === undefined ? line : -line);
      // `cls()` builds a class without spelling its name.
      if (verdict === "this" || byLine.has(line)) {
        findings.push({ line, symbol: from, kind, verdict });
      }
    }
  }
  for (const occurrence of others) {
    const { line, place, binding } = occurrence;
    if (binding && place !== "mention") findings.push(inBinding(search, occurrence));
    else if (place === "mention" || place === "text" && !file.isMarkup) {
      findings.push(inText(file, sought, occurrence));
    } else if (!recorded.has(isAfterDot(occurrence, family) ? -line : line)) {
      const verdict = sought.onWord(file, name, occurrence);
      const isText = place === "text" && (verdict === "unknown" || sought.isMethod);
      findings.push(isText ? inText(file, sought, occurrence) : { line, kind: "use", verdict });
    }
  }
  return findings.map((finding) => refined(search, finding, byLine.get(finding.line)));
}

/** The occurrences that are the names in definitions. */
function definitionsAmong(
  { graph: { definitions }, file, name, sought }: Search,
  occurrences: Occurrence[],
) {
  const wanted = sought.definition;
  const found = { defined: new Set<Occurrence>(), findings: [] as Finding[] };
  for (const definition of definitions.inFile(file.path, name)) {
    const { startLine, endLine } = definition.symbol;
    const occurrence = occurrences.find(({ line, place, before }) =>
      startLine <= line && line <= endLine && (place === "code" || file.isMarkup) &&
      !before.endsWith("@")
    );
    if (!occurrence) continue;
    const isOwn = wanted?.path === file.path &&
      definitions.fullName(definition) === definitions.fullName(wanted);
    found.defined.add(occurrence);
    found.findings.push({ line: occurrence.line, kind: "use", verdict: isOwn ? "own" : "other" });
  }
  return found;
}

function inText(file: FileText, sought: Sought, occurrence: Occurrence): Finding {
  const { line, place, before } = occurrence;
  if (place === "mention") return { line, kind: "text", verdict: "mention" };
  if (/\b__all__\b[^\])]*$/.test(before)) {
    return {
      line,
      kind: "import",
      verdict: file.path === sought.definition?.path ? "own" : "unknown",
    };
  }
  return { line, kind: "text", verdict: weighText(file, sought, occurrence) };
}

/** An import's references are on one of its lines, and not always on that of the name. */
function inBinding(
  { graph, file: { path }, name, sought, references }: Search,
  { line, binding, place }: Occurrence,
): Finding {
  const wanted = sought.definition;
  const found = (verdict: Finding["verdict"]): Finding => ({ line, kind: "import", verdict });
  if (place === "text") return found("other");
  const asked = references.find((it) => it.kind === "import" && isWithin(binding, it.line));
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

/** Corrects a finding by how the name is written on its line. */
function refined({ file, sought }: Search, finding: Finding, written?: Occurrence[]): Finding {
  const { kind, verdict } = finding;
  const wanted = sought.definition;
  if (!written || !wanted || kind === "text" || kind === "import") return finding;
  if (verdict === "other") {
    return written.some((it) => isInOwnMacro(file, it))
      ? { ...finding, verdict: "unknown" }
      : finding;
  }
  const isOthersMember = (it: Occurrence) =>
    isAfterDot(it, file.family!) && !isQualified(sought, it.before);
  if (verdict === "unknown" && sought.isFree && written.every(isOthersMember)) {
    return { ...finding, verdict: "faint" };
  }
  return kind === "use" && written.every((it) => isTypeOnly(wanted, it))
    ? { ...finding, kind: "type" }
    : finding;
}

function isWithin(lines: [number, number] | undefined, line: number): boolean {
  return !!lines && lines[0] <= line && line <= lines[1];
}
