import { CodeGraph, codeGraph } from "../graph/code_graph.ts";
import type { TimeLimit } from "../graph/time_limit.ts";
import type { Refreshed } from "../index/open.ts";
import { realPathWithin } from "../../../lib/files.ts";
import { WordSearch } from "./text/word_search.ts";
import type { Sources } from "./uses/use.ts";

/** What to answer from. Those of the `paths` that were deleted count as present in the graph. */
export function sourcesFor(
  root: string,
  refreshed: Refreshed,
  paths: string[],
  time: TimeLimit,
): Sources {
  const { index } = refreshed;
  const deleted = paths.filter((path) => !index.file(path) && !realPathWithin(root, path));
  const graph = deleted.length > 0
    ? new CodeGraph(root, index, deleted)
    : codeGraph({ root }, index);
  return { graph, words: new WordSearch(root, refreshed), time };
}
