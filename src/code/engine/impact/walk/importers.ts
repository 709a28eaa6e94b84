import type { FileEdge } from "../../graph/modules.ts";
import { folderOf, isBelow, nameOf, stemOf } from "../../graph/project_files.ts";
import { familyOf } from "../../languages/languages.ts";
import { isSettings } from "../text/file_text.ts";
import { standsForFolder } from "../uses/file_uses.ts";
import { usesOfName } from "../uses/name_uses.ts";
import { type Sources, symbolAround } from "../uses/use.ts";
import type { Reached, Step } from "./spread.ts";
import { onlyImporting, stepBy, stepToImporter } from "./steps.ts";
import { testsOf } from "./tests_to_run.ts";

/** How many files are counted beyond those that are listed. */
const FILES_COUNTED = 2000;

/**
 * The steps into an importer of an affected file. What it takes that is a symbol of that file is
 * followed as a symbol, and anything else by the lines that use it.
 */
export function intoImporter(sources: Sources, from: Reached, edge: FileEdge): Step[] {
  const imported = from.path;
  const { graph: { definitions }, words } = sources;
  const { path, line, resolved } = edge;
  const step = stepToImporter(imported, edge);
  if (edge.uses) return [{ ...step, last: true }];
  const fact = definitions.importsOf(path).find((it) => it.line === line);
  const written = () => words.textOf(path).lines(line);
  const isForTypes = familyOf(path) === "script" &&
    (fact?.deferred
      ? !/\b(?:import|require)\(/.test(written())
      : fact?.reexport && /^export type\b/.test(written()));
  if (isForTypes) return [onlyImporting(imported, edge)];
  if (!fact?.names.length || definitions.of(imported).length === 0 && fact.reexport) return [step];
  const { imports, exports } = definitions.facts(imported);
  const isSymbol = (name: string) =>
    definitions.inFile(imported, exports?.find((it) => it.exported === name)?.local ?? name)
      .length > 0;
  const isScript = familyOf(path) === "script";
  const passesOn = isScript ? imports.some(({ reexport }) => reexport) : standsForFolder(imported);
  // What a file only passes on is not affected by a use at its top level.
  const isPassedOn = (name: string) =>
    name !== "default" &&
    imports.some(({ names }) => names.some(({ local }) => local === name || local === "*"));
  const isFollowed = ({ imported: name, local }: typeof fact.names[0]) =>
    name === "*" || !isScript && name === stemOf(imported)
      ? !passesOn && (local === "*" || !isScript) && definitions.of(imported).length > 0
      : isSymbol(name) || !!from.use && isPassedOn(name);
  const rest = fact.names.filter((name) => !isFollowed(name));
  if (rest.length === 0) return [onlyImporting(imported, edge)];
  const uses = rest.flatMap(({ local }) =>
    fact.reexport || local === "*" || local === ""
      ? []
      : words.textOf(path).occurrencesOf(local).filter(({ place, binding }) =>
        place !== "mention" && !binding
      )
  );
  if (uses.length === 0) return [step];
  return uses.map(({ line }) => {
    const symbol = symbolAround(sources.graph, path, line);
    return { ...step, symbol, use: { path, line, symbol, kind: "use", resolved } };
  });
}

/** Those that a file affects though they name neither it nor a symbol that it is known to have. */
export function implicitUsers(sources: Sources, changed: string, last: boolean): Step[] {
  const { definitions } = sources.graph;
  if (nameOf(changed) === "__init__.py") {
    return definitions.index.paths()
      .filter((path) => path.endsWith(".py") && isBelow(folderOf(changed), path))
      .map((path) => ({ path, reason: `is loaded after ${changed}`, guessed: true, last }));
  }
  const family = familyOf(changed);
  const isKnown = family === "script" || family === "python" || definitions.of(changed).length > 0;
  if (isKnown || isSettings(changed)) return [];
  // Many languages name a file after the class in it.
  const name = stemOf(changed).replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
  const ending = (path: string) => path.slice(path.lastIndexOf("."));
  return usesOfName(sources, name).uses
    .filter(({ path }) => path !== changed && ending(path) === ending(changed))
    .map((use) => stepBy(sources, use, name));
}

/**
 * All that imports some files, directly or not. Given `enough`, it stops once it has that many
 * tests and far more files, since only the nearest are listed.
 */
export function allImporters(
  { graph, words, time }: Sources,
  start: Reached[],
  deepest: number,
  enough = Infinity,
) {
  const found = { reached: [] as Reached[], isCut: false };
  const tests = testsOf(words.index);
  const seen = new Set<string>();
  const doubtful = start.filter(({ guessed }) => guessed);
  let testsWanted = Math.min(enough, tests.size);
  for (const seeds of [start.filter(({ guessed }) => !guessed), doubtful]) {
    const seedsAt = Map.groupBy(seeds, ({ depth }) => depth);
    const most = found.reached.length + enough + FILES_COUNTED;
    let level: Reached[] = [];
    for (let depth = 0; depth < deepest && (level.length > 0 || seedsAt.size > 0); depth++) {
      const fresh = seedsAt.get(depth)?.filter(({ path }) => seen.size < seen.add(path).size);
      seedsAt.delete(depth);
      const current = level.concat(fresh ?? []);
      level = [];
      for (const { path, guessed } of current) {
        if (found.reached.length > 0 && time.isUp()) return found;
        if (found.reached.length > most && testsWanted <= 0) {
          found.isCut = true;
          break;
        }
        for (const edge of graph.importersOf(path, time)) {
          if (seen.has(edge.path)) continue;
          const next = { ...stepToImporter(path, edge), depth: depth + 1 };
          found.reached.push(next);
          if (next.guessed && !guessed) {
            doubtful.push(next);
            continue;
          }
          next.guessed = guessed;
          seen.add(next.path);
          level.push(next);
          if (tests.has(next.path)) testsWanted--;
        }
      }
    }
  }
  return found;
}
