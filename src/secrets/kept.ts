// Files in the state folder that only save time. One that cannot be read or written is no fault.
import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { ifReadable, readTextIfPresent, statIfPresent } from "../lib/files.ts";
import { tryJson } from "../lib/json.ts";
import { OWNER_ONLY, replaceFile } from "../lib/replace_file.ts";
import { decodeLossily } from "../lib/text/decode.ts";

/** What {@linkcode keep} last wrote under this name. */
export function readKept(stateDir: string, name: string): unknown {
  return tryJson(ifReadable(() => readTextIfPresent(join(stateDir, name), decodeLossily)));
}

/** Keeps a value for later processes, if the project has state and there is room. */
export function keep(stateDir: string, name: string, value: unknown): void {
  if (!statIfPresent(stateDir)) return;
  try {
    replaceFile(join(stateDir, name), JSON.stringify(value), { mode: OWNER_ONLY, durable: false });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
