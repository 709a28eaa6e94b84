import { type CodeGraph, codeGraph, type CodeIndex, purposeOf } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { detectStack, type Stack } from "../../../core/project/stack.ts";
import { History } from "./owning/history.ts";
import { type Layer, layerOf, packageOf } from "./owning/layers.ts";
import { outputTest } from "./owning/output.ts";

/** All that the planner knows of a project, whatever the goal. */
export interface Survey {
  root: string;
  index: CodeIndex;
  graph: CodeGraph;
  history: History;
  stack: Stack;
  /** The files that make up the product, which tests, examples and documents do not. */
  code: Map<string, Layer>;
  tests: string[];
  /** Whether no task should edit a file. It may read the file, so ask of few. */
  isOutput(path: string): boolean;
}

/** Surveys a project. `log` is what `recentHistory` gives. */
export function surveyOf(context: EngineContext, index: CodeIndex, log: string): Survey {
  const { root } = context;
  const stack = detectStack(root);
  const code = new Map<string, Layer>();
  const tests: string[] = [];
  for (const file of index.files) {
    const purpose = purposeOf(file);
    const layer = layerOf(file.path, purpose, packageOf(file.path, stack)?.framework);
    if (layer) code.set(file.path, layer);
    if (purpose === "test") tests.push(file.path);
  }
  const isOutput = outputTest(root, (path) => index.records.has(path));
  const [graph, history] = [codeGraph(context, index), new History(log)];
  return { root, index, graph, history, stack, code, tests, isOutput };
}
