import type { Hash } from "node:crypto";

/** A new SHA-256 hash. The module takes 20 ms to load, so only those who hash pay for it. */
export function newSha256(): Hash {
  // deno-lint-ignore no-process-global
  return process.getBuiltinModule("node:crypto").createHash("sha256");
}

/** The SHA-256 of text or bytes, in hex. */
export function sha256(content: string | Uint8Array): string {
  return newSha256().update(content).digest("hex");
}
