import type { CodeGraph } from "../../graph/code_graph.ts";
import type { TimeLimit } from "../../graph/time_limit.ts";
import type { WordSearch } from "../text/word_search.ts";

/** What one question is answered from. */
export interface Sources {
  graph: CodeGraph;
  words: WordSearch;
  time: TimeLimit;
}

/** A line that depends on something, or may. */
export interface Use {
  path: string;
  line: number;
  /** The position of the symbol around it. There is none at the top level of a file. */
  symbol?: number;
  /** `text` is a string or a line that is not parsed. `import` includes re-exports. */
  kind: "call" | "inherit" | "use" | "type" | "import" | "text";
  /** Whether the language's rules lead from it to the thing. */
  resolved: boolean;
  /** Whether it does not hold the thing's name. */
  isUnspelled?: true;
}

/** How many lines hold a name without being listed as its uses. */
export interface Unlisted {
  /** In comments and prose. */
  mentions: number;
  /** Those that mean something else. */
  namesakes: number;
  /** In bundles and minified files. */
  generated: number;
}

/** Every line that holds a name, apart from the definition. */
export interface Account extends Unlisted {
  uses: Use[];
}

/** An account of nothing. */
export function emptyAccount(): Account {
  return { uses: [], mentions: 0, namesakes: 0, generated: 0 };
}

/** A line that may use something without holding its name. */
export function unspelledUse(graph: CodeGraph, path: string, line: number): Use {
  const symbol = symbolAround(graph, path, line);
  return { path, line, symbol, kind: "use", resolved: false, isUnspelled: true };
}

/** The position of the innermost symbol around a line. */
export function symbolAround({ definitions }: CodeGraph, path: string, line: number) {
  return definitions.of(path)
    .findLast(({ symbol }) => symbol.docLine <= line && line <= symbol.endLine)?.index;
}
