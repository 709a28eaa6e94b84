import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { clip } from "../../lib/text/phrases.ts";
import { citeExistingPaths } from "./citations/capture.ts";
import {
  type Citation,
  type CitationVerdict,
  keyOf,
  labelOf,
  uniqueCitations,
} from "./citations/citation.ts";
import { Judge } from "./citations/judge.ts";
import { statedFacts } from "./citations/stated_facts.ts";
import { LIMITS, type Memory } from "./model.ts";
import { citationsOf, memoryAt, updateMemory } from "./records.ts";
import { isSkill, saveUse, trackRecordOf, usesOf } from "./learning/track_record.ts";

const MENTIONED_PATH = /(?<![\w@./-])[\w@.-][\w@./-]{0,200}\.[a-z]\w{0,9}(?![\w/])/gi;

/** One thing that tidying did, or would do, to a memory. */
export interface TidyStep {
  action: "merged" | "relocated" | "backfilled" | "retired";
  id: string;
  content: string;
  detail: string;
}

interface Change {
  memory: Memory;
  action: TidyStep["action"];
  detail: string;
  citations?: Citation[];
  into?: Memory;
}

/** The keys of citations whose code is in other checkouts of the project. */
export interface Whereabouts {
  /** Another branch or worktree has their code in some form. */
  alive: string[];
  /** Those of them that are not this checkout's to judge: it neither has nor had their code. */
  elsewhere: string[];
}

/** Merges restatements, follows moved code, cites mentioned files and retires what is dead. */
export async function tidy(
  { root, store }: EngineContext,
  { dryRun, alive = [], elsewhere = [] }: { dryRun: boolean } & Partial<Whereabouts>,
): Promise<TidyStep[]> {
  const memories = store.all<Memory>(
    `SELECT * FROM memories WHERE retired IS NULL AND trust != 'untrusted' AND type != 'episode'
     ORDER BY shared DESC, trust = 'trial', seq`,
  );
  const judge = new Judge(root, { thorough: true });
  const [living, away] = [new Set(alive), new Set(elsewhere)];
  const verdictOn = async (citation: Citation): Promise<CitationVerdict> => {
    if (away.has(keyOf(citation))) return { state: "fresh" };
    const verdict = await judge.verdict(citation);
    return verdict.state === "missing" && living.has(keyOf(citation))
      ? { state: "stale" }
      : verdict;
  };
  const changes: Change[] = [];
  const merges: Change[] = [];
  for (const [keeper, ...others] of Map.groupBy(memories, wording).values()) {
    const change = await changeFor(store, root, keeper!, verdictOn);
    if (change) changes.push(change);
    if (change?.action === "retired") continue;
    for (const memory of others.filter(({ shared }) => !shared)) {
      merges.push({ memory, action: "merged", detail: `merged into ${keeper!.id}`, into: keeper });
    }
  }
  const all = [...changes, ...merges];
  const made = dryRun || all.length === 0
    ? all
    : store.write(() => all.filter((change) => apply(store, change)));
  return made.map(({ memory: { id, content }, action, detail }) => (
    { action, id, content: clip(content, 100), detail }
  ));
}

/** Only case, spacing and the last stop may differ: one word or sign can reverse a meaning. */
function wording({ type, content }: Memory): string {
  return `${type} ${content.toLowerCase().replace(/\s+/g, " ").replace(/[.!。]+$/, "")}`;
}

async function changeFor(
  store: Store,
  root: string,
  memory: Memory,
  verdictOn: Judge["verdict"],
): Promise<Change | undefined> {
  const cited = citationsOf(store, memory.seq);
  // A rule, or what the team relies on, is for a person to retire.
  const mayRetire = memory.type !== "invariant" && !memory.shared;
  if (cited.length === 0) {
    const mentioned = citeExistingPaths(root, memory.content.match(MENTIONED_PATH) ?? []);
    const citations = uniqueCitations([
      ...mentioned,
      ...statedFacts(root, memory.content).facts,
    ]);
    const detail = `cites ${citations.map(labelOf).join(", ")}`;
    if (citations.length > 0) return { memory, action: "backfilled", detail, citations };
    const isNoise = isSkill(memory) && trackRecordOf(store, memory).class === "noise";
    if (!isNoise || !mayRetire) return undefined;
    return { memory, action: "retired", detail: "it names nothing in particular" };
  }

  const verdicts = [];
  for (const citation of cited) verdicts.push({ citation, ...await verdictOn(citation) });
  const isWarning = trackRecordOf(store, memory).class === "anti-pattern";
  if (mayRetire && !isWarning && verdicts.every(({ state }) => state === "missing")) {
    return { memory, action: "retired", detail: "all the code it cites is gone" };
  }
  const moves = verdicts.filter(({ state }) => state === "relocated")
    .map(({ citation, now }) => `${labelOf(citation)} is now ${labelOf(now!)}`);
  if (moves.length === 0) return undefined;
  const citations = verdicts.map(({ citation, state, now }) =>
    state === "relocated" ? now! : citation
  );
  return { memory, action: "relocated", detail: moves.join(", "), citations };
}

function apply(store: Store, { memory, detail, citations, into }: Change): boolean {
  // Someone else changed it while files were being read.
  if (memoryAt(store, memory.seq)?.updated_at !== memory.updated_at) return false;
  if (into) {
    const keeper = memoryAt(store, into.seq);
    if (keeper?.retired !== null) return false;
    for (const use of usesOf(store, memory.seq)) saveUse(store, into.seq, use);
    const both = [into, memory].flatMap(({ seq }) => citationsOf(store, seq));
    const metadata = joinedMetadata(keeper, memory);
    updateMemory(store, into, { metadata }, uniqueCitations(both));
  }
  // Following a move confirms nothing, so the memory keeps its age.
  if (citations) updateMemory(store, memory, { updated_at: memory.updated_at }, citations);
  else updateMemory(store, memory, { retired: detail });
  return true;
}

/** Past the limit an export could not be imported, so the rest stays with the retired memory. */
function joinedMetadata({ metadata: kept }: Memory, { metadata: other }: Memory): string | null {
  if (kept === null || other === null) return kept ?? other;
  const joined = JSON.stringify({ ...JSON.parse(other), ...JSON.parse(kept) });
  return joined.length <= LIMITS.metadata ? joined : kept;
}
