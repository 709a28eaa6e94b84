import { Refusal } from "../../../core/errors.ts";
import { projectPath, readProjectText, realPathWithin } from "../../../lib/files.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import { splitLast } from "../languages/routes.ts";
import type { CodeGraph } from "../graph/code_graph.ts";
import type { Definition } from "../graph/definitions.ts";
import { isBelow, nameOf } from "../graph/project_files.ts";

/** A file, or one symbol in it. */
export interface Subject {
  path: string;
  symbol?: number;
}

const LONGEST_NAME = 255;

/** What a target names: a file, a folder, `Name`, `Type.method`, `file:Name` or `file:12`. */
export function subjectsOf(graph: CodeGraph, target: string): Subject[] {
  const written = target.trim();
  const files = filesAt(graph, written);
  const [, file, within] = /^(.+\.\w+)(?:::?|#)(.+)$/.exec(written) ?? [];
  const holders = file ? filesAt(graph, file).filter((path) => graph.layout.first(path)) : [];
  const symbols = holders.length > 0
    ? holders.flatMap((path) => symbolsIn(graph, path, within!))
    : symbolsNamed(graph, written);
  // A bare word may be both a folder and a function.
  const isPath = files.length > 0 && /[./\\]/.test(written);
  const found = [...files.map((path) => ({ path })), ...isPath ? [] : symbols];
  if (found.length > 0) return found;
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
  const isInFile = around ||
    line <= (readProjectText(graph.layout.root, path) ?? "").split("\n").length;
  return isInFile ? [{ path, symbol: around?.index }] : [];
}

function symbolsNamed({ definitions }: CodeGraph, written: string, paths?: string[]): Subject[] {
  const route = written.replace(/\(\)$/, "").replace(/::|->|(?<=\w)#|\\/g, ".");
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
