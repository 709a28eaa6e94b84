import { basename, dirname, join, resolve } from "node:path";
import type { Location } from "../../core/project/location.ts";
import { entriesIfPresent, ifReadable, readTextIfPresent } from "../../lib/files.ts";
import { decodeLossily } from "../../lib/text/decode.ts";

/** The top folder of each worktree of a project's repository, its own first. No git is started. */
export function worktreeTops({ root, git }: Location): string[] {
  if (!git) return [root];
  const records = join(git.commonDir, "worktrees");
  const linked = (ifReadable(() => entriesIfPresent(records)) ?? []).flatMap(({ name }) => {
    const record = join(records, name);
    const entry = ifReadable(() => readTextIfPresent(join(record, "gitdir"), decodeLossily));
    return entry?.trim() ? [resolve(record, entry.trim())] : [];
  });
  const others = [git.commonDir, ...linked].filter((entry) => basename(entry) === ".git");
  return [...new Set([git.top, ...others.map((entry) => dirname(entry))])];
}
