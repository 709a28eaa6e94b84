import { posix } from "node:path";
import { languageOf, skipByName, walk } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { projectPath } from "../../../lib/files.ts";
import { type CheckReport, type Finding, reportOf } from "./check.ts";
import { labelOf } from "./citation.ts";
import { CitedFile, entryAt, readCitedFile } from "./cited_file.ts";
import { Judge } from "./judge.ts";
import { citeLines } from "./spans.ts";

const REFERENCE =
  /(?<![^\s(`"'*|<[])((?:[\w@.+-]|\[[\w.]+\]|\/){1,300})(?::(\d{1,7})(?:[-–](\d{1,7}))?|#L(\d{1,7})(?:-L?(\d{1,7}))?)(?![\w/]|\.\d)/g;
const FENCE = /^\s*(?:>\s*)*(`{3,}|~{3,})/;
/** A history describes code as it once was. */
const HISTORY = /(?:^|\/)(?:change(?:log|s)|history|news|release[-_]?notes)\b[^/]*$/i;
const IGNORE_MARK = "graphyloop-ignore";

/** A `path:line` in a Markdown file. */
export interface DocumentCitation {
  document: string;
  line: number;
  /** What the path may mean, from the project's root: the likelier reading first. */
  paths: string[];
  start: number;
  end: number;
}

/** A cited file as it was when the citation was committed. */
export interface Baseline {
  path: string;
  bytes: Uint8Array;
}

/** The `path:line` citations in the project's Markdown, outside code blocks. */
export function findDocumentCitations({ root }: EngineContext): DocumentCitation[] {
  const documents = walk(root).filter((path) => /\.(mdx?|markdown)$/i.test(path));
  return documents.filter((path) => !HISTORY.test(path)).sort().flatMap((document) => {
    let fence: string | undefined;
    return (readCitedFile(root, document)?.text.split("\n") ?? []).flatMap((text, at) => {
      const marker = FENCE.exec(text)?.[1];
      if (marker && (fence === undefined || marker.startsWith(fence))) {
        fence = fence === undefined ? marker : undefined;
      }
      if (fence !== undefined || text.includes(IGNORE_MARK)) return [];
      return citationsIn(root, document, text).map((found) => ({ ...found, line: at + 1 }));
    });
  });
}

/**
 * Judges documents' citations against the code that they pointed at when they were committed. One
 * without a baseline can only be checked for pointing at lines that exist.
 */
export async function checkDocuments(
  { root }: EngineContext,
  citations: (DocumentCitation & { baseline?: number; isHidden?: boolean })[],
  baselines: Baseline[],
): Promise<CheckReport> {
  const judge = new Judge(root, { thorough: true });
  const sources = baselines.map(({ path, bytes }) => new CitedFile(path, bytes));
  const judged: Finding[] = [];
  for (const { document, line, paths, start, end, baseline, isHidden } of citations) {
    const then = baseline === undefined ? undefined : sources[baseline];
    const path = then?.path ?? paths.find((one) => entryAt(root, one)) ?? paths[0]!;
    const found = {
      source: `${document}:${line}`,
      cites: labelOf({ kind: "lines", path, start, end }),
    };
    if (isHidden) {
      judged.push({ ...found, state: "elsewhere" });
      continue;
    }
    const cited = then && end <= then.lineCount ? citeLines(then, start, end) : undefined;
    if (cited) {
      const { state, now } = await judge.verdict({ ...cited, at: 0 });
      judged.push({ ...found, state, now: now && labelOf(now) });
      continue;
    }
    const source = readCitedFile(root, path);
    // Without a folder, a name that is neither here nor in history may be a host and a port.
    if (!source && !then && !(path.includes("/") && languageOf(path))) continue;
    const exists = source && end <= source.lineCount;
    judged.push({ ...found, state: exists ? "fresh" : source ? "stale" : "missing" });
  }
  return reportOf(judged);
}

function citationsIn(root: string, document: string, text: string) {
  const found = new Map<string, Omit<DocumentCitation, "line">>();
  for (const match of text.matchAll(REFERENCE)) {
    const { 1: written, 2: from, 3: to, 4: anchorFrom, 5: anchorTo, index } = match;
    const start = Number(from ?? anchorFrom);
    const end = Number(to ?? anchorTo ?? start);
    if (!/[a-z]/i.test(written!) || !/[./]|file$/.test(written!) || start < 1 || end < start) {
      continue;
    }
    const beside = posix.join(posix.dirname(document), written!);
    const isLink = text.slice(0, index).endsWith("](");
    const fromRoot = isLink ? written!.replace(/^\//, "") : written!;
    const readings = written!.startsWith("/")
      ? [fromRoot]
      : isLink
      ? [beside, fromRoot]
      : [fromRoot, beside];
    const paths = [...new Set(readings.flatMap((path) => projectPath(root, path) || []))]
      .filter((path) => skipByName(path) !== "secret");
    // A link often repeats its target as its text.
    const key = `${posix.basename(written!)}:${start}-${end}`;
    if (paths.length > 0) found.set(key, { document, paths, start, end });
  }
  return [...found.values()];
}
