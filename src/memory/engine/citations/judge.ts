import { Refusal } from "../../../core/errors.ts";
import { citeFile, citePath } from "./capture.ts";
import {
  type Citation,
  type CitationState,
  type CitationVerdict,
  isDoubtful,
  labelOf,
} from "./citation.ts";
import { Destinations } from "./destinations.ts";
import { type CitedFile, entryAt, readCitedFile } from "./cited_file.ts";
import { citeLines, findLines, hashLines } from "./spans.ts";
import { citeSymbol, definitionsLike, definitionsOf, hasCode, standsAsBefore } from "./symbols.ts";
import { holds } from "./fact_check.ts";

/** Shorter code turns up in other files by chance, so it needs more than a match to have moved. */
const DISTINCTIVE_LINES = 3;

/** A judged citation, as results show it. */
export interface Cited {
  cites: string;
  state: CitationState;
  now?: string;
}

const FRESH: CitationVerdict = { state: "fresh" };
const STALE: CitationVerdict = { state: "stale" };
const MISSING: CitationVerdict = { state: "missing" };

/** Compares citations with the worktree as it is during one call. */
export class Judge {
  readonly #destinations: Destinations;
  readonly #sources = new Map<string, CitedFile | undefined>();

  /** With `thorough`, code that left its file is looked for everywhere, however long that takes. */
  constructor(readonly root: string, { thorough = false } = {}) {
    this.#destinations = new Destinations(root, thorough, (path) => this.#read(path));
  }

  /** Judges each of a memory's citations. `stale` says that one of them casts doubt on it. */
  async all(citations: Citation[]): Promise<{ stale: boolean; files: Cited[] }> {
    const files: Cited[] = [];
    for (const citation of citations) {
      const { state, now } = await this.verdict(citation);
      files.push({ cites: labelOf(citation), state, now: now && labelOf(now) });
    }
    return { stale: files.some(({ state }) => isDoubtful(state)), files };
  }

  /** Judges one citation. */
  async verdict(citation: Citation): Promise<CitationVerdict> {
    try {
      return await this.#verdict(citation);
    } catch (error) {
      // One unreadable or unparsable file casts doubt on its memories, and must not hide the others.
      if (isUnreadable(error)) return STALE;
      throw error;
    }
  }

  async #verdict(citation: Citation): Promise<CitationVerdict> {
    const { kind, path, code, fileHash } = citation;
    if (kind === "path" && entryAt(this.root, path)) return FRESH;
    const source = this.#read(path);
    if (!code) {
      if (!source) return MISSING;
      return await holds(source, citation) ? FRESH : { state: "refuted" };
    }
    if (source && source.hash === fileHash) return FRESH;
    const settled = source && await inPlace(source, citation);
    if (settled) return settled;
    const found = await this.#destinations.find(citation, !source, async (other) => {
      const now = await movedInto(other, citation);
      if (now) return { state: "relocated", now };
      const resembles = code.size >= DISTINCTIVE_LINES && other.shareOf(code.marks) > 0.5;
      return resembles ? { state: "stale", now: citePath(other.path) } : undefined;
    });
    return found ?? (source && kind === "lines" ? STALE : MISSING);
  }

  #read(path: string): CitedFile | undefined {
    // A thorough search may pass through every file, and must not keep them all.
    if (this.#sources.size > 500) this.#sources.clear();
    return this.#sources.getOrInsertComputed(path, () => readCitedFile(this.root, path));
  }
}

/** Whether an error only means that one file cannot be read or parsed. */
export function isUnreadable(error: unknown): boolean {
  return error instanceof Refusal || /\(os error \d+\)/.test(String(error));
}

/** How well one version of its file bears a citation out: 2 wholly, 1 with changes, 0 not at all. */
export async function supportIn(
  source: CitedFile | undefined,
  citation: Citation,
): Promise<number> {
  if (!source) return 0;
  if (citation.kind === "path" || source.hash === citation.fileHash) return 2;
  if (!citation.code) return await holds(source, citation) ? 2 : 1;
  const verdict = await inPlace(source, citation);
  return !verdict ? 0 : isDoubtful(verdict.state) ? 1 : 2;
}

/** The verdict if the file itself tells it; `undefined` if the code seems to have left the file. */
async function inPlace(
  source: CitedFile,
  citation: Citation,
): Promise<CitationVerdict | undefined> {
  const code = citation.code!;
  if (citation.kind === "file") return hashLines(source.lines) === code.hash ? FRESH : STALE;
  if (citation.kind === "lines") {
    const span = findLines(source, citation, true);
    if (!span) return source.shareOf(code.marks) > 0.5 ? STALE : undefined;
    if (span.start === citation.start && span.end === citation.end) return FRESH;
    return { state: "relocated", now: citeLines(source, span.start, span.end) };
  }
  if (standsAsBefore(source, ownName(citation), code)) return FRESH;
  const definitions = await definitionsOf(source);
  const named = definitions?.get(citation.name!);
  if (named) return hasCode(named, code) ? FRESH : STALE;
  // With fewer look-alikes than before, those that remain were there all along.
  const alike = await definitionsLike(source, code);
  if (alike.length < Math.max(1, code.copies)) return undefined;
  const renamed = alike.find(({ name }) => name === ownName(citation)) ?? alike[0]!;
  return { state: "relocated", now: await citeSymbol(source, renamed) };
}

/** The same code in another file, cited there. */
async function movedInto(source: CitedFile, citation: Citation): Promise<Citation | undefined> {
  const code = citation.code!;
  const distinctive = code.size >= DISTINCTIVE_LINES;
  const { kind } = citation;
  if (kind === "symbol") {
    const name = ownName(citation);
    const likely = distinctive ? source.shareOf(code.marks) >= 0.5 : source.text.includes(name);
    const alike = likely ? await definitionsLike(source, code) : [];
    const moved = alike.find((one) => one.name === name) ?? (distinctive ? alike[0] : undefined);
    return moved && citeSymbol(source, moved);
  }
  if (source.shareOf(code.marks) < 1) return undefined;
  if (kind === "file" || kind === "path") {
    return hashLines(source.lines) === code.hash ? { ...citeFile(source), kind } : undefined;
  }
  const span = findLines(source, citation, distinctive);
  return span && citeLines(source, span.start, span.end);
}

function ownName({ name }: Citation): string {
  return name!.slice(name!.lastIndexOf(".") + 1);
}
