// Locks among processes. The system drops one when its holder dies, so none is ever stale.
import { dirname } from "node:path";
import { until, type WaitOptions } from "./async.ts";
import { ifPresent, statIfPresent } from "./files.ts";

/** Blocks the thread until this process alone holds a lock file. The holder may remove the file. */
export function lockSync(path: string): Disposable {
  return acquire(path, (file) => (file.lockSync(true), true))!;
}

/** Waits for a lock file without blocking. `undefined` if time ran out or the wait was aborted. */
export async function lock(
  path: string,
  { onWait, ...wait }: WaitOptions & { onWait?: () => void } = {},
): Promise<Disposable | undefined> {
  let held: Disposable | undefined;
  await until(() => {
    held = acquire(path, (file) => file.tryLockSync(true));
    if (!held) onWait?.();
    return held !== undefined;
  }, wait);
  return held;
}

/** Whether anybody holds a lock file. */
export function isLocked(path: string): boolean {
  using file = ifPresent(() => Deno.openSync(path));
  if (!file) return false;
  if (!file.tryLockSync(false)) return true;
  file.unlockSync();
  return false;
}

function acquire(path: string, take: (file: Deno.FsFile) => boolean): Disposable | undefined {
  Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  using undo = new DisposableStack();
  const file = undo.use(Deno.openSync(path, { write: true, create: true, mode: 0o600 }));
  if (!take(file)) return undefined;
  // Closing is not enough: a child that is being started holds a copy of the file for a moment.
  undo.defer(() => file.unlockSync());
  // A lock on a file that the holder before us removed excludes nobody.
  return statIfPresent(path)?.ino === file.statSync().ino ? undo.move() : acquire(path, take);
}
