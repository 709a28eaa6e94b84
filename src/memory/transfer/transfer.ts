import { basename, resolve } from "node:path";
import { recordAudit } from "../../audit/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { statIfPresent } from "../../lib/files.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { readStdin } from "../../lib/terminal/input.ts";
import { decodeText } from "../../lib/text/decode.ts";
import type { Imported } from "../engine/transfer/import_records.ts";
import { batchesOf, takingTurns } from "./batches.ts";
import { writeExport } from "./export_file.ts";

const MAX_IMPORT_BYTES = 256 * 1024 * 1024;

/** How many records an import took in each way. */
export type ImportCounts = Record<Imported["action"], number>;

/** Writes every memory as JSON Lines to a file. If none is named, `pages` gives what to print. */
export async function exportMemories(
  project: Project,
  { file, force }: { file?: string; force: boolean },
): Promise<{ exported?: number; file?: string; pages?(json: boolean): AsyncIterable<string> }> {
  let exported = 0;
  async function* pages(json: boolean) {
    let page = await project.engine.memory.exportPage();
    if (json) yield '{"ok":true,"records":[';
    for (; page.records.length > 0; page = await project.engine.memory.exportPage(page.next)) {
      const lines = mapStrings(page.records, project.redact).map(jsonLine);
      yield json ? `${exported > 0 ? "," : ""}${lines.join(",")}` : `${lines.join("\n")}\n`;
      exported += lines.length;
    }
    if (json) yield `],"exported":${exported}}\n`;
  }
  if (file === undefined || file === "-") return { pages };
  await writeExport(project, { file, force }, pages(false));
  return { exported, file: resolve(file) };
}

/** A record on one line, with the control codes that JSON allows but a terminal obeys escaped. */
export function jsonLine(record: object): string {
  return JSON.stringify(record).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * Imports a file of JSON Lines, or standard input for "-". Every line is checked before any is
 * stored. Storing is in batches, and repeating an import that was cut short completes it.
 */
export async function importMemories(
  project: Project,
  { file, trust }: { file: string; trust: boolean },
): Promise<ImportCounts> {
  const { transfer } = project.engine;
  const origin = file === "-" ? "standard input" : basename(file);
  const lines = (await readImport(file)).split("\n");
  // Parsed here, so that a secret is redacted as it reads and not as JSON spells it.
  const parse = ({ number, text }: { number: number; text: string }) => {
    const what = `line ${number} of "${origin}"`;
    try {
      return { what, value: JSON.parse(text) as unknown };
    } catch {
      throw new Refusal("invalid", `Cannot import ${what}: it is not JSON. Give one record a line`);
    }
  };
  for (const batch of batchesOf(lines)) await transfer.checkRecords(batch.map(parse));
  const imported: Imported[] = [];
  for await (const batch of takingTurns(batchesOf(lines))) {
    imported.push(...await transfer.importRecords(batch.map(parse), { origin, trusted: trust }));
  }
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
