// The inverted index. A posting is two words: a key, then a content's id above an 8-bit count.
// Each batch of files adds a segment, whose postings are spread over buckets by key, so a lookup
// reads one small row a segment and an update rewrites nothing.

import { bytesOf, type IndexDatabase, wordsOf } from "./database.ts";

/** A segment of this many postings is left alone until contents are deleted. */
export const FULL_SEGMENT = 500_000;
const POSTINGS_PER_BUCKET = 250;
const MAX_BUCKETS = 1 << 16;
/** Segments of a like size are merged when there are this many. */
const MERGE_WIDTH = 8;

interface Segment {
  id: number;
  buckets: number;
  postings: number;
}

/** The postings of one content, from its pairs of key and count, which are overwritten. */
export function toPostings(content: number, counts: Uint32Array): Uint32Array {
  for (let at = 1; at < counts.length; at += 2) {
    counts[at] = content << 8 | Math.min(counts[at]!, 255);
  }
  return counts;
}

/** Calls `visit` for each content that holds one of the keys, with that key's position. */
export function visitPostings(
  database: IndexDatabase,
  keys: number[],
  visit: (key: number, content: number, count: number) => void,
): void {
  database.transaction("read", () => {
    for (const { id, buckets } of segmentsOf(database)) {
      const read = new Map<number, Uint32Array>();
      keys.forEach((signed, position) => {
        const key = signed >>> 0;
        const postings = read.getOrInsertComputed(
          bucketOf(key, buckets),
          (at) => bucket(database, id, at),
        );
        for (let at = 0; at < postings.length; at += 2) {
          if (postings[at] === key) {
            visit(position, postings[at + 1]! >>> 8, postings[at + 1]! & 255);
          }
        }
      });
    }
  });
}

/** Stores postings as a new segment, inside the caller's write. */
export function addSegment(database: IndexDatabase, parts: Uint32Array[]): void {
  writeSegment(database, parts);
  const small = segmentsOf(database).filter(({ postings }) => postings < FULL_SEGMENT / 2);
  const bySize = Map.groupBy(small, ({ postings }) => Math.floor(Math.log2(postings) / 3));
  for (const alike of bySize.values()) if (alike.length >= MERGE_WIDTH) merge(database, alike);
}

/** Drops the postings of deleted contents, inside the caller's write. */
export function sweepPostings(database: IndexDatabase): void {
  const rows = database.all<{ id: number }>("SELECT id FROM contents");
  const live = new Set(rows.map(({ id }) => id));
  for (const segment of segmentsOf(database)) merge(database, [segment], live);
}

function segmentsOf(database: IndexDatabase): Segment[] {
  return database.all("SELECT id, buckets, postings FROM segments");
}

// A term's fields differ in the two lowest bits, and so share a bucket.
function bucketOf(key: number, buckets: number): number {
  return key >>> 2 & buckets - 1;
}

function bucket(database: IndexDatabase, segment: number, at: number): Uint32Array {
  const row = database.get<{ postings: Uint8Array }>(
    "SELECT postings FROM buckets WHERE id = ?",
    segment * MAX_BUCKETS + at,
  );
  return row ? wordsOf(row.postings) : new Uint32Array();
}

function merge(database: IndexDatabase, segments: Segment[], live?: Set<number>): void {
  const parts = segments.flatMap(({ id }) => {
    database.run("DELETE FROM segments WHERE id = ?", id);
    return database.all<{ postings: Uint8Array }>(
      "DELETE FROM buckets WHERE id >= ? AND id < ? RETURNING postings",
      id * MAX_BUCKETS,
      (id + 1) * MAX_BUCKETS,
    ).map(({ postings }) => wordsOf(postings));
  });
  const onlyLive = (part: Uint32Array) => part.filter((_, at) => live!.has(part[at | 1]! >>> 8));
  writeSegment(database, live ? parts.map(onlyLive) : parts);
}

function writeSegment(database: IndexDatabase, parts: Uint32Array[]): void {
  const postings = parts.reduce((sum, part) => sum + part.length / 2, 0);
  if (postings === 0) return;
  const buckets = Math.min(
    MAX_BUCKETS,
    2 ** Math.ceil(Math.log2(Math.max(1, postings / POSTINGS_PER_BUCKET))),
  );
  const next = new Uint32Array(buckets + 1);
  for (const part of parts) {
    for (let at = 0; at < part.length; at += 2) next[bucketOf(part[at]!, buckets) + 1]! += 2;
  }
  for (let at = 1; at <= buckets; at++) next[at]! += next[at - 1]!;
  const starts = next.slice();
  const sorted = new Uint32Array(postings * 2);
  for (const part of parts) {
    for (let at = 0; at < part.length; at += 2) {
      const to = next[bucketOf(part[at]!, buckets)]! += 2;
      sorted[to - 2] = part[at]!;
      sorted[to - 1] = part[at + 1]!;
    }
  }
  const { id } = database.get<{ id: number }>(
    "INSERT INTO segments (buckets, postings) VALUES (?, ?) RETURNING id",
    buckets,
    postings,
  )!;
  for (let at = 0; at < buckets; at++) {
    const own = sorted.subarray(starts[at], starts[at + 1]);
    if (own.length === 0) continue;
    database.run("INSERT INTO buckets VALUES (?, ?)", id * MAX_BUCKETS + at, bytesOf(own));
  }
}
