import { createHash, type Hash } from "node:crypto";

/** A new SHA-256 hash. */
export function newSha256(): Hash {
  return createHash("sha256");
}

/** The SHA-256 of text or bytes, in hex. */
export function sha256(content: string | Uint8Array): string {
  return newSha256().update(content).digest("hex");
}
