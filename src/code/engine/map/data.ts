import { basename } from "node:path";
import { familyOf } from "../languages/languages.ts";
import type { CodeGraph } from "../graph/code_graph.ts";
import { loopThrough, stronglyConnectedComponents } from "./cycles.ts";
import { folderOf } from "../graph/project_files.ts";
import { type MapFile, viewsOf } from "./views.ts";
import { isTestPath } from "../graph/test_paths.ts";

/** All that the map page shows. Numbers in `cycles` are positions in `files`. */
export type MapData = ReturnType<typeof mapData>;

const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|testdata)\//;

/** Gathers the source files, their dependencies and their cycles, and lays them out. */
export function mapData(graph: CodeGraph) {
  const { definitions } = graph;
  const paths = definitions.index.paths().filter(familyOf);
  const ids = new Map(paths.map((path, id) => [path, id]));
  // Loading all imports at once saves reading each file's references only to get at them.
  definitions.imports();
  const edges = paths.map((path) => graph.importsOf(path).filter((edge) => ids.has(edge.path)));
  const idsOf = (some: { path: string }[]) => some.map(({ path }) => ids.get(path)!);
  const files = paths.map((path, id): MapFile => ({
    path,
    test: isTestPath(path) || TEST_FOLDER.test(path),
    symbols: definitions.index.spans(path).filter((symbol) => !("visible" in symbol))
      .map(({ name, startLine }) => [name, startLine]),
    uses: idsOf(edges[id]!),
    guesses: idsOf(edges[id]!.filter(({ resolved }) => !resolved)),
  }));
  // A Rust crate's modules, like the files of one package, are meant to use each other freely.
  const firm = paths.map((path, id) =>
    familyOf(path) === "rust"
      ? []
      : edges[id]!.filter((edge) =>
        edge.resolved && !edge.deferred && !(edge.uses && folderOf(edge.path) === folderOf(path))
      )
  );
  const next = firm.map(idsOf);
  return {
    name: basename(graph.layout.root),
    files,
    views: viewsOf(files, next.map((targets) => new Set(targets))),
    /** Groups of files that import each other as they load, each with one short loop as proof. */
    cycles: stronglyConnectedComponents(next).map((group) => ({
      files: group,
      loop: loopThrough(next, group[0]!),
    })),
    partial: definitions.index.partial,
  };
}
