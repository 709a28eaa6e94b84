import { basename, resolve } from "node:path";
import { recordAudit } from "../../audit/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { statIfPresent } from "../../lib/files.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { OWNER_ONLY, replaceFile } from "../../lib/replace_file.ts";
import { readStdin } from "../../lib/terminal/input.ts";
import { decodeText } from "../../lib/text/decode.ts";
import type { Imported } from "../engine/transfer/import_records.ts";

const MAX_IMPORT_BYTES = 256 * 1024 * 1024;

/** How many records an import took in each way. */
export type ImportCounts = Record<Imported["action"], number>;

/** Writes every memory as JSON Lines to a file, or returns the lines if none is named. */
export async function exportMemories(
  project: Project,
  { file, force }: { file?: string; force: boolean },
): Promise<{ exported: number; file?: string; records?: object[] }> {
  const records = await project.engine.memory.exportRecords({ history: true });
  if (file === undefined || file === "-") return { exported: records.length, records };
  const path = exportPath(file, force);
  const lines = mapStrings(records, project.redact).map((record) => `${jsonLine(record)}\n`);
  replaceFile(path, lines.join(""), { mode: OWNER_ONLY });
  return { exported: records.length, file: path };
}

/** The absolute path of a file to export to. One that exists is refused, unless `force` is set. */
export function exportPath(file: string, force: boolean): string {
  const path = resolve(file);
  if (force || !statIfPresent(path)?.isFile) return path;
  throw new Refusal("conflict", `Cannot export to "${path}": it exists. Add --force to replace it`);
}

/** A record on one line, with the control codes that JSON allows but a terminal obeys escaped. */
export function jsonLine(record: object): string {
  return JSON.stringify(record).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Imports a file of JSON Lines, or standard input for "-". */
export async function importMemories(
  project: Project,
  { file, trust }: { file: string; trust: boolean },
): Promise<ImportCounts> {
  const origin = file === "-" ? "standard input" : basename(file);
  // Parsed here, so that a secret is redacted as it reads and not as JSON spells it.
  const rows = (await readImport(file)).split("\n").flatMap((text, at) => {
    if (text.trim() === "") return [];
    const what = `line ${at + 1} of "${origin}"`;
    try {
      return { what, value: JSON.parse(text) as unknown };
    } catch {
      throw new Refusal("invalid", `Cannot import ${what}: it is not JSON. Give one record a line`);
    }
  });
  const imported = await project.engine.transfer.importRecords(rows, { origin, trusted: trust });
  return await auditImport(project, origin, imported, trust);
}

/** Counts the results of an import, and puts them in the audit trail. */
export async function auditImport(
  project: Project,
  subject: string,
  results: Imported[],
  trusted = false,
): Promise<ImportCounts> {
  const counts = { added: 0, updated: 0, unchanged: 0, duplicate: 0 };
  for (const { action } of results) counts[action]++;
  if (results.length > 0) {
    await recordAudit(project, { action: "import", subject, data: { ...counts, trusted } });
  }
  return counts;
}

/** Reads a file to import, or standard input for "-". */
export async function readImport(file: string): Promise<string> {
  if (file === "-") return await readStdin(MAX_IMPORT_BYTES, "import");
  const info = statIfPresent(file);
  if (!info || info.isDirectory) {
    throw new Refusal("not-found", `Cannot import "${file}": there is no such file`);
  }
  if (info.size > MAX_IMPORT_BYTES) {
    throw new Refusal("limit", `Cannot import "${file}": it is over 256 MB. Split it by lines`);
  }
  return decodeText(await Deno.readFile(file), file);
}
