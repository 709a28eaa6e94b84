import { sha256 } from "../../lib/hash.ts";

/** A 128-bit hash of text, in hex: one is kept for every memory and citation, so size counts. */
export function shortHash(text: string): string {
  return sha256(text).slice(0, 32);
}
