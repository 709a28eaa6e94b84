import { structuredPatch } from "diff";
import type { Location } from "../../core/project/location.ts";
import { readProjectText, statIfPresent } from "../../lib/files.ts";
import { NO_FETCHING } from "../../lib/git.ts";
import { readBlobs } from "../../lib/git_blobs.ts";
import { decodeLossily } from "../../lib/text/decode.ts";
import type { Work } from "../../memory/engine/mod.ts";

const MAX_BYTES = 1 << 20;
const MAX_EDITS = 500;
/** Not `.txt`, which as often lists requirements or describes a build. */
const PROSE = /\.(?:md|mdx|rst|adoc)$/i;
const COMMENT = /^\s*(?:\/\/|\/\*|\*[\s/]|#\s|--\s|<!--|$)/;
/** A change of more prose or comments than this says something. */
const FEW_LINES = 6;

/** How some files differ from a commit. Those that are as it has them, or are gone, are left out. */
export async function changedLines(
  { root }: Location,
  commit: string | undefined,
  paths: string[],
): Promise<Work["files"]> {
  const names = commit ? paths.map((path) => `${commit}:./${path.replaceAll("\n", "")}`) : [];
  const before = new Map<string, string>();
  for await (const [at, bytes] of readBlobs(root, names, NO_FETCHING)) {
    before.set(paths[at]!, decodeLossily(bytes));
  }
  return paths.flatMap((path): Work["files"] => {
    const size = statIfPresent(`${root}/${path}`)?.size;
    if (size === undefined) return [];
    const [old, now] = [
      before.get(path),
      size <= MAX_BYTES ? readProjectText(root, path) : undefined,
    ];
    const options = { context: 1, maxEditLength: MAX_EDITS, stripTrailingCr: true };
    const patch = now !== undefined && structuredPatch("", "", old ?? "", now, "", "", options);
    if (!patch) return [{ path, isTrivial: false }];
    if (patch.hunks.length === 0) return [];
    const lines = patch.hunks.flatMap(({ lines }) => lines).filter((line) => /^[+-]/.test(line));
    const isProse = PROSE.test(path) || lines.every((line) => COMMENT.test(line.slice(1)));
    const isTrivial = withoutSpace(path, old ?? "") === withoutSpace(path, now) ||
      isProse && lines.length <= FEW_LINES;
    const hunks = patch.hunks.map((
      { newStart, newLines },
    ): [number, number] => [newStart, newStart + newLines - 1]);
    return [{ path, hunks: old === undefined ? undefined : hunks, isTrivial, isProse }];
  });
}

function withoutSpace(path: string, text: string): string {
  const indentCounts = /\.(?:py|ya?ml)$/.test(path);
  return indentCounts
    ? text.split("\n").map((line) => line.trimEnd()).join("")
    : text.replace(/\s+/g, "");
}
