import type { EngineContext } from "../../../core/engine/context.ts";
import { type IndexRequest, type Refreshed, withIndex } from "../index/open.ts";
import { codeGraph } from "../graph/code_graph.ts";
import { type Impact, type ImpactQuestion, traceImpact } from "./impact.ts";
import { type MapData, mapData } from "../map/data.ts";
import { TimeLimit } from "../graph/time_limit.ts";
import { notesOnImpact } from "../notes/notes.ts";

/** The rest of the time is kept for following what was indexed. */
const INDEXING_SHARE = 0.8;

/** What a change to some files or symbols can affect. */
export async function impact(
  context: EngineContext,
  request: IndexRequest,
  question: ImpactQuestion,
): Promise<Impact> {
  const answer = await inTime(
    context,
    request,
    (index, time) => traceImpact(context.root, index, question, time),
  );
  const memories = await notesOnImpact(context, answer);
  return memories.length > 0 ? { ...answer, memories } : answer;
}

/** The project's architecture, laid out for the map page. */
export function map(context: EngineContext, request: IndexRequest): Promise<MapData> {
  return withIndex(context, request, ({ index }) => mapData(codeGraph(context, index)));
}

function inTime<Answer>(
  context: EngineContext,
  request: IndexRequest,
  trace: (refreshed: Refreshed, time: TimeLimit) => Promise<Answer>,
): Promise<Answer> {
  const { timeLimitMs = Infinity } = request;
  const time = new TimeLimit(timeLimitMs);
  const indexing = { ...request, timeLimitMs: timeLimitMs * INDEXING_SHARE };
  return withIndex(context, indexing, (refreshed) => trace(refreshed, time));
}
