import type { CodeGraph, Verdict } from "../../graph/code_graph.ts";
import type { Definition } from "../../graph/definitions.ts";
import type { ReferenceFact } from "../../languages/file_facts.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";
import { isQualified, type Named, weighText } from "./in_text.ts";
import { isAfterDot, isTypeOnly } from "./syntax.ts";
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

/** Judges each place where a file holds a name, by the parser's references where there are any. */
export function findingsIn(
  graph: CodeGraph,
  file: FileText,
  name: string,
  sought: Sought,
): Finding[] {
  const { path, family } = file;
  const occurrences = file.occurrencesOf(name);
  const inText = (occurrence: Occurrence): Finding => ({
    line: occurrence.line,
    kind: "text",
    verdict: occurrence.place === "mention" ? "mention" : weighText(file, sought, occurrence),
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
    else if (place === "text" && !file.isMarkup) findings.push(inText(occurrence));
    else if (!recorded.has(isAfterDot(occurrence, family) ? -line : line)) {
      const verdict = sought.onWord(file, name, occurrence);
      const isText = place === "text" && (verdict === "unknown" || sought.isMethod);
      findings.push(isText ? inText(occurrence) : { line, kind: kindAt("use", line), verdict });
    }
  }
  if (!sought.isFree) return findings;
  const isOthersMember = (it: Occurrence) =>
    isAfterDot(it, family) && !isQualified(sought, it.before);
  return findings.map((it) =>
    it.verdict === "unknown" && it.kind !== "text" && byLine.get(it.line)?.every(isOthersMember)
      ? { ...it, verdict: "faint" }
      : it
  );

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
