import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { pathAndFolders } from "../../lib/files.ts";
import { type Citation, isDoubtful } from "./citations/citation.ts";
import { readCitedFile } from "./citations/cited_file.ts";
import { isUnreadable, Judge } from "./citations/judge.ts";
import { renamedCitations } from "./citations/renamed.ts";
import { definitionsOf } from "./citations/symbols.ts";
import { trackRecordOf } from "./learning/track_record.ts";
import type { Memory, MemoryType } from "./model.ts";
import { citationsOf, memoryAt } from "./records.ts";
import type { Recalled } from "./search/recall.ts";
import { BROAD_FOLDER, citedPathMatcher } from "./search/related.ts";

/** What binds comes before what advises, and that before what merely happened. */
const ORDER: MemoryType[] = [
  "invariant",
  "decision",
  "lesson",
  "pattern",
  "task",
  "event",
  "episode",
];
const MAX_EPISODES = 2;
const MAX_PLACES = 60;
/** Of each type, for each file. Each one costs a judgement of its citations. */
const MAX_CANDIDATES = 12;

/** Some code: a file, or lines or a definition in it. */
export interface Place {
  path: string;
  lines?: [start: number, end: number];
  symbol?: string;
}

/** Options of {@linkcode memoriesCovering}. */
export interface CoveringOptions {
  limit: number;
  /** The ids of memories to leave out. */
  known?: string[];
  /** Whether the places were edited a moment ago, so that even a stale record of work is news. */
  justEdited?: boolean;
}

/** The usable memories that cite some code, the most binding first. Places come in order of weight. */
export async function memoriesCovering(
  { root, store }: EngineContext,
  places: Place[],
  { limit, known = [], justEdited = false }: CoveringOptions,
): Promise<Recalled[]> {
  const judge = new Judge(root);
  const byPath = Map.groupBy(places.slice(0, MAX_PLACES), ({ path }) => path);
  const moved = await renamedCitations(store, judge, [...byPath.keys()].map(citedPathMatcher));
  const candidates = [...byPath.keys()].flatMap((path) =>
    [...citing(store, path), ...moved.filter((one) => one.path === path)]
      .flatMap(({ seq }) => memoryAt(store, seq) ?? []).map((memory) => ({ memory, path }))
  ).sort((a, b) => ORDER.indexOf(a.memory.type) - ORDER.indexOf(b.memory.type));

  const found: Recalled[] = [];
  const isDoubted = ({ stale, type }: Recalled) => stale && type !== "invariant";
  for (const { memory, path } of candidates) {
    const { id, type, content, seq } = memory;
    if (found.filter((one) => !isDoubted(one)).length === limit) break;
    if (known.includes(id) || found.some((one) => one.id === id)) continue;
    if (found.filter((one) => one.type === "episode").length === MAX_EPISODES) break;
    const { inBriefs, class: standing } = trackRecordOf(store, memory);
    const citations = citationsOf(store, seq);
    const holds = inBriefs ? await holdsAt(judge, citations, byPath.get(path)!) : undefined;
    // A rule outlives a change of its code, but what was once done to that code is then no help.
    if (holds === undefined || !holds && type === "episode" && !justEdited) continue;
    const { stale } = await judge.all(citations);
    found.push({ id, type, content, stale, ...standing === "anti-pattern" && { avoid: true } });
  }
  return found.sort((a, b) => Number(isDoubted(a)) - Number(isDoubted(b))).slice(0, limit);
}

function citing(store: Store, path: string): Pick<Memory, "seq">[] {
  const paths = pathAndFolders(path).filter((one) => one === path || !BROAD_FOLDER.test(one));
  return store.all(
    `SELECT seq FROM (
       SELECT seq, row_number() OVER (PARTITION BY type ORDER BY seq DESC) AS age FROM memories
       WHERE seq IN (SELECT memory FROM memory_citations WHERE path IN (SELECT value FROM json_each(?)))
         AND retired IS NULL AND trust != 'untrusted')
     WHERE age <= ? ORDER BY seq DESC`,
    ...[JSON.stringify(paths), MAX_CANDIDATES],
  );
}

/** Whether any citation of these places in one file still holds, or `undefined` if none is of them. */
async function holdsAt(judge: Judge, citations: Citation[], places: Place[]) {
  const { path } = places[0]!;
  let holds: boolean | undefined;
  for (const citation of citations) {
    const { state, now = citation } = await judge.verdict(citation);
    if (now.path !== path && !path.startsWith(`${now.path}/`)) continue;
    const cited: Place = {
      path,
      lines: now.kind === "lines" ? [now.start!, now.end!] : undefined,
      symbol: now.kind === "symbol" ? now.name : undefined,
    };
    if (await overlaps(judge.root, cited, places)) holds ||= !isDoubtful(state);
  }
  return holds;
}

async function overlaps(root: string, cited: Place, places: Place[]): Promise<boolean> {
  const isWhole = ({ lines, symbol }: Place) => !lines && !symbol;
  if (isWhole(cited) || places.some(isWhole)) return true;
  const [start, end] = await linesOf(root, cited);
  for (const place of places) {
    const [from, to] = await linesOf(root, place);
    if (from <= end && start <= to) return true;
  }
  return false;
}

/** A definition that cannot be found may be anywhere in its file. */
async function linesOf(root: string, { path, lines, symbol }: Place): Promise<[number, number]> {
  if (lines) return lines;
  try {
    const source = readCitedFile(root, path);
    const own = source && (await definitionsOf(source))?.get(symbol!)?.lines;
    if (own?.length) return [own[0]!.number, own.at(-1)!.number];
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  return [1, Infinity];
}
