import { FIRST_KEY, TERM_KIND, termStream } from "../index/term_keys.ts";

/** With this many runs in common, a file is half as surely quoted as it can be. */
const HALF_SURE = 4;

/** Calls `visit` with a hash of each run of five words. Shorter runs recur by chance. */
function visitRuns(stream: Uint32Array, visit: (hash: number) => void): void {
  const mixed = (hash: number, word: number) => Math.imul(hash, 31) + word | 0;
  let [one, two, three, four, words] = [0, 0, 0, 0, 0];
  for (const entry of stream) {
    if (entry < FIRST_KEY || (entry & 3) !== TERM_KIND.word) continue;
    if (++words >= 5) visit(mixed(four, entry));
    four = mixed(three, entry);
    three = mixed(two, entry);
    two = mixed(one, entry);
    one = entry | 0;
  }
}

/** For each of some files' term streams, from 0 to 1, how surely these lines quote its code or its messages. */
export function quotedShares(streams: Uint32Array[], quotable: string[]): number[] {
  const holders = new Map<number, Set<number>>();
  visitRuns(termStream(quotable.join("\n")), (hash) => holders.set(hash, new Set()));
  streams.forEach((stream, file) => visitRuns(stream, (hash) => holders.get(hash)?.add(file)));
  const counts = streams.map(() => 0);
  for (const files of holders.values()) for (const file of files) counts[file]! += 1 / files.size;
  return counts.map((count) => count / (count + HALF_SURE));
}
