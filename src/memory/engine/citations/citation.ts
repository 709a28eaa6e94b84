import { LIMITS } from "../model.ts";
import { shortHash } from "../short_hash.ts";

/** Enough about some lines of code to find them again, and none of their text. */
export interface Fingerprint {
  /** A hash of the lines, blind to line endings, blank lines and a shared indent. */
  hash: string;
  /** How many lines are not blank. */
  size: number;
  /** Hashes of the longest lines, longest first. */
  marks: number[];
  /** Where the longest line is among those that are not blank. */
  anchor: number;
  /** How often the file held exactly this code. */
  copies: number;
  /** A hash of the `radius` lines before and after, which tells copies apart. */
  around: number;
  radius: number;
}

/** What a memory says it is about. */
export interface Citation {
  /**
   * `file`, `lines` and `symbol` pin code. `path` only says that something is there. `import` and
   * `package` are facts about the file, which are worked out afresh whenever they are read.
   */
  kind: "file" | "lines" | "symbol" | "path" | "import" | "package";
  path: string;
  /** The symbol, or what is imported or depended on. */
  name?: string;
  start?: number;
  end?: number;
  code?: Fingerprint;
  /** A hash of the whole file, which settles most judgements without a search or a parser. */
  fileHash?: string;
  /** When it was made, in epoch milliseconds. */
  at: number;
}

/** A citation as people write it: `path`, `path:10-20` or `path#symbol`. */
export function labelOf({ kind, path, name, start, end }: Omit<Citation, "at">): string {
  if (kind === "lines") return start === end ? `${path}:${start}` : `${path}:${start}-${end}`;
  if (kind === "symbol") return `${path}#${name}`;
  if (kind === "import") return `${path} imports ${name}`;
  return kind === "package" ? `${path} depends on ${name}` : path;
}

/** Tells a citation from those of other code, or of the same code at another time. */
export function keyOf(citation: Citation): string {
  return shortHash(`${labelOf(citation)} ${citation.code?.hash}`);
}

/** How a citation compares with the worktree. Only a fact about a file can be `refuted`. */
export type CitationState = "fresh" | "relocated" | "stale" | "missing" | "refuted";

/** What became of cited code. */
export interface CitationVerdict {
  state: CitationState;
  /** Where relocated code is now, or the file that holds most of code that moved and changed. */
  now?: Citation;
}

/** Whether a state means that the memory may no longer be true. */
export function isDoubtful(state: CitationState): boolean {
  return state !== "fresh" && state !== "relocated";
}

/** The first citation of each thing cited, up to the most that a memory may have. */
export function uniqueCitations(citations: Citation[]): Citation[] {
  const byLabel = Map.groupBy(citations, labelOf);
  return [...byLabel.values()].map(([first]) => first!).slice(0, LIMITS.citations);
}
