import type { CodeGraph } from "../../graph/code_graph.ts";
import type { Subject } from "../targets.ts";
import { type Reach, type Reached, spread } from "./spread.ts";

/** All that the subjects call or import, directly or not, as far as `most` of them lead. */
export function calleesOf(
  graph: CodeGraph,
  subjects: Subject[],
  reach: Reach,
  most: number,
): Reached[] {
  let allowance = most + subjects.length;
  const defined = subjects.filter(({ name, isIndirect }) => name === undefined && !isIndirect);
  return spread(defined, reach, ({ path, symbol: index, depth, guessed }) => {
    // What a guess calls in turn is mostly noise.
    if (guessed || allowance-- <= 0) return [];
    if (index === undefined) {
      return graph.importsOf(path).map((edge) => ({
        path: edge.path,
        reason: `${edge.uses ? "used" : "imported"} by ${path} (line ${edge.line})`,
        guessed: !edge.resolved,
        last: edge.deferred,
      }));
    }
    const caller = graph.definitions.fullName({ path, index });
    const members = depth > 0 ? [] : graph.definitions.membersOf(path, index);
    return [
      ...members.map(({ index: symbol }) => ({
        path,
        symbol,
        reason: "",
        guessed: false,
        free: true,
      })),
      ...graph.calleesOf(path, index).map(({ path, symbol, kind, resolved }) => ({
        path,
        symbol,
        reason: `${kind === "call" ? "called" : "extended"} by ${caller}`,
        guessed: !resolved,
      })),
    ];
  }).filter(({ depth }) => depth > 0);
}
