import type { Passage } from "../search/passages.ts";
import type { Candidate } from "../search/rank.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import type { Reader } from "./reader.ts";
import type { SourceFile } from "./source_file.ts";

/** One more file is shown for each of so many tokens. */
const TOKENS_PER_FILE = 280;
/** Even the last file gets enough for a dozen lines. */
const LEAST_TOKENS = 170;
/** Files and passages that score below this share of the best are named, not shown. */
const FILE_CUTOFF = 0.5;
const PASSAGE_CUTOFF = 0.5;
/** A change seldom touches one file only, so the first few need less to be shown. */
const RUNNERS_UP = 3;
/** A passage that fits only in part has to be this good. */
const PART_CUTOFF = 0.7;
/** After this many passages that did not fit, the rest are not tried. */
const MAX_MISFITS = 4;
const LONG_DOC_LINES = 8;
/** The higher, the more of the budget goes to a clear winner. */
const FOCUS = 5;

/** Shares a budget among the best files, and picks the passages of each. */
export async function bestSource(
  reader: Reader,
  candidates: Candidate[],
  worth: number[],
  budget: number,
): Promise<Excerpt[]> {
  const top = candidates[0]?.score ?? 0;
  // Copies of a file are named, not shown again.
  const contents = new Set<number>();
  const chosen = candidates
    .filter(({ score }, at) => score >= top * FILE_CUTOFF * (at < RUNNERS_UP ? 0.6 : 1))
    .filter(({ file }) => contents.size < contents.add(file.content).size)
    .slice(0, Math.max(1, Math.floor(budget / TOKENS_PER_FILE)));
  const files = await Promise.all(chosen.map(({ file }) => reader.file(file.path)));
  const shares = chosen.map(({ score }) => (score / top) ** FOCUS);
  const excerpts: Excerpt[] = [];
  // From the worst up, so that what a file leaves unused goes to better ones.
  for (let at = chosen.length - 1, left = budget; at >= 0; at--) {
    const open = shares.slice(0, at + 1).reduce((sum, share) => sum + share);
    const spare = Math.max(0, left - LEAST_TOKENS * (at + 1));
    const allowance = Math.min(left, LEAST_TOKENS + spare * shares[at]! / open);
    const own = files[at] ? passagesOf(files[at]!, chosen[at]!, worth, allowance) : [];
    for (const { cost } of own) left -= cost;
    excerpts.unshift(...own);
  }
  return excerpts;
}

function passagesOf(
  file: SourceFile,
  { passages }: Candidate,
  worth: number[],
  allowance: number,
): Excerpt[] {
  // With no passage, only its path matched.
  const whole = { startLine: 1, endLine: file.lines.length, hits: [], score: 0 };
  const good = passages.filter(({ score }) => score >= passages[0]!.score * PASSAGE_CUTOFF);
  const excerpts: Excerpt[] = [];
  for (const [at, passage] of (good.length > 0 ? good : [whole]).entries()) {
    if (at > 0 && allowance < LEAST_TOKENS / 2 || at > excerpts.length + MAX_MISFITS) break;
    // A long passage leaves room for a rival that is nearly as good.
    const rivalled = (good[at + 1]?.score ?? 0) > passage.score * 0.85 &&
      allowance > 3 * LEAST_TOKENS;
    const room = allowance * (rivalled ? 0.65 : 1);
    const excerpt = excerptOf(file, withoutLongDoc(file, passage), room, worth);
    const overlaps = ({ startLine, endLine }: Excerpt) =>
      startLine <= excerpt!.endLine && excerpt!.startLine <= endLine;
    if (!excerpt || excerpts.some(overlaps)) continue;
    if (excerpt.partial && passage.score < (good[0]?.score ?? 0) * PART_CUTOFF) continue;
    excerpts.push(excerpt);
    allowance -= excerpt.cost;
  }
  return excerpts;
}

/** A long doc comment is mostly examples, so it is left out where the code itself matches. */
function withoutLongDoc({ spans }: SourceFile, passage: Passage): Passage {
  const startLine = spans[passage.span ?? -1]?.startLine ?? passage.startLine;
  const hits = passage.hits.filter(({ line }) => line >= startLine);
  const isLong = startLine - passage.startLine > LONG_DOC_LINES;
  return isLong && hits.length > 0 ? { ...passage, startLine, hits } : passage;
}
