/** The kinds of memory. The search index stores positions in this list, so only append. */
export const MEMORY_TYPES = [
  "decision",
  "pattern",
  "lesson",
  "task",
  "event",
  "invariant",
  "episode",
] as const;

/** One of {@linkcode MEMORY_TYPES}. */
export type MemoryType = typeof MEMORY_TYPES[number];

/** What was written here is trusted. An import is untrusted until someone puts it on trial. */
export type Trust = "trusted" | "trial" | "untrusted";

/** How a lesson has fared. */
export const SKILL_CLASSES = ["proven", "correctable", "anti-pattern", "noise"] as const;

/** One of {@linkcode SKILL_CLASSES}. */
export type SkillClass = typeof SKILL_CLASSES[number];

/** The most that one memory may hold, in characters or items. */
export const LIMITS = { content: 100_000, metadata: 10_000, name: 200, citations: 50 } as const;

/** The origin of what the hooks record of ordinary work. Such a record is expected to go stale. */
export const WORK_ORIGIN = "work";

/** A row of `memories`. Times are epoch milliseconds. */
export interface Memory {
  seq: number;
  /** Unique across projects and machines. */
  id: string;
  type: MemoryType;
  content: string;
  /** A JSON object, as text. */
  metadata: string | null;
  agent: string | null;
  author: string | null;
  /** "local", "run" or "work" for what was recorded unasked, or where it was imported from. */
  origin: string;
  trust: Trust;
  shared: 0 | 1;
  created_at: number;
  updated_at: number;
  /** Why it is no longer in use. */
  retired: string | null;
}

/** Whether a value names a kind of memory. */
export function isMemoryType(value: unknown): value is MemoryType {
  return MEMORY_TYPES.includes(value as MemoryType);
}
