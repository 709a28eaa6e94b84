import { codeGraph } from "../../../src/code/engine/graph/code_graph.ts";
import { withIndex } from "../../../src/code/engine/index/open.ts";
import { engineContext } from "../../support/engine.ts";
import { scratch } from "../../support/scratch.ts";

/** Indexes some files and lists the whole graph as sorted text. A guess ends in "?". */
export async function graphOf(files: Record<string, string>) {
  await using project = await scratch(files, { git: false });
  using context = await engineContext(project.root, `${project.dir}/state`);
  const index = await withIndex(context, { exclude: [] }, ({ index }) => index);
  const graph = codeGraph(context, index);
  const { definitions } = graph;
  const paths = index.paths();
  const symbols = paths.flatMap((path) => definitions.of(path));
  const name = (path: string, index?: number) =>
    index === undefined ? path : `${path}:${definitions.fullName({ path, index })}`;
  const arrow = (from: string, to: string, { resolved }) =>
    `${from} -> ${to}${resolved ? "" : " ?"}`;
  const listed = (lines: string[]) => [...new Set(lines)].sort();
  return {
    imports: listed(
      paths.flatMap((path) => graph.importsOf(path).map((to) => arrow(path, to.path, to))),
    ),
    importers: listed(
      paths.flatMap((path) => graph.importersOf(path).map((by) => arrow(by.path, path, by))),
    ),
    calls: listed(
      symbols.flatMap(({ path, index }) =>
        graph.calleesOf(path, index).map((to) =>
          arrow(name(path, index), name(to.path, to.symbol), to)
        )
      ),
    ),
    callers: listed(
      symbols.flatMap(({ path, index }) =>
        graph.callersOf(path, index).map((by) =>
          arrow(name(by.path, by.symbol), name(path, index), by)
        )
      ),
    ),
    defined: Object.fromEntries(paths.map((path) => [
      path,
      definitions.of(path).map(({ index, symbol }) =>
        `${symbol.kind} ${
          definitions.fullName({ path, index })
        } ${symbol.docLine}-${symbol.endLine}`
      ),
    ])),
  };
}
