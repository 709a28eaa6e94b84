import { type Entry, readJournal, type Worktree } from "./entries.ts";

/** A person may well save a file while a command takes longer than this. */
const BRIEF_COMMAND_MS = 10_000;

/** What changed a file: a conversation's call, perhaps such a call, or none. */
export interface Cause {
  /** The conversation, if a call of its was under way. */
  by?: string;
  isSure: boolean;
}

/** A version of a file, as it was first seen. */
export interface Sighting extends Cause {
  at: number;
  key: string;
  mark: string;
}

interface Call {
  opened: Entry;
  /** Absent if it was refused, interrupted or left running. */
  closed?: Entry;
}

/**
 * Tells what caused each version in a journal. A call's files are looked at as it opens and as it
 * closes, so whichever calls are open when a version is first seen were open when it was written.
 * `causeNow` answers for a version that no hook has seen yet.
 */
export function replay(entries: Entry[]) {
  const calls = pairCalls(entries);
  const open = new Set<Call>();
  const causeNow = (key: string): Cause => {
    const possible = [...open].filter(({ opened }) =>
      opened.anywhere || opened.named?.includes(key)
    );
    const sure = possible.find((call) => wrote(call, key));
    return { by: (sure ?? possible[0])?.opened.by, isSure: !!sure || possible.length === 0 };
  };
  const sightings: Sighting[] = [];
  for (const entry of entries) {
    const { at, by, kind, seen = {} } = entry;
    const call = calls.get(entry);
    // Without a look beforehand, what it finds may have been there already.
    const isUnpaired = kind === "closes" && !call;
    for (const [key, mark] of Object.entries(seen)) {
      sightings.push({ at, key, mark, ...isUnpaired ? { by, isSure: false } : causeNow(key) });
    }
    const isOver = ({ opened, closed }: Call) =>
      closed ? closed === entry : kind === "rests" && opened.by === by;
    for (const other of open) if (isOver(other)) open.delete(other);
    if (call && kind === "opens") open.add(call);
  }
  return { sightings, causeNow };
}

/** The versions that a worktree's files have taken since a moment, in order. */
export function writesSince(worktree: Worktree, since: number): Sighting[] {
  const marks = new Map<string, string>();
  return replay(readJournal(worktree, since)).sightings.filter(({ key, mark, at }) => {
    const isNew = marks.get(key) !== mark;
    marks.set(key, mark);
    return isNew && at >= since;
  });
}

function pairCalls(entries: Entry[]): Map<Entry, Call> {
  const calls = new Map<Entry, Call>();
  const waiting = new Map<string, Call>();
  for (const entry of entries) {
    const id = `${entry.by} ${entry.of}`;
    if (entry.kind === "opens") waiting.set(id, { opened: entry });
    const call = waiting.get(id);
    if (!call) continue;
    calls.set(entry, call);
    if (entry.kind !== "closes") continue;
    call.closed = entry;
    waiting.delete(id);
  }
  return calls;
}

function wrote({ opened, closed }: Call, key: string): boolean {
  if (!closed || opened.isBlind) return false;
  return closed.named?.includes(key) ||
    opened.anywhere === "surely" && closed.at - opened.at <= BRIEF_COMMAND_MS;
}
