import { splitFrontMatter } from "../../../lib/text/front_matter.ts";
import type { SymbolFact } from "../languages/file_facts.ts";

/** A definition in code, or a section of a document. */
export interface SectionSpan extends Omit<SymbolFact, "kind"> {
  kind: SymbolFact["kind"] | "section";
}

/** The last of them takes the rest of a document that has more. */
export const MOST_SECTIONS = 20_000;

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6}|={1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^([=\-~^*])\1{2,}\s*$/;

/**
 * The sections of Markdown, reStructuredText or AsciiDoc. Each ends at the next heading of any
 * level, and `parent` is the heading above it.
 */
export function sectionsOf(text: string): SectionSpan[] {
  const lines = text.trimEnd().split("\n");
  const sections: SectionSpan[] = [];
  const open: { level: number; at: number }[] = [];
  let fence: string | undefined;
  const frontMatter = text.slice(0, text.length - splitFrontMatter(text).body.length);
  for (
    let at = frontMatter ? frontMatter.trimEnd().split("\n").length : 0;
    at < lines.length && sections.length < MOST_SECTIONS;
    at++
  ) {
    const line = lines[at]!;
    const marker = FENCE.exec(line)?.[1];
    if (fence || marker) {
      fence = !fence ? marker : marker?.startsWith(fence) ? undefined : fence;
      continue;
    }
    const heading = headingOf(line, lines[at + 1] ?? "");
    if (!heading) continue;
    while (open.length > 0 && open.at(-1)!.level >= heading.level) open.pop();
    if (sections.length > 0) sections.at(-1)!.endLine = at;
    const place = { docLine: at + 1, startLine: at + 1, endLine: lines.length };
    sections.push({ name: heading.name, kind: "section", ...place, parent: open.at(-1)?.at });
    open.push({ level: heading.level, at: sections.length - 1 });
    if (heading.underlined) at++;
  }
  return sections;
}

function headingOf(line: string, next: string) {
  const [, marks, title] = HASH_HEADING.exec(line) ?? [];
  if (marks) return { level: marks.length, name: title!.slice(0, 200).replace(/[\s#]+$/, "") };
  const name = line.trim();
  const mark = UNDERLINE.exec(next)?.[1];
  if (!mark || !/^[\p{L}\p{N}`:]/u.test(line) || name.length > 200) return undefined;
  // Tildes under a line of another length open a Markdown code block.
  if (mark === "~" && next.trim().length < name.length) return undefined;
  return { level: 1 + "=-~^*".indexOf(mark), name, underlined: true };
}
