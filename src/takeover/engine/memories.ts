import type { EngineContext } from "../../core/engine/context.ts";
import { isRecord } from "../../lib/json.ts";
import { clip } from "../../lib/text/phrases.ts";
import {
  citeExistingPaths,
  findDuplicate,
  findMemory,
  insertMemory,
  isMemoryType,
  LIMITS,
  readMark,
  shortHash,
  writeMark,
} from "../../memory/engine/mod.ts";

/** One version of one state file of GraphyLoop 0.4. */
interface LegacyFile {
  path: string;
  /** Changes when the file does. */
  stamp: string;
}

/** Whether this version of a 0.4 state file was imported, an earlier one was, or none. */
export function legacyStatus(
  { store }: EngineContext,
  { path, stamp }: LegacyFile,
): "imported" | "changed" | "new" {
  const known = readMark(store, `0.4 file ${path}`);
  return known === undefined ? "new" : known === stamp ? "imported" : "changed";
}

/**
 * Imports the memories of a 0.4 state file and returns how many were new. Each is imported once,
 * whichever copy of the file holds it, so one that was forgotten stays forgotten.
 */
export function importLegacyMemories(
  { root, store }: EngineContext,
  file: LegacyFile,
  rows: unknown[],
  trusted: boolean,
): number {
  return store.write(() => {
    let added = 0;
    for (const row of rows.filter(isRecord)) {
      const { id, agentId, timestamp } = row;
      const content = clip(asText(row.content ?? "").trim(), LIMITS.content);
      // "evt-" rows are that version's log of its own doings.
      if (content === "" || String(id).startsWith("evt-")) continue;
      const mark = `0.4 memory ${shortHash(JSON.stringify([id, timestamp, id ? null : content]))}`;
      if (readMark(store, mark)) continue;
      writeMark(store, mark, "imported");

      const type = isMemoryType(row.type) ? row.type : "event";
      if (findDuplicate(store, type, content)) continue;
      const metadata = {
        ...isRecord(row.metadata) ? row.metadata : row.metadata ? { value: row.metadata } : {},
        ...row.type && row.type !== type ? { type: row.type } : {},
      } as Record<string, unknown>;
      const files = Array.isArray(metadata.files) ? metadata.files.map(String) : [];
      const keepsId = typeof id === "string" && /^mem-[\w-]{1,60}$/.test(id) &&
        !findMemory(store, id);
      const dated = Number.isSafeInteger(timestamp) && Number(timestamp) > 0;
      insertMemory(store, {
        id: keepsId ? id : undefined,
        type,
        content,
        metadata: Object.keys(metadata).length > 0 ? JSON.stringify(metadata) : null,
        agent: typeof agentId === "string" ? clip(agentId, LIMITS.name) : null,
        origin: "GraphyLoop 0.4",
        trust: trusted ? "trusted" : "untrusted",
        created_at: dated ? Math.min(Number(timestamp), Date.now()) : undefined,
      }, citeExistingPaths(root, files.slice(0, LIMITS.citations)));
      added++;
    }
    writeMark(store, `0.4 file ${file.path}`, file.stamp);
    return added;
  });
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
