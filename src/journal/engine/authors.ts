import { HOUR_MS } from "../../lib/time.ts";
import {
  ABSENT_MARK,
  type Entry,
  keyOf,
  readJournal,
  UNREAD_MARK,
  type Worktree,
} from "./entries.ts";
import { type Cause, replay } from "./writes.ts";

/** Whose lines a change holds. */
export type Author = "agent" | "user" | "both" | "unknown";

/** A file's hashes in two trees. A tree that lacks it gives none. */
interface Change {
  path: string;
  before?: string;
  after?: string;
}

/** The time over which some changes were made. */
export interface Period {
  /** When the files were as they were `before`. */
  since: number;
  /** The run whose work is asked about. What other conversations wrote is then not its agent's. */
  run?: string;
  /** Whether a version appeared while one of our own checks ran, which no hook sees. */
  isFromCheck?(path: string, hash: string | undefined): boolean;
}

/** Whose some changes are, by path. Unless hooks `watched` them being made, all are unknown. */
export interface Authors {
  watched: boolean;
  authors: Record<string, Author>;
}

/** Tells from a worktree's journal who made some changes. */
export function authorsOfChanges(worktree: Worktree, changes: Change[], period: Period): Authors {
  const entries = readJournal(worktree, period.since);
  const { watched, authorOf } = viewpointOf(entries, period);
  if (!watched) {
    return { watched, authors: Object.fromEntries(changes.map(({ path }) => [path, "unknown"])) };
  }
  const { sightings, causeNow } = replay(entries);
  const byKey = Map.groupBy(sightings.filter(({ at }) => at >= period.since), ({ key }) => key);
  const authorOfChange = ({ path, before = ABSENT_MARK, after = ABSENT_MARK }: Change): Author => {
    // The journal knows a file by its real name.
    if (path.includes("[redacted")) return "unknown";
    const key = keyOf(path);
    // A file that returns to an earlier version, as by an undo, has that version's authors again.
    const versions = new Map([[before, new Set<Author>()]]);
    let current = before;
    for (const seen of [...byKey.get(key) ?? [], { ...causeNow(key), mark: after, at: Infinity }]) {
      const author = authorOf(seen, seen.at);
      const isInDoubt = author === "user" &&
        (current.startsWith(UNREAD_MARK) || period.isFromCheck?.(path, seen.mark || undefined));
      const earlier = versions.get(current)!;
      versions.getOrInsert(
        current = seen.mark,
        new Set([...earlier, isInDoubt ? "unknown" : author]),
      );
    }
    return jointAuthor([...versions.get(after)!]);
  };
  return {
    watched,
    authors: Object.fromEntries(changes.map((change) => [change.path, authorOfChange(change)])),
  };
}

/** Whose a file is that holds the lines of all these. */
export function jointAuthor(authors: Author[]): Author {
  const has = (author: Author) => authors.includes(author);
  if (has("both") || has("agent") && has("user")) return "both";
  if (has("unknown")) return "unknown";
  return has("agent") ? "agent" : "user";
}

function viewpointOf(entries: Entry[], { since, run }: Period) {
  const ties = run === undefined ? [] : entries.filter(({ of }) => of === keyOf(run));
  const tied = new Set(ties.map(({ by }) => by));
  // An install from before these two hooks would make all that the agent wrote seem the user's.
  const proofs = entries.filter(({ kind }) => kind === "closes" || kind === "looks");
  const isProof = ({ by, at, kind }: Entry) => {
    if (tied.size > 0) return tied.has(by);
    return run === undefined ? at >= since - HOUR_MS : at >= since && kind === "closes";
  };
  // A run that was left, or is yet to be resumed, may be in a harness without hooks.
  const isAway = (at: number) => {
    const last = ties.findLast((tie) => tie.at < at);
    return last ? last.kind === "leaves" : ties[0]?.kind === "resumes";
  };
  const blindFrom = entries.find(({ isBlind, at }) => isBlind && at >= since)?.at ?? Infinity;
  const authorOf = ({ by, isSure }: Cause, at: number): Author => {
    if (by === undefined) return isAway(at) || at > blindFrom ? "unknown" : "user";
    return isSure && (tied.size === 0 || tied.has(by)) ? "agent" : "unknown";
  };
  return { watched: proofs.some(isProof), authorOf };
}
