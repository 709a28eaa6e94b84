import type { CodeGraph } from "../graph/code_graph.ts";
import { folderOf, isBelow, nameOf } from "../graph/project_files.ts";

const GO_BUILT_INS = new Set(
  `any append bool byte cap clear close complex complex64 complex128 copy delete error float32 float64
  imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string
  uint uint8 uint16 uint32 uint64 uintptr`.split(/\s+/),
);

/** The files of a changed file's own package that it may affect, though no edge leads to it. */
export function packageUsersOf(
  graph: CodeGraph,
  changed: string,
): { path: string; reason: string }[] {
  const folder = folderOf(changed);
  if (nameOf(changed) === "__init__.py") {
    return graph.definitions.index.paths()
      .filter((path) => path.endsWith(".py") && isBelow(folder, path))
      .map((path) => ({ path, reason: `is loaded after ${changed}` }));
  }
  if (!changed.endsWith(".go")) return [];
  // The edge to a function that the change renamed or removed went with it.
  return graph.layout.filesIn(folder).filter((path) => path.endsWith(".go")).flatMap((path) => {
    const lost = graph.unresolvedIn(path)
      .find(({ kind, name }) => kind === "call" && !GO_BUILT_INS.has(name));
    if (!lost) return [];
    return { path, reason: `calls ${lost.name} (line ${lost.line}), which its package lacks` };
  });
}
