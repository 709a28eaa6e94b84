import type { EngineContext } from "../../../core/engine/context.ts";
import { count } from "../../../lib/text/phrases.ts";
import { tokenCost } from "../../../lib/text/tokens.ts";
import type { CodeIndex, Refreshed } from "../index/open.ts";
import { parseQuery } from "../search/query.ts";
import { isCompound } from "../search/query_words.ts";
import { type Candidate, search } from "../search/rank.ts";
import { bestSource } from "./best_source.ts";
import { shorten, showPath } from "./excerpt.ts";
import { expandFile, expandSymbol } from "./expansion.ts";
import { writeOverview } from "./overview.ts";
import { Page } from "./page.ts";
import { Reader } from "./reader.ts";
import { listRelations } from "./relations.ts";
import { fullName } from "./source_file.ts";
import { pathIn, type Target, targetOf } from "./targets.ts";
import type { Place } from "../../../memory/engine/mod.ts";

/** What is asked. An empty query gets a map. */
export interface Question {
  query: string;
  budget: number;
  /** Gives the memories about some code and about the query, a line each. */
  memoriesOf(places: Place[]): Promise<string[]>;
}

/** Shares of the budget. What one part leaves goes to those after it. */
const SHARE = { memories: 0.12, source: 0.82, mostRelations: 0.2, leastFurther: 0.06, topic: 0.5 };
/** Files that score below this share of the best are not worth naming. */
const FURTHER_CUTOFF = 0.25;
const MAX_FURTHER = 15;
const FILES_RECALLED_FOR = 3;
const LIST_TITLE_TOKENS = 12;
const SHORTEST_MEMORY = 25;

type Found = ReturnType<typeof search>;

/** Answers a task, path or symbol within a budget of tokens. */
export async function answer(
  context: EngineContext,
  { index, pending, skipped }: Refreshed,
  { query, budget, memoriesOf }: Question,
): Promise<Page> {
  const { root } = context;
  const reader = new Reader(context, index);
  const page = new Page(budget);
  if (pending > 0) {
    page.note(`Partial answer: ${count(pending, "file")} not indexed yet. Ask again to go on.`);
  }
  const typed = pathIn(root, query.replace(/:[\d-]+$/, ""));
  const skip = skipped.find(({ path }) => path === typed)?.skip ?? index.records.get(typed!)?.skip;
  if (skip) {
    page.note(`${showPath(typed!)} is not indexed: ${skip}.`);
    return page;
  }
  const target = targetOf(root, index, query);
  if (target?.kind === "file" && index.reduced().includes(target.path)) {
    page.note(`${showPath(target.path)} is too large to parse whole, so its outline is partial.`);
  }
  // A plain word that names a symbol or a folder may also be a topic.
  const isTopic = !target || target.kind !== "file" && /^\p{Ll}+$/u.test(query);
  const found = isTopic ? search(index, parseQuery(query)) : undefined;

  if (!target && found!.candidates.length > 0 && looksLikeName(query)) {
    page.note("No one symbol or file has that name. The closest matches follow.");
  }

  const allowance = budget * SHARE.memories;
  const fitted = (lines: string[]) => {
    const each = Math.max(SHORTEST_MEMORY, (allowance - LIST_TITLE_TOKENS) / lines.length - 3);
    return lines.map((text) => shorten(text, each));
  };
  // Which code is shown depends on the room that is left, so that is reckoned by the likely files.
  const likely = firstPaths(target, found).map((path) => ({ path }));
  const memories = fitted(await memoriesOf(likely));
  const needed = memories.reduce((sum, text) => sum + tokenCost(`- ${text}\n`), LIST_TITLE_TOKENS);
  await page.holdingBack(memories.length > 0 ? Math.min(needed, allowance) : 0, async () => {
    if (target) {
      await page.holdingBack(found ? budget * SHARE.topic : 0, () => expand(reader, page, target));
    }
    if (found) await writeMatches(reader, page, found);
  });
  const shown: Place[] = [
    ...target && target.kind !== "symbol" ? likely.slice(0, 1) : [],
    ...page.excerpts.map(({ file: { path }, startLine, endLine }): Place => (
      { path, lines: [startLine, endLine] }
    )),
  ];
  const covering = shown.length > 0 ? fitted(await memoriesOf(shown)) : memories;
  await page.list("Memories", covering, page.left, (text) => ({ text }));
  return page;
}

function looksLikeName(query: string): boolean {
  return !/\s/.test(query) && (isCompound(query) || /\w[./]\w/.test(query));
}

function firstPaths(target: Target | undefined, found: Found | undefined): string[] {
  const named = target?.kind === "symbol" ? target.positions : target?.path ? [target] : [];
  const files = [...named, ...found?.candidates.map(({ file }) => file) ?? []];
  return [...new Set(files.map(({ path }) => path))].slice(0, FILES_RECALLED_FOR);
}

function expand(reader: Reader, page: Page, target: Target): Promise<void> {
  if (target.kind === "file") return expandFile(reader, page, target);
  if (target.kind === "symbol") return expandSymbol(reader, page, target.positions);
  return writeOverview(reader, page, target.path);
}

async function writeMatches(reader: Reader, page: Page, { candidates, worth }: Found) {
  if (candidates.length === 0) {
    return page.note("Nothing matches. Try other words, a symbol or a path; no query gives a map.");
  }
  const budget = page.left;
  const hasRelations = page.excerpts.length > 0;
  const unshown = () =>
    candidates.filter(({ file: { path }, score }) =>
      score >= candidates[0]!.score * FURTHER_CUTOFF &&
      !page.excerpts.some(({ file }) => file.path === path)
    );
  for (const excerpt of await bestSource(reader, unshown(), worth, budget * SHARE.source)) {
    page.show(excerpt);
  }
  const further = unshown().slice(0, MAX_FURTHER);
  if (!hasRelations) {
    const room = page.left - (further.length > 0 ? budget * SHARE.leastFurther : 0);
    await listRelations(reader, page, Math.min(room * 0.8, budget * SHARE.mostRelations));
  }
  await page.list("Also matching", further, page.left, (next) => furtherLine(reader.index, next));
}

function furtherLine(index: CodeIndex, { file: { path }, passages: [best] }: Candidate) {
  const name = best?.span === undefined ? "" : ` ${fullName(index.spans(path), best.span)}`;
  const line = best && (index.spans(path)[best.span ?? -1] ?? best).startLine;
  return { path, text: showPath(path) + (line ? `:${line}` : "") + name };
}
