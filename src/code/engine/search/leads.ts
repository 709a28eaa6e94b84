// A report names what its writer called, and the fault often lies a step behind that.
import { add } from "../../../lib/tally.ts";
import type { CodeGraph } from "../graph/code_graph.ts";
import type { CodeIndex } from "../index/code_index.ts";
import type { Passage } from "./passages.ts";

const PASSAGES_FOLLOWED = 3;

/** A matching file to look further from. The best has a `strength` of 1. */
export interface Start {
  path: string;
  strength: number;
}

/** The files that the best passages of some files call, or whose classes they extend. */
export function calledFrom(
  index: CodeIndex,
  graph: CodeGraph,
  starts: (Start & { passages: Passage[] })[],
): Map<string, number> {
  const leads = new Map<string, number>();
  for (const { path, strength, passages } of starts) {
    const own = new Map<string, number>();
    for (const { span, score } of passages.slice(0, PASSAGES_FOLLOWED)) {
      const holder = index.spans(path)[span ?? -1]?.parent;
      const edges = [span, ...holder === undefined ? [] : [holder]]
        .flatMap((symbol) => graph.calleesOf(path, symbol));
      for (const edge of edges.filter((edge) => edge.path !== path)) {
        own.getOrInsert(edge.path, score / passages[0]!.score || 0);
      }
    }
    for (const [to, share] of own) add(leads, to, strength * share / Math.sqrt(own.size));
  }
  return leads;
}

/** The files that some tests import. */
export function testedBy(graph: CodeGraph, tests: Start[]): Map<string, number> {
  const leads = new Map<string, number>();
  for (const { path, strength } of tests) {
    for (const edge of graph.importsOf(path)) add(leads, edge.path, strength);
  }
  return leads;
}
