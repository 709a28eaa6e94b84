/** The stamp of a file that may change again unnoticed. It proves nothing. */
export const UNSETTLED = 0;

/** The stamp of a file that is not there. */
export const ABSENT = -1;

/**
 * A number that differs once a file has changed, without reading it. It covers the change time and
 * the inode, since tools that restore a file also restore its size and `mtime`. Take it before
 * reading the file. A larger `marginMs` also allows for a slow write, or a server's clock.
 */
export function stampOf(info: Deno.FileInfo, marginMs = 20): number {
  const modified = info.mtime?.getTime() ?? 0;
  const changed = info.ctime?.getTime() ?? modified;
  const now = Date.now();
  if (isInTick(modified, now, marginMs) || isInTick(changed, now, marginMs)) return UNSETTLED;
  return momentaryStampOf(info);
}

/** A file's stamp even if it is not settled. A different one proves that the file was touched. */
export function momentaryStampOf({ size, mtime, ctime, ino, mode }: Deno.FileInfo): number {
  const modified = mtime?.getTime() ?? 0;
  let [low, high] = [0, 0];
  for (const value of [size, modified, ctime?.getTime() ?? modified, ino ?? 0, mode ?? 0]) {
    low = Math.imul(low ^ value, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ low ^ value / 2 ** 32, 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

/** Whether a file that has `stamp` now is certainly as it was when it had `earlier`. */
export function isUnchanged(stamp: number, earlier: number | undefined): boolean {
  return stamp !== UNSETTLED && stamp === earlier;
}

// A second write within one tick of the file system's clock would leave the same times. A time in
// whole seconds is the sign of a clock that ticks every two.
function isInTick(time: number, now: number, marginMs: number): boolean {
  return Math.abs(now - time) <= Math.max(marginMs, time % 1000 === 0 ? 2000 : 0);
}
