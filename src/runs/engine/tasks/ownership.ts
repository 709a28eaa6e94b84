import { alternatives, nameMatches, WILDCARD } from "../../../lib/globs.ts";

/** Paths held by tasks, arranged so that finding a clash does not visit every holder. */
export class OwnedPaths {
  readonly #at = new Map<string, Holding[]>();
  readonly #below = new Map<string, Holding[]>();

  /** Records that a task holds these patterns. */
  add(task: string, patterns: readonly string[]): void {
    for (const segments of segmentsOf(patterns)) {
      const folders = fixedFolders(segments);
      folders.forEach((folder, depth) => {
        const map = depth === folders.length - 1 ? this.#at : this.#below;
        map.getOrInsert(folder, []).push({ task, segments });
      });
    }
  }

  /** A task that holds some file which these patterns could also cover. */
  clash(patterns: readonly string[]): string | undefined {
    for (const segments of segmentsOf(patterns)) {
      const folders = fixedFolders(segments);
      const near = [...folders.map((f) => this.#at.get(f)), this.#below.get(folders.at(-1)!)];
      for (const owned of near) {
        const found = owned?.find((held) => intersect(held.segments, segments));
        if (found) return found.task;
      }
    }
    return undefined;
  }
}

interface Holding {
  task: string;
  segments: string[];
}

// Case is ignored here because two names that differ only by it are one file on macOS and Windows.
function segmentsOf(patterns: readonly string[]): string[][] {
  return patterns.flatMap(alternatives).map((pattern) => pattern.toLowerCase().split("/"));
}

function fixedFolders(segments: string[]): string[] {
  const firstWild = segments.findIndex((segment) => WILDCARD.test(segment));
  const fixed = firstWild < 0 ? segments : segments.slice(0, firstWild);
  return ["", ...fixed.map((_, at) => fixed.slice(0, at + 1).join("/"))];
}

/** Whether some file could be covered by both. In doubt it says yes. */
function intersect(a: string[], b: string[]): boolean {
  for (let at = 0; at < Math.min(a.length, b.length); at++) {
    if (a[at] === "**" || b[at] === "**") {
      // From here on any depth is possible, so only two file names can still tell them apart.
      return !isFileName(a.at(-1)!) || !isFileName(b.at(-1)!) || namesMeet(a.at(-1)!, b.at(-1)!);
    }
    if (!namesMeet(a[at]!, b[at]!)) return false;
  }
  return true;
}

function isFileName(segment: string): boolean {
  return /.\.\w+$/.test(segment);
}

function namesMeet(a: string, b: string): boolean {
  if (!WILDCARD.test(a)) return nameMatches(b, a);
  if (!WILDCARD.test(b)) return nameMatches(a, b);
  const [ours, theirs] = [a.split(WILDCARD), b.split(WILDCARD)];
  const [head, otherHead, tail, otherTail] = [ours[0]!, theirs[0]!, ours.at(-1)!, theirs.at(-1)!];
  return (head.startsWith(otherHead) || otherHead.startsWith(head)) &&
    (tail.endsWith(otherTail) || otherTail.endsWith(tail));
}
