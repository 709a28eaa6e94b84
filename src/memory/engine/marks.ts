import type { Store } from "../../core/engine/store.ts";

/** Reads a small fact about the store. */
export function readMark(store: Store, key: string): string | undefined {
  return store.get<{ value: string }>("SELECT value FROM memory_marks WHERE key = ?", key)?.value;
}

/** Records a small fact about the store. */
export function writeMark(store: Store, key: string, value: string): void {
  store.run("INSERT OR REPLACE INTO memory_marks VALUES (?, ?)", key, value);
}
