import type { EngineContext } from "../../../core/engine/context.ts";
import { type IndexRequest, withIndex } from "../index/open.ts";
import { codeGraph } from "../graph/code_graph.ts";
import { type Impact, type ImpactQuestion, traceImpact } from "./impact.ts";
import { type MapData, mapData } from "../map/data.ts";

/** What a change to some files or symbols can affect. */
export function impact(
  context: EngineContext,
  request: IndexRequest,
  question: ImpactQuestion,
): Promise<Impact> {
  return withIndex(context, request, ({ index }) => traceImpact(context.root, index, question));
}

/** The project's architecture, laid out for the map page. */
export function map(context: EngineContext, request: IndexRequest): Promise<MapData> {
  return withIndex(context, request, ({ index }) => mapData(codeGraph(context, index)));
}
