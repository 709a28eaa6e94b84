import { Refusal } from "../../../core/errors.ts";
import { count } from "../../../lib/text/phrases.ts";
import type { SectionSpan } from "../parsing/sections.ts";
import { excerptOf, showPath } from "./excerpt.ts";
import type { Page } from "./page.ts";
import type { Reader } from "./reader.ts";
import { listMentions, listRelations, signatureLine } from "./relations.ts";
import type { SourceFile } from "./source_file.ts";
import type { SymbolPosition, Target } from "./targets.ts";

/** The share of the budget that source may take when a query names what it wants. */
const SOURCE_SHARE = 0.8;
/** A definition that would get less is listed instead. */
const LEAST_TOKENS = 150;
/** Enough for a line that says how to read on. */
const POINTER_TOKENS = 40;
const SIGNATURE_TOKENS = 25;
const NAME_TOKENS = 10;
const LINES_AROUND = 15;

/** Shows a symbol's definitions, its callers and callees, and where it is documented. */
export async function expandSymbol(
  reader: Reader,
  page: Page,
  positions: SymbolPosition[],
): Promise<void> {
  const kept = page.left * (1 - SOURCE_SHARE);
  const unshown: SymbolPosition[] = [];
  let cut: { file: SourceFile; span: number } | undefined;
  for (const [at, { path, span }] of positions.entries()) {
    const room = (page.left - kept) * (at < positions.length - 1 ? 0.7 : 1);
    const file = (at === 0 || room >= LEAST_TOKENS) && await reader.file(path);
    if (!file) unshown.push({ path, span });
    if (!file || page.shows(path, file.spans[span]!.startLine)) continue;
    const { docLine, endLine } = file.spans[span]!;
    const passage = { span, startLine: docLine, endLine, hits: [] };
    let excerpt = excerptOf(file, passage, room);
    // The head of a long class says less than the list of its members.
    if (excerpt?.partial && membersOf(file, span).length > 1 && !cut) {
      cut = { file, span };
      const forMembers = membersOf(file, span).length * SIGNATURE_TOKENS;
      excerpt = excerptOf(file, passage, Math.max(room / 3, room - forMembers)) ?? excerpt;
    }
    page.show(excerpt);
  }
  if (cut) await listOutline(page, cut.file, cut.span, page.left * 0.65);
  await page.list("Also defined at", unshown, page.left * 0.4, (at) => signatureLine(reader, at));
  const { path, span } = positions[0]!;
  await listMentions(reader, page, reader.index.spans(path)[span]!.name, page.left * 0.2);
  await listRelations(reader, page, page.left);
}

/** Shows some lines of a file, or all of it, or else its head and outline, and its imports. */
export async function expandFile(
  reader: Reader,
  page: Page,
  { path, startLine, endLine }: Extract<Target, { kind: "file" }>,
): Promise<void> {
  const file = await reader.file(path);
  if (!file) throw new Refusal("conflict", `Cannot read "${path}": it is changing. Ask again`);
  if (startLine !== undefined) return await expandLines(reader, page, file, startLine, endLine);
  const whole = { startLine: 1, endLine: file.lines.length, hits: [] };
  const all = excerptOf(file, whole, page.left - POINTER_TOKENS);
  if (all && !file.lines.slice(all.endLine).some((line) => line.trim())) page.show(all);
  else {
    const beforeOutline = page.left * 0.8 - file.spans.length * SIGNATURE_TOKENS;
    const room = Math.max(page.left * 0.2, beforeOutline);
    page.show(file.spans.length > 1 ? excerptOf(file, whole, room) : all);
    pointOn(page, file, file.lines.length);
    await listOutline(page, file, undefined, page.left * 0.8);
  }
  if (reader.index.file(path)?.language) {
    const line = ({ path }: { path: string }) => ({ path, text: showPath(path) });
    await page.list("Imported by", reader.graph.importersOf(path), page.left * 0.6, line);
    await page.list("Imports", reader.graph.importsOf(path), page.left, line);
  } else await listRelations(reader, page, page.left);
}

async function expandLines(
  reader: Reader,
  page: Page,
  file: SourceFile,
  first: number,
  last: number | undefined,
): Promise<void> {
  if (first < 1 || first > file.lines.length || (last ?? first) < first) {
    throw new Refusal(
      "invalid",
      `Cannot show lines ${first}-${last ?? first} of "${file.path}": it has ${
        count(file.lines.length, "line")
      }`,
    );
  }
  if (last !== undefined) {
    const lines = { startLine: first, endLine: last, hits: [] };
    page.show(excerptOf(file, lines, page.left - Math.min(POINTER_TOKENS, page.left / 3)));
    return pointOn(page, file, Math.min(last, file.lines.length));
  }
  const at = file.spans.findLastIndex((span) => span.docLine <= first && first <= span.endLine);
  const around = file.spans[at];
  const passage = {
    span: around && at,
    startLine: around?.docLine ?? Math.max(1, first - LINES_AROUND),
    endLine: around?.endLine ?? first + LINES_AROUND,
    hits: [{ line: first, term: 0 }],
  };
  page.show(excerptOf(file, passage, page.left * SOURCE_SHARE, [1]));
  await listRelations(reader, page, page.left);
}

function pointOn(page: Page, file: SourceFile, last: number): void {
  const next = (page.excerpts.at(-1)?.endLine ?? 0) + 1;
  if (!file.lines.slice(next - 1, last).some((line) => line.trim())) return;
  page.note(`Cut here. For the rest, ask for ${showPath(file.path)}:${next}-${last}`);
}

function membersOf({ spans }: SourceFile, parent: number | undefined) {
  const inside = (at?: number): boolean =>
    at === parent || at !== undefined && inside(spans[at]!.parent);
  return spans.filter((span) => !span.visible && inside(span.parent));
}

/** Signatures if there is room for most, else names alone. */
async function listOutline(
  page: Page,
  file: SourceFile,
  parent: number | undefined,
  allowance: number,
): Promise<void> {
  const unshown = membersOf(file, parent).filter((span) => !page.shows(file.path, span.endLine));
  const brief = unshown.length * SIGNATURE_TOKENS > allowance;
  // When not even every name fits, the longest definitions are the ones to know of.
  const sizes = unshown.map(({ startLine, endLine }) => endLine - startLine).sort((a, b) => b - a);
  const least = sizes[Math.floor(allowance / NAME_TOKENS)] ?? -1;
  const isLong = ({ startLine, endLine }: SectionSpan) => endLine - startLine > least;
  const members = unshown.toSorted((a, b) => +isLong(b) - +isLong(a));
  await page.list(`Outline of ${showPath(file.path)}`, members, allowance, (span) => ({
    text: `${span.startLine}-${span.endLine} ${brief ? span.name : file.signature(span)}`,
  }));
}
