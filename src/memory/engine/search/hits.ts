import type { Store } from "../../../core/engine/store.ts";
import type { Cited, Judge } from "../citations/judge.ts";
import type { Memory, MemoryType } from "../model.ts";
import { isSkill, trackRecordOf } from "../learning/track_record.ts";
import { citationsOf } from "../records.ts";

const UNITS = [["y", 525_600], ["d", 1440], ["h", 60], ["m", 1]] as const;

/** A memory as search and list show it. What does not apply is left out. */
export interface Hit {
  id: string;
  type: MemoryType;
  content: string;
  /** Since it was last stored or confirmed: "5m", "3h", "12d", "2y". */
  age: string;
  /** Whether code that it cites has changed or gone. */
  stale: boolean;
  score?: number;
  timestamp: number;
  agentId?: string;
  metadata?: Record<string, unknown>;
  files?: Cited[];
  /** Where it came from, if it was imported and nobody here has vouched for it. */
  untrusted?: string;
  /** Set on advice that tasks have kept failing with. */
  avoid?: true;
  shared?: true;
  retired?: string;
}

/** Shows a memory, with its citations judged now. */
export async function toHit(store: Store, judge: Judge, memory: Memory): Promise<Hit> {
  const { id, type, content, metadata } = memory;
  const avoid = isSkill(memory) && trackRecordOf(store, memory).class === "anti-pattern";
  const { stale, files } = await judge.all(citationsOf(store, memory.seq));
  return {
    id,
    type,
    content,
    age: ageOf(memory.updated_at),
    stale,
    timestamp: memory.created_at,
    agentId: memory.agent ?? undefined,
    metadata: metadata === null ? undefined : JSON.parse(metadata),
    files: files.length > 0 ? files : undefined,
    untrusted: memory.trust === "untrusted" ? `imported from ${memory.origin}` : undefined,
    avoid: avoid || undefined,
    shared: memory.shared === 1 || undefined,
    retired: memory.retired ?? undefined,
  };
}

function ageOf(time: number): string {
  const minutes = Math.max(0, Date.now() - time) / 60_000;
  const [unit, size] = UNITS.find(([, size]) => minutes >= size) ?? UNITS[3];
  return `${Math.floor(minutes / size)}${unit}`;
}
