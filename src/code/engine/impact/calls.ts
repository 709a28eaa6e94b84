import type { EngineContext } from "../../../core/engine/context.ts";
import { type IndexRequest, withIndex } from "../index/open.ts";
import { codeGraph } from "../graph/code_graph.ts";
import { type Impact, type ImpactQuestion, traceImpact } from "./impact.ts";
import { type MapData, mapData } from "../map/data.ts";
import { TimeLimit } from "../graph/time_limit.ts";

/** The rest of the time is kept for following what was indexed. */
const INDEXING_SHARE = 0.8;

/** What a change to some files or symbols can affect. */
export function impact(
  context: EngineContext,
  request: IndexRequest,
  question: ImpactQuestion,
): Promise<Impact> {
  const { timeLimitMs = Infinity } = request;
  const time = new TimeLimit(timeLimitMs);
  return withIndex(
    context,
    { ...request, timeLimitMs: timeLimitMs * INDEXING_SHARE },
    ({ index }) => traceImpact(context.root, index, question, time),
  );
}

/** The project's architecture, laid out for the map page. */
export function map(context: EngineContext, request: IndexRequest): Promise<MapData> {
  return withIndex(context, request, ({ index }) => mapData(codeGraph(context, index)));
}
