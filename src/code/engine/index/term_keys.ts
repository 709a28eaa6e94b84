// The index holds no words, only 30-bit hashes of them. The two spare bits say what a key is.

import { terms } from "../../../lib/text/analyser.ts";

/** Where in a file a posting's term occurs. */
export const FIELD = { text: 0, name: 1, defines: 2, references: 3 } as const;

/** What an entry of a term stream is. An entry below {@linkcode FIRST_KEY} starts a line. */
export const TERM_KIND = { word: 0, wholeIdentifier: 1 } as const;

/** The entry that starts a line of code, and the one that starts a comment or a line of prose. */
export const LINE = { code: 0, comment: 1 } as const;

/** The smallest key of a term. */
export const FIRST_KEY = 4;

/** The key of a term or name, with both spare bits clear. */
export function keyOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ hash >>> 15, 0x2c1b3c6d);
  return ((hash ^ hash >>> 13) & ~3) >>> 0 || FIRST_KEY;
}

const NAME = /(?<!\w)[A-Za-z_]\w{0,79}(?!\w)|[^\0-\x7f]{1,80}/g;

/** Visits the key of each identifier in a text, as it is written. Far cheaper than its terms. */
export function visitNames(text: string, visit: (key: number) => void): void {
  for (const [name] of text.matchAll(NAME)) visit(keyOf(name));
}

/** A name as definitions are looked up: `MAX_BUF`, `maxBuf` and `max-buf` are one. */
export function foldName(name: string): string {
  return name.replace(/[_$#-]+/g, "").toLowerCase();
}

/** Longer runs of letters are encoded data. */
const MAX_WORD_LENGTH = 80;
const SLOTS = 1 << 16;
const POOL_SIZE = 1 << 18;

// Source repeats few identifiers very often, so each is analysed once and found again by two
// hashes, without making a string. A slot is [first hash, second hash, start in pool, end].
let slots: Int32Array | undefined;
let pool = new Uint32Array();
let pooled = 0;
let stream = new Uint32Array(1 << 14);

const IS_WORD = Uint8Array.from(
  { length: 128 },
  (_, code) => +/\w/.test(String.fromCharCode(code)),
);
const [NEWLINE, SPACE, TAB, SLASH, STAR, HASH] = [..."\n \t/*#"].map((c) => c.charCodeAt(0));

/** The keys of a text's terms in order, with an entry at the start of each line. */
export function termStream(text: string): Uint32Array {
  if (!slots) [slots, pool] = [new Int32Array(SLOTS * 4), new Uint32Array(POOL_SIZE)];
  const cache = slots;
  let length = 0;
  stream[length++] = lineKind(text, 0);
  for (let at = 0; at < text.length;) {
    let code = text.charCodeAt(at);
    if (length + 2 * MAX_WORD_LENGTH * 18 > stream.length) stream = doubled(stream);
    if (code < 128 && !IS_WORD[code]) {
      at++;
      if (code === NEWLINE) stream[length++] = lineKind(text, at);
      continue;
    }
    const start = at;
    let first = 0;
    let second = 0;
    let bits = 0;
    do {
      bits |= code;
      first = Math.imul(first ^ code, 0x01000193);
      second = Math.imul(second, 31) + code | 0;
      // Scripts without spaces are cut into pieces of bounded length.
      if (++at === text.length || bits >= 128 && at - start >= MAX_WORD_LENGTH) break;
      code = text.charCodeAt(at);
    } while (code >= 128 || IS_WORD[code]);
    if (at - start > MAX_WORD_LENGTH + 1) continue;
    const slot = ((first ^ first >>> 16) & SLOTS - 1) * 4;
    if (cache[slot] !== first || cache[slot + 1] !== second) {
      analyseInto(cache, slot, text.slice(start, at));
      cache[slot] = first;
      cache[slot + 1] = second;
    }
    for (let from = cache[slot + 2]!, to = cache[slot + 3]!; from < to;) {
      stream[length++] = pool[from++]!;
    }
  }
  return stream.slice(0, length);
}

function analyseInto(cache: Int32Array, slot: number, word: string): void {
  const found = terms(word);
  if (pooled + found.length > POOL_SIZE) {
    cache.fill(0);
    pooled = 0;
  }
  cache[slot + 2] = pooled;
  for (const term of found) pool[pooled++] = keyOf(term);
  if (found.length > 2) pool[pooled - 1]! |= TERM_KIND.wholeIdentifier;
  cache[slot + 3] = pooled;
}

function lineKind(text: string, start: number): number {
  let at = start;
  while (at < text.length && (text.charCodeAt(at) === SPACE || text.charCodeAt(at) === TAB)) at++;
  const code = at < text.length ? text.charCodeAt(at) : NEWLINE;
  return code === SLASH || code === STAR || code === HASH ? LINE.comment : LINE.code;
}

function doubled(array: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(array.length * 2);
  larger.set(array);
  return larger;
}
