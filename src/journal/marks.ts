import { join } from "node:path";
import { ifReadable } from "../lib/files.ts";
import { momentaryStampOf } from "../lib/stamp.ts";
import { ABSENT_MARK, keyOf, UNREAD_MARK } from "./engine/entries.ts";

/** What one hook reads at most. A file counts as no less than a page. */
const MAX_BYTES = 32 << 20;
const PAGE = 4096;

/** The marks of a worktree's files as they are now, by key. */
export async function marksOf(root: string, paths: string[]): Promise<Record<string, string>> {
  const marks: Record<string, string> = {};
  let room = MAX_BYTES;
  for (const path of paths) {
    const file = join(root, path);
    const info = ifReadable(() => Deno.lstatSync(file));
    if (!info?.isFile && !info?.isSymlink) {
      marks[keyOf(path)] = ABSENT_MARK;
      continue;
    }
    const cost = Math.max(PAGE, info.size);
    const bytes = cost > room
      ? undefined
      : ifReadable(() =>
        info.isSymlink
          ? new TextEncoder().encode(`link to ${Deno.readLinkSync(file)}`)
          : Deno.readFileSync(file)
      );
    if (bytes) room -= cost;
    // Web Crypto, since loading Node's would add a third to the hook.
    marks[keyOf(path)] = bytes
      ? new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex() +
        (info.isFile && (info.mode ?? 0) & 0o100 ? "x" : "")
      : UNREAD_MARK + momentaryStampOf(info);
  }
  return marks;
}
