import { nameOf, stemOf } from "../graph/project_files.ts";
import { hasOverloads } from "../graph/resolving/overloads.ts";
import { isNotebook, sourceText } from "../parsing/file_text.ts";
import { readBytes } from "../index/read_bytes.ts";
import type { FileFacts } from "../languages/file_facts.ts";
import { type Family, familyOf } from "../languages/languages.ts";
import { parseSource } from "../languages/parse.ts";
import { bindingsOf, literalsOf } from "./text/stretches.ts";
import { bindingsChanged } from "./bindings.ts";
import type { Subject } from "./targets.ts";
import type { CodeIndex } from "../index/code_index.ts";

/** A file that differs from an earlier text. The new text is on disk, unless it was deleted. */
export interface FileChange {
  path: string;
  /** Without it, the whole file counts as changed. */
  before?: string;
}

type Lines = [number, number];

/** What changed in one file. */
export interface ChangedSymbols {
  path: string;
  /** Whether code outside every symbol changed, or the file cannot be told apart into symbols. */
  topLevel: boolean;
  /** A new symbol has no `before`, and one that was removed or renamed no `after`. */
  symbols: { name: string; before?: Lines; after?: Lines }[];
}

/** The code of one symbol and its overloads, less that of the symbols inside it. */
interface Part {
  code: string;
  lines: Lines;
  positions: number[];
}

const TOP_LEVEL = "";
/** The languages in which an import that is not used does nothing. */
const IMPORTS_ONLY_NAMES = /\.(?:[cm]?tsx?|java|go|php)$/;
/** Comments that a compiler, a loader or a test runner obeys. */
const DIRECTIVE =
  /^\/\/(?:go:|export | \+build|\/ <)|@jsx|@\w+-environment|@flow|frozen_string_literal|coding[:=]|#include|#cgo|^\/\/ Output:|\*\s+@(?:[A-Z][\w\\]*(?:\(|\\)|dataProvider|depends)/;

/** Compares a file's two texts, and gives the subjects from which the change spreads. */
export async function compare(root: string, index: CodeIndex, { path, before }: FileChange) {
  const family = familyOf(path);
  const facts = index.facts(path);
  const change: ChangedSymbols = { path, topLevel: true, symbols: [] };
  const subjects: Subject[] = [];
  const oldFacts = before === undefined || !family || isNotebook(path)
    ? undefined
    : await parseSource(path, before);
  if (!family || !oldFacts || oldFacts.reduced || facts?.reduced) {
    return { change, subjects: [{ path, packageName: packageNameIn(path, before) }] };
  }
  const bytes = facts && readBytes(root, path);
  const text = bytes ? sourceText(bytes) : "";
  const old = partsOf(before!, family, oldFacts);
  const now = facts && bytes ? partsOf(text, family, facts) : new Map<string, Part>();

  const rebound = bindingsChanged(path, oldFacts, facts);
  const usesRebound = (code: string) =>
    rebound.locals.length > 0 && !wordsOf(code).isDisjointFrom(new Set(rebound.locals));
  if (rebound.locals.length > 0 && !IMPORTS_ONLY_NAMES.test(path)) {
    // An import that the file does not name is there for its effect, its methods, or other files.
    const used = wordsOf([...old.values(), ...now.values()].map(({ code }) => code).join());
    rebound.forOthers ||= rebound.locals.filter((name) => !rebound.offered.includes(name)).some((
      name,
    ) => !used.has(name.split(".")[0]!) || family === "python" && isTakenFrom(index, path, name));
  }
  const isMoved = !!facts && oldFacts.namespace !== facts.namespace;
  const differs = (name: string) =>
    old.get(name)?.code !== now.get(name)?.code || usesRebound(now.get(name)?.code ?? "");
  const variables = (parts: Map<string, Part>, { symbols }: FileFacts) =>
    [...parts].filter(([name, { positions }]) =>
      old.has(name) && now.has(name) && symbols[positions[0] ?? -1]?.kind === "variable"
    ).map(([name]) => name).join();
  change.topLevel = rebound.forOthers || differs(TOP_LEVEL) ||
    variables(old, oldFacts) !== variables(now, facts!);
  if (change.topLevel) subjects.push({ path });
  // Rust reaches what a module passes on by a path, with no import of that module.
  if (family === "rust") subjects.push(...rebound.withdrawn.map((name) => ({ path, name })));

  for (const name of new Set([...now.keys(), ...old.keys()])) {
    if (name === TOP_LEVEL) continue;
    const [was, is] = [old.get(name), now.get(name)];
    const lost = was && oldFacts.symbols[was.positions[0]!]!;
    // The uses that such an edit breaks are the very ones that no longer lead to the symbol.
    const isOutOfReach = lost && is &&
      (isMoved && lost.parent === undefined ||
        formsOf(was, oldFacts, path) !== formsOf(is, facts!, path));
    if (lost && (!is || isOutOfReach)) subjects.push({ path, name: lost.name, lost });
    if (!differs(name)) continue;
    change.symbols.push({ name, ...was && { before: was.lines }, ...is && { after: is.lines } });
    if (is) subjects.push(...is.positions.map((symbol) => ({ path, symbol })));
    else {
      // Without the method, the class may inherit another, or cease to fit an interface.
      const holder = now.get(name.slice(0, Math.max(0, name.lastIndexOf("."))));
      subjects.push(
        ...holder?.positions.map((symbol) => ({ path, symbol, isIndirect: true })) ?? [],
      );
    }
  }
  // What was only moved may matter too: above Ruby's `private`, or before another route.
  if (subjects.length === 0 && codeOf(before!, family, oldFacts) !== codeOf(text, family, facts!)) {
    change.topLevel = true;
    subjects.push({ path });
  }
  return { change, subjects };
}

function codeOf(text: string, family: Family, facts: FileFacts): string {
  return significantLines(text, family, facts).filter(Boolean).join("\n");
}

function packageNameIn(path: string, text = ""): string | undefined {
  if (nameOf(path) !== "package.json") return undefined;
  try {
    const { name } = JSON.parse(text);
    return typeof name === "string" ? name : undefined;
  } catch {
    // It was no manifest, and so named no package.
    return undefined;
  }
}

function wordsOf(code: string): Set<string> {
  return new Set(code.split(/[^\p{L}\p{N}_$]+/u));
}

/** What decides whether a use leads to a symbol: who may see it, and which overloads it has. */
function formsOf({ positions }: Part, { symbols }: FileFacts, path: string): string {
  return positions.map((at) => symbols[at]!)
    .map(({ hidden, parameters }) => [hidden, hasOverloads(path) && parameters?.length]).join();
}

/** Whether a Python file may take a name from a module that only imports it. */
function isTakenFrom(index: CodeIndex, module: string, name: string): boolean {
  const stem = stemOf(module);
  return index.importsOf(index.filesMentioning(name)).values().some((imports) =>
    imports.some(({ specifier, names }) =>
      specifier.split(".").at(-1) === stem &&
      names.some(({ imported, local }) => imported === name || local === "*")
    )
  );
}

/** A file's code by the full name of the symbol that holds it, without comments and imports. */
function partsOf(text: string, family: Family, facts: FileFacts) {
  const { symbols } = facts;
  const lines = significantLines(text, family, facts);
  const parts = new Map<string, Part>([[TOP_LEVEL, {
    code: "",
    lines: [1, lines.length],
    positions: [],
  }]]);
  const names: string[] = [];
  const holders = lines.map((): string[] => []);
  symbols.forEach(({ name, owner, parent, visible, docLine, startLine, endLine }, at) => {
    const outer = names[parent ?? -1];
    // What is defined inside a function is a part of that function.
    if (visible) return void names.push(outer ?? TOP_LEVEL);
    const full = [outer, owner, name].filter(Boolean).join(".");
    names.push(full);
    const part = parts.getOrInsert(full, { code: "", lines: [startLine, endLine], positions: [] });
    part.positions.push(at);
    part.lines[1] = Math.max(part.lines[1], endLine);
    const around = symbols[parent ?? -1];
    for (let line = docLine; line <= Math.min(endLine, lines.length); line++) {
      // The line that opens or closes a class stays the class's too.
      const isShared = line === around?.startLine ||
        line === around?.endLine && family !== "python";
      holders[line - 1] = [...holders[line - 1]!.filter((it) => isShared || it !== outer), full];
    }
  });
  lines.forEach((line, at) => {
    if (line === "") return;
    for (const name of holders[at]!.length > 0 ? holders[at]! : [TOP_LEVEL]) {
      parts.get(name)!.code += `${line}\n`;
    }
  });
  return parts;
}

function significantLines(
  written: string,
  family: Family,
  { imports, exports }: FileFacts,
): string[] {
  const hasBindings = imports.length > 0 || !!exports;
  const text = written.replaceAll("\r\n", "\n");
  const blank = (part: string) => part.replace(/[^\n]+/g, "");
  const literals = literalsOf(text, family);
  const bindings = (hasBindings ? bindingsOf(text, family) : [])
    .filter(({ start }) => !/[ \t]/.test(text[start]!))
    .map((binding) => ({ ...binding, kind: "binding" }));
  let [code, done] = ["", 0];
  for (const { kind, start, end } of [...bindings, ...literals].sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    const part = text.slice(start, end);
    // Behind code, what looks like a comment may be markup. Rust runs the examples in its own.
    const isRun = kind === "comment" &&
      (text.slice(text.lastIndexOf("\n", start) + 1, start).trim() !== "" || DIRECTIVE.test(part) ||
        family === "rust" && /^\/\/[/!]/.test(part));
    // In a string, blank lines and spaces at a line's end count.
    code += text.slice(done, start) +
      (kind === "string" ? part.replaceAll("\n", "\\n\n") : isRun ? part : blank(part));
    done = end;
  }
  return (code + text.slice(done)).split("\n").map((line) => line.trimEnd());
}
