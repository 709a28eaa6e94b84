import type { EngineContext } from "../../../core/engine/context.ts";
import { type CodeGraph, codeGraph } from "../graph/code_graph.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { SourceFile } from "./source_file.ts";

/** What one answer is written from. */
export class Reader {
  readonly #files = new Map<string, Promise<SourceFile | undefined>>();

  constructor(readonly context: EngineContext, readonly index: CodeIndex) {}

  /** How the files and symbols depend on each other. */
  get graph(): CodeGraph {
    return codeGraph(this.context, this.index);
  }

  /** A file's text, read once for the whole answer. */
  file(path: string): Promise<SourceFile | undefined> {
    const { context, index } = this;
    return this.#files.getOrInsertComputed(path, () => SourceFile.read(context, index, path));
  }
}
