import { setTimeout as delay } from "node:timers/promises";

const BATCH_RECORDS = 500;
const BATCH_CHARACTERS = 500_000;
const TURN_MS = 1000;
/** A writer that waits for the database tries again every 100 ms. */
const PAUSE_MS = 120;

/** Lines with their numbers from 1, less the blank ones, in batches that are quick to store. */
export function* batchesOf(lines: string[]): Generator<{ number: number; text: string }[]> {
  let [batch, size] = [new Array<{ number: number; text: string }>(), 0];
  for (const [at, text] of lines.entries()) {
    if (text.trim() === "") continue;
    batch.push({ number: at + 1, text });
    if (batch.length < BATCH_RECORDS && (size += text.length) < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Gives batches to be written, pausing often and long enough for other writers to have a turn. */
export async function* takingTurns<Batch>(batches: Iterable<Batch>): AsyncGenerator<Batch> {
  let since = performance.now();
  for (const batch of batches) {
    if (performance.now() - since > TURN_MS) {
      await delay(PAUSE_MS);
      since = performance.now();
    }
    yield batch;
  }
}
