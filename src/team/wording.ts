import type { MergeReport } from "./engine/merge.ts";
import { count, grouped, oneLine } from "../lib/text/phrases.ts";
import type { ListedItem } from "./server/listing.ts";

/** What a model reads and a person does not: control codes, changes of direction and tags. */
const UNSEEN = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** What a pull, a push or an import merged, for a person. */
export function mergeLines(report: MergeReport): string[] {
  const { added, updated, removed, approvals, skipped, conflicts } = report;
  const counts = Object.entries({ added, updated, removed, skipped }).filter(([, n]) => n > 0)
    .map(([action, amount]) => `${grouped(amount)} ${action}`);
  if (approvals > 0) counts.push(count(approvals, "approval"));
  return [
    counts.join(", ") || "nothing new",
    ...conflicts.map(({ id, kept }) =>
      `Conflict in ${id}: the version that lost is kept as the retired memory ${kept}`
    ),
    ...added > 0
      ? [
        `New text stays out of briefs until "graphyloop skills trial ID". See "memory list --untrusted"`,
      ]
      : [],
  ];
}

/** One of the server's records. No text in it can hide, or pass for the heading of another. */
export function listedText(item: ListedItem): string {
  const { id, type, state, author, content, retired, metadata, cites = [] } = item;
  const body = [
    ...content?.split("\n") ?? [],
    ...cites.map((cited) => `cites ${oneLine(cited)}`),
    ...metadata ? [`metadata ${JSON.stringify(metadata)}`] : [],
  ];
  return [
    oneLine(
      [id, type, state, author, retired && `retired: ${retired}`].filter(Boolean).join(" · "),
    ),
    ...body.map((line) => `  ${line.trimEnd().replace(UNSEEN, spelledOut)}`),
  ].join("\n");
}

function spelledOut(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}

/** The UTC day of a time. */
export function day(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
