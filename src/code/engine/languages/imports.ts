import type { Captured } from "./captured.ts";
import type { FileFacts, ImportFact } from "./file_facts.ts";
import type { Match } from "./matches.ts";
import type { Outline } from "./outline.ts";
import { splitLast } from "./routes.ts";
import { lastAtMost, type SourceText } from "./source.ts";

type Binding = ImportFact["names"][number];

const EVERYTHING: Binding = { imported: "*", local: "*" };
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** JSDoc's `import("./a")` and `@import { A } from "./a"`, and `/// <reference path="./a">`. */
const IMPORT_IN_COMMENT =
  /(?:\{[^{}"']{0,80}?\bimport\(|@import\s[^"'@]{1,400}|<reference\s+path=)["']([^"'\n]+)["'](?:\)(?:\.(\w+))?\s*\}\s+(\w+))?/g;

/**
 * Gives each name in an import's list a match of its own. A query can do that, but where the
 * specifier follows the list it takes time by the square of the list's length.
 */
export function withListsSpelledOut(matches: Match[]): Match[] {
  const lists = matches.filter(({ captures }) => captures.list)
    .sort((a, b) => a.captures.list!.start - b.captures.list!.start);
  if (lists.length === 0) return matches;
  return matches.map((match) => {
    const { listed } = match.captures;
    const list = listed && lists[lastAtMost(lists, listed.start, (it) => it.captures.list!.start)];
    if (!list || list.captures.list!.end < listed.end) return match;
    return {
      ...list,
      captures: { ...list.captures, imported: listed, alias: match.captures.listedAs },
    };
  });
}

/** The offsets of the names that imports bind. */
export function importedNames(matches: Captured): Set<number> {
  const offsets = new Set<number>();
  for (const { captures } of matches.with("alias", "imported", "whole")) {
    const name = captures.alias ?? captures.imported ?? captures.whole;
    if (name) offsets.add(name.start);
  }
  return offsets;
}

/** A file's imports, one for each specifier on each line. */
export function importsIn(matches: Captured, source: SourceText, outline: Outline): ImportFact[] {
  const deferred = matches.with("deferred", "comment").flatMap((
    { captures: { deferred, from, comment } },
  ) => (deferred && (from ?? deferred)) ?? comment ?? [])
    .sort((a, b) => a.start - b.start);
  const imports = new Map<string, ImportFact>();
  const hidden = new Set(
    matches.with("qualified").flatMap(({ captures: { hidden, qualified } }) =>
      hidden && qualified ? qualified.start : []
    ),
  );
  const add = (specifier: string, at: number, binding?: Binding, reexport?: boolean) => {
    const line = source.lineAt(at);
    const key = `${line} ${specifier}`;
    if (!imports.has(key)) imports.set(key, { specifier, line, names: [] });
    if (binding) imports.get(key)!.names.push(binding);
    const last = deferred[lastAtMost(deferred, at, ({ start }) => start)];
    if ((last && at < last.end) || outline.regionAt(at)?.scope) imports.get(key)!.deferred = true;
    const from = outline.regionAt(at)?.symbol;
    if (from !== undefined && outline.symbols[from]!.kind !== "variable") {
      imports.get(key)!.from = from;
    }
    if (hidden.has(at)) imports.get(key)!.hidden = true;
    if (reexport) imports.get(key)!.reexport = true;
  };
  for (const { captures } of matches.with("from", "qualified", "submodule", "comment")) {
    const { from, qualified, comment, submodule } = captures;
    if (from) {
      const written = source.of(from).replace(/^["'`]|["'`]$/g, "");
      const specifier = captures.relative && !written.startsWith(".") ? `./${written}` : written;
      add(specifier, from.start, bindingOf(captures, source, specifier), !!captures.reexport);
    } else if (qualified) {
      for (const { route, alias } of expand(source.of(qualified).replace(COMMENT, ""))) {
        const whole = captures.everything ? `${route}.*` : route;
        const [module, name] = splitLast(
          fromFileLevel(whole, moduleDepth(outline, qualified.start)),
        );
        const local = captures.alias ? source.of(captures.alias) : alias ?? name;
        add(
          module ?? name,
          qualified.start,
          { imported: module ? name : "*", local },
          !!captures.everywhere,
        );
      }
    } else if (submodule) {
      const name = source.of(submodule);
      add("self", submodule.start, { imported: name, local: name });
    } else if (comment) {
      const text = source.of(comment);
      if (!/import|<reference/.test(text)) continue;
      for (const { 1: specifier, 2: name, 3: local, index } of text.matchAll(IMPORT_IN_COMMENT)) {
        const named = local && text.includes("@typedef");
        const binding = named ? { imported: name ?? "default", local } : undefined;
        add(specifier!, comment.start + index, binding);
      }
    }
  }
  return [...imports.values()].sort((a, b) => a.line - b.line);
}

function bindingOf(
  { imported, alias, whole, everything, unaliased }: Match["captures"],
  source: SourceText,
  specifier: string,
): Binding | undefined {
  if (everything) return EVERYTHING;
  if (whole) return { imported: "*", local: source.of(whole) };
  if (unaliased) return { imported: "*", local: specifier.includes("/") ? "" : specifier };
  if (!imported && !alias) return undefined;
  return {
    imported: imported ? source.of(imported) : "default",
    local: source.of((alias ?? imported)!),
  };
}

/** Flattens `a::{b, c::{self, d as e}}` into routes. */
function expand(tree: string): { route: string; alias?: string }[] {
  const leaves: { route: string; alias?: string }[] = [];
  const prefixes: string[][] = [[]];
  for (const [, piece, mark] of tree.matchAll(/([^{},;]*)([{},;]|$)/g)) {
    const [path, alias] = piece!.trim().split(/\s+as\s+/);
    const own = path!.replace(/^(?:\w+\s+)+/, "").split(/\s*(?:::|\\|\.)\s*/).filter(Boolean);
    const route = [...prefixes.at(-1) ?? [], ...own];
    if (mark === "{") prefixes.push(route);
    else if (own.length > 0) leaves.push({ route: route.join(".").replace(/\.self$/, ""), alias });
    if (mark === "}") prefixes.pop();
  }
  return leaves;
}

function moduleDepth({ symbols, regionAt }: Outline, offset: number): number {
  let depth = 0;
  for (let at = regionAt(offset)?.symbol; at !== undefined; at = symbols[at]!.parent) {
    if (symbols[at]!.kind === "module") depth++;
  }
  return depth;
}

/** Rewrites a route that starts with `super` inside inline modules as the file would write it. */
function fromFileLevel(route: string, depth: number): string {
  let rest = route;
  for (let left = depth; left > 0 && rest.startsWith("super."); left--) {
    rest = rest.slice("super.".length);
  }
  return rest === route || rest.startsWith("super.") ? rest : `self.${rest}`;
}

/** The names that a file exports. */
export function exportsIn(
  matches: Captured,
  source: SourceText,
): NonNullable<FileFacts["exports"]> {
  return matches.with("exported").flatMap(({ captures: { exported, exportedAs, main } }) => {
    if (!exported) return [];
    const local = source.of(exported);
    return { exported: main ? "default" : source.of(exportedAs ?? exported), local };
  });
}
