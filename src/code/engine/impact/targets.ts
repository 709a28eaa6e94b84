import { Refusal } from "../../../core/errors.ts";
import { projectPath, readProjectText, realPathWithin } from "../../../lib/files.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import { splitLast } from "../languages/routes.ts";
import type { CodeGraph } from "../graph/code_graph.ts";
import type { Definition } from "../graph/definitions.ts";
import { isBelow, nameOf } from "../graph/project_files.ts";
import type { SymbolFact } from "../languages/file_facts.ts";
import { familyOf } from "../languages/languages.ts";
import type { Sources } from "./uses/use.ts";

/** A file, one symbol in it, or a name that no symbol bears. */
export interface Subject {
  path: string;
  symbol?: number;
  /** The name of what was removed from the file, or of what is defined in no way that is parsed. */
  name?: string;
  /** The symbol that bore that name. */
  lost?: SymbolFact;
  /** For a manifest that changed, the name that it gave its package before. */
  packageName?: string;
  /** Whether it is only the container of what is asked about. */
  isIndirect?: boolean;
}

const LONGEST_NAME = 255;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*(?:\.[\p{L}_$][\p{L}\p{N}_$]*)*[?!]?$/u;

/** What a target names: a file, a folder, `Name`, `Type.method`, `file:Name` or `file:12`. */
export function subjectsOf(sources: Sources, target: string): Subject[] {
  const { graph } = sources;
  const written = target.trim();
  const files = filesAt(graph, written);
  const [, file, within] = /^(.+[./][\w-]+)(?:::?|#)(.+)$/.exec(written) ?? [];
  const holders = file ? filesAt(graph, file).filter((path) => graph.layout.first(path)) : [];
  const symbols = holders.length > 0
    ? holders.flatMap((path) => symbolsIn(graph, path, within!))
    : symbolsNamed(graph, written);
  // A bare word may be both a folder and a function.
  const isPath = files.length > 0 && /[./\\]/.test(written);
  const found = [...files.map((path) => ({ path })), ...isPath ? [] : symbols];
  if (found.length > 0) return found;
  const spelled = holders.length > 0
    ? spelledOut(sources, within!, holders)
    : spelledOut(sources, written);
  if (spelled.length > 0) return spelled;
  const { index } = graph.definitions;
  const known = holders.length > 0
    ? holders.flatMap((path) => index.spans(path).map(({ name }) => name))
    : index.paths().filter((path) => Math.abs(path.length - written.length) < 5);
  const hint = didYouMean(clip(holders.length > 0 ? within! : written, 200), known) ||
    (index.partial
      ? "; the index is still being built, so ask again"
      : "; give a path, a name, Type.method or path:line");
  throw new Refusal("not-found", `Cannot find "${clip(target, 200)}" as a file or a symbol${hint}`);
}

/** A subject as a person would write it. */
export function labelOf({ definitions }: CodeGraph, { path, symbol, name }: Subject): string {
  const within = symbol === undefined ? name : definitions.fullName({ path, index: symbol });
  return [path, within].filter(Boolean).join(":");
}

/** Whether the file system would take some text as a path, rather than fail on it. */
export function isPathLike(text: string): boolean {
  return text !== "" && !text.includes("\0") &&
    text.split(/[\\/]/).every((name) => new TextEncoder().encode(name).length <= LONGEST_NAME);
}

function filesAt({ layout, definitions }: CodeGraph, written: string): string[] {
  if (!isPathLike(written)) return [];
  const path = projectPath(layout.root, written.replaceAll("\\", "/"));
  if (path === undefined) return [];
  if (layout.first(path)) return [path];
  if (layout.hasFolder(path)) {
    return definitions.index.paths().filter((file) => isBelow(path, file));
  }
  if (realPathWithin(layout.root, path)) return [path];
  return layout.named(nameOf(path)).filter((file) => file.endsWith(`/${path}`));
}

function symbolsIn(graph: CodeGraph, path: string, within: string): Subject[] {
  const line = Number(/^L?(\d+)(?:[:-]\d+)?$/.exec(within)?.[1]);
  if (!line) return symbolsNamed(graph, within, [path]);
  const around = graph.definitions.of(path)
    .findLast(({ symbol }) => symbol.docLine <= line && line <= symbol.endLine);
  const written = (readProjectText(graph.layout.root, path) ?? "").split("\n")[line - 1];
  // A macro's body may define a function that is no symbol.
  const name = /^[\w\s()]*\b(?:fn|def|func) (\w+)[(<]/.exec(written ?? "")?.[1];
  if (name && graph.definitions.inFile(path, name).length === 0) return [{ path, name }];
  return around || written !== undefined ? [{ path, symbol: around?.index }] : [];
}

function symbolsNamed({ definitions }: CodeGraph, written: string, paths?: string[]): Subject[] {
  const route = dotted(written);
  const [, name] = splitLast(route);
  const fits = (definition: Definition) => {
    const { namespace } = definitions.facts(definition.path);
    const module = namespace ?? definition.path.replace(/\.\w+$/, "").replaceAll("/", ".");
    return `.${module}.${definitions.fullName(definition)}`.endsWith(`.${route}`);
  };
  const found = (paths ?? definitions.filesDefining(name))
    .flatMap((path) => definitions.inFile(path, name)).filter(fits);
  const shared = found.filter(({ symbol }) => !symbol.visible);
  return (shared.length > 0 ? shared : found).map(({ path, index }) => ({ path, symbol: index }));
}

function dotted(written: string): string {
  return written.replace(/\(\)$/, "").replace(/::|->|(?<=\w)#|\\/g, ".");
}

/**
 * What a name means that is no symbol's full name: a definition that is written so, as `res.send`
 * is, a member that a type inherits, or else the bare name, if some code holds it.
 */
function spelledOut(sources: Sources, written: string, paths?: string[]): Subject[] {
  const { graph, words } = sources;
  const route = dotted(written);
  if (!NAME.test(route) || route.length > LONGEST_NAME) return [];
  const [holder, name] = splitLast(route);
  const definitionsOf = (name: string, files = graph.definitions.filesDefining(name)) =>
    files.flatMap((path) => graph.definitions.inFile(path, name));
  const types = holder ? definitionsOf(splitLast(holder)[1], paths) : [];
  const ancestors = new Set(
    types.flatMap((type) => graph.ancestorsOf(type)).map(({ symbol }) => symbol),
  );
  const meant = definitionsOf(name, paths).filter((definition) => {
    const { path, symbol } = definition;
    const inherited = graph.holderOf(definition)?.symbol;
    return inherited && ancestors.has(inherited) ||
      words.textOf(path).lines(symbol.startLine).includes(route);
  });
  if (meant.length > 0) return meant.map(({ path, index }) => ({ path, symbol: index }));
  const word = types.length > 0 ? name : route;
  if (familyOf(route) && types.length === 0) return [];
  const isWritten = (paths ?? [...words.filesWith(word, true)]).some((path) =>
    words.textOf(path).occurrencesOf(word).some(({ place }) => place !== "mention")
  );
  return isWritten ? [{ path: types[0]?.path ?? paths?.[0] ?? "", name }] : [];
}
