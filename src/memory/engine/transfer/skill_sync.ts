import type { EngineContext } from "../../../core/engine/context.ts";
import { shortHash } from "../short_hash.ts";
import { readMark, writeMark } from "../marks.ts";
import { type Imported, importRecord } from "./import_records.ts";
import { parseRecord } from "./parse_record.ts";
import { type ExportedRecord, type PortableRecord, toRecord } from "./portable.ts";
import { findMemory } from "../records.ts";
import { skillMemories } from "../learning/skills.ts";
import type { SkillClass } from "../model.ts";
import { trackRecordOf } from "../learning/track_record.ts";

// A SKILL.md and its memory merge three ways. The base is the version that this project last wrote
// or read, so an edit on either side is told from no edit without trusting anyone's clock.

/** A SKILL.md, read as a record. */
export interface SkillFile {
  path: string;
  record: Record<string, unknown>;
}

/** A skill to write: over the file at `path`, or to a new one. */
export interface SkillToWrite {
  record: ExportedRecord;
  class: SkillClass;
  path?: string;
}

/** What an export should write, given the files already there. `edited` ones must be left alone. */
export function planSkillExport(
  { store }: EngineContext,
  files: SkillFile[],
  { provenOnly }: { provenOnly: boolean },
): { write: SkillToWrite[]; unchanged: number; edited: string[] } {
  const present = new Map(parseFiles(files).map((file) => [file.record.id, file]));
  const inAFile = new Set(present.values().map(({ record }) => versionOf(record)));
  const plan = { write: [] as SkillToWrite[], unchanged: 0, edited: [] as string[] };
  store.read(() => {
    for (const memory of skillMemories(store)) {
      const record = toRecord(store, memory);
      const trackRecord = trackRecordOf(store, memory);
      const file = present.get(memory.id);
      if (inAFile.has(versionOf(record))) plan.unchanged++;
      else if (file && versionOf(file.record) !== readMark(store, baseKey(memory.id))) {
        plan.edited.push(file.path);
      } else if (
        file || (trackRecord.inBriefs && (!provenOnly || trackRecord.class === "proven"))
      ) {
        plan.write.push({ record, class: trackRecord.class, path: file?.path });
      }
    }
  });
  return plan;
}

/** Notes that these versions are now in their files. */
export function noteSkillsWritten({ store }: EngineContext, records: ExportedRecord[]): void {
  store.write(() => {
    for (const record of records) writeMark(store, baseKey(record.id), versionOf(record));
  });
}

/** Imports the files that changed since this project last wrote or read them, as untrusted. */
export function importSkills(context: EngineContext, files: SkillFile[]): Imported[] {
  const { store } = context;
  const parsed = parseFiles(files);
  return store.write(() =>
    parsed.map(({ path, record }): Imported => {
      const { id } = record;
      const version = versionOf(record);
      if (readMark(store, baseKey(id)) === version) return { id, action: "unchanged" };
      writeMark(store, baseKey(id), version);
      const local = findMemory(store, id);
      if (local && versionOf(toRecord(store, local)) === version) {
        return { id, action: "unchanged" };
      }
      if (!local && record.retired) return { id, action: "unchanged" };
      const updatedAt = local ? Math.max(Date.now(), local.updated_at + 1) : record.updatedAt;
      const kept = local && toRecord(store, local);
      return importRecord(context, { ...kept, retired: null, ...record, updatedAt }, {
        origin: path,
      });
    })
  );
}

function parseFiles(files: SkillFile[]): { path: string; record: ExportedRecord }[] {
  return files.map(({ path, record }) => ({
    path,
    record: parseRecord(record, `"${path}"`) as ExportedRecord,
  }));
}

function versionOf({ type, content, retired }: PortableRecord): string {
  return shortHash(JSON.stringify([type, content.replaceAll("\r\n", "\n"), Boolean(retired)]));
}

function baseKey(id: string): string {
  return `skill file ${id}`;
}
