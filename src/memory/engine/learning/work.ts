import { basename } from "node:path";
import { skipByName } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { excerpt, listed } from "../../../lib/text/phrases.ts";
import { citableSource, citeFile } from "../citations/capture.ts";
import { type Citation, isDoubtful, uniqueCitations } from "../citations/citation.ts";
import { Judge } from "../citations/judge.ts";
import { citeLines } from "../citations/spans.ts";
import { WORK_ORIGIN } from "../model.ts";
import { citationsOf, findDuplicate, insertMemory, memoryAt, updateMemory } from "../records.ts";
import { topicTerms } from "../search/topic_terms.ts";
import { recordsOf } from "./work_records.ts";

const RECORDS_A_CONVERSATION = 3;
const MAX_HUNKS = 6;
const MAX_ASKS = 3;
const MAX_SETBACKS = 2;
const LISTED_FILES = 6;
/** A prompt with fewer, such as "yes, fix that", leans on the one before it. */
const TERMS_OF_A_REQUEST = 2;

/** What an agent did in a conversation, outside any run. All its text is redacted. */
export interface Work {
  conversation: string;
  /** The user's latest prompts, oldest first. */
  asks: string[];
  files: {
    path: string;
    /** Absent if it is new, or changed throughout. */
    hunks?: [start: number, end: number][];
    isTrivial: boolean;
    /** Whether only prose or comments changed. */
    isProse?: boolean;
  }[];
  /** `fixedBy` is empty unless the evidence shows that those edits made the command pass. */
  setbacks: { command: string; gist: string; passed: boolean; fixedBy: string[] }[];
}

type Summed = Pick<Work, "asks" | "setbacks"> & { paths: string[] };

/**
 * Keeps some work as an episode that cites the lines it changed, unless it is trivial. More work on
 * the same files joins that episode, and so does any once the conversation has its few.
 */
export async function recordWork({ root, store }: EngineContext, work: Work): Promise<void> {
  const setbacks = work.setbacks.map((setback) =>
    couldFix(work.files, setback) ? setback : { ...setback, fixedBy: [] }
  );
  const fixes = setbacks.flatMap(({ fixedBy }) => fixedBy);
  const files = work.files.filter(({ path, isTrivial }) =>
    fixes.includes(path) || !isTrivial && !skipByName(path)
  );
  const fresh = files.flatMap((file) => citationsOfFile(root, file));
  if (fresh.length === 0) return;
  const paths = files.map(({ path }) => path);
  const all = recordsOf(store, work.conversation)
    .map((record) => ({ ...record, summed: JSON.parse(record.work) as Summed }));
  // What the user has shared or retired stays as they saw it.
  const open = all.filter(({ shared, retired }) => !shared && retired === null);
  const earlier =
    open.findLast(({ summed }) => summed.paths.some((path) => paths.includes(path))) ??
      (open.length >= RECORDS_A_CONVERSATION ? open.at(-1) : undefined);
  const summed = joined(earlier?.summed, { asks: requestIn(work.asks, !earlier), paths, setbacks });
  const kept = earlier ? await stillCited(root, store, earlier.seq, paths) : [];
  const [content, citations] = [summaryOf(summed), uniqueCitations([...fresh, ...kept])];
  store.write(() => {
    const twin = findDuplicate(store, "episode", content);
    const same = earlier
      ? memoryAt(store, earlier.seq)
      : twin?.origin === WORK_ORIGIN && !twin.shared && twin;
    const { seq } = same
      ? updateMemory(store, same, { content }, citations)
      : insertMemory(store, { type: "episode", content, origin: WORK_ORIGIN }, citations);
    const values = [seq, work.conversation, JSON.stringify(summed)];
    store.run("INSERT OR REPLACE INTO memory_work VALUES (?, ?, ?)", ...values);
  });
}

/** A test that passes after only prose has changed is flaky, unless it complained of that file. */
function couldFix(files: Work["files"], { fixedBy, gist }: Work["setbacks"][number]): boolean {
  return fixedBy.some((path) =>
    !files.find((file) => file.path === path)?.isProse || gist.includes(basename(path))
  );
}

function citationsOfFile(root: string, { path, hunks }: Work["files"][number]): Citation[] {
  const source = citableSource(root, path);
  if (!source) return [];
  if (!hunks || hunks.length > MAX_HUNKS) return [citeFile(source)];
  return hunks.flatMap(([start, end]) => citeLines(source, start, end) ?? []);
}

/** A record's citations, less those that its own later edits have overtaken. */
async function stillCited(root: string, store: Store, seq: number, edited: string[]) {
  const judge = new Judge(root);
  const kept: Citation[] = [];
  for (const citation of citationsOf(store, seq)) {
    const { state, now = citation } = await judge.verdict(citation);
    if (!isDoubtful(state)) kept.push(now);
    else if (!edited.includes(citation.path)) kept.push(citation);
  }
  return kept;
}

/** The prompts from the last one that has a subject. If none has, they matter only to a new record. */
function requestIn(asks: string[], isNew: boolean): string[] {
  const last = asks.findLastIndex((ask) => topicTerms(ask).length >= TERMS_OF_A_REQUEST);
  return last >= 0 || isNew ? asks.slice(last) : [];
}

function joined(earlier: Summed | undefined, later: Summed): Summed {
  const [first, ...rest] = new Set([...earlier?.asks ?? [], ...later.asks]);
  const setbacks = new Map(
    [...earlier?.setbacks.filter(({ passed }) => passed) ?? [], ...later.setbacks]
      .map((setback) => [setback.command, setback]),
  );
  return {
    asks: first ? [first, ...rest.slice(1 - MAX_ASKS)] : [],
    paths: [...new Set([...earlier?.paths ?? [], ...later.paths])],
    setbacks: [...setbacks.values()].sort((a, b) => b.fixedBy.length - a.fixedBy.length)
      .slice(0, MAX_SETBACKS),
  };
}

function summaryOf({ asks, paths, setbacks }: Summed): string {
  // What a command printed must not be able to close its quotation and go on in our voice.
  const quoted = (text: string, limit: number) => `“${excerpt(text, limit).replace(/[“”]/g, '"')}”`;
  const sentenceOf = ({ command, gist, passed, fixedBy }: Summed["setbacks"][number]) => {
    const ending = fixedBy.length > 0
      ? `It passed once ${listed(fixedBy, LISTED_FILES)} had changed`
      : passed
      ? "It passed later, for no known reason"
      : "It was not seen to pass";
    return `${quoted(command, 80)} failed${gist ? `: ${quoted(gist, 160)}` : ""}. ${ending}.`;
  };
  const [first, ...later] = asks;
  return [
    first && `Was asked: ${quoted(first, 200)}.`,
    `Changed ${listed(paths, LISTED_FILES)}.`,
    ...setbacks.map(sentenceOf),
    ...later.map((ask) => `Then asked: ${quoted(ask, 200)}.`),
  ].filter(Boolean).join("\n");
}
