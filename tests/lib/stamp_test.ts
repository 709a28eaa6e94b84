import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { isUnchanged, stampOf, UNSETTLED } from "../../src/lib/stamp.ts";

const LONG_AGO = 1_600_000_000_123;
const FILE = { size: 10, mtime: LONG_AGO, ctime: LONG_AGO, ino: 7, mode: 0o644 };

function stampWith(change, marginMs?: number) {
  const { mtime, ctime, ...rest } = { ...FILE, ...change };
  return stampOf({ ...rest, mtime: new Date(mtime), ctime: new Date(ctime) }, marginMs);
}

Deno.test("a stamp differs when any of size, times, inode and mode do", () => {
  assertEquals(isUnchanged(stampWith({}), stampWith({})), true);
  const fields = fc.subarray(Object.keys(FILE), { minLength: 1 });
  const step = fc.oneof(fc.integer({ min: 1 }), fc.constant(2 ** 32));
  fc.assert(
    fc.property(fields, step, (names, by) => {
      const stamp = stampWith(Object.fromEntries(names.map((name) => [name, FILE[name] + by])));
      return Number.isSafeInteger(stamp) && stamp !== stampWith({});
    }),
    { seed: 1, numRuns: 5000 },
  );
});

Deno.test("a file changed within the clock's tick is never taken as unchanged", () => {
  using clock = new DisposableStack();
  const { now } = Date;
  clock.defer(() => Date.now = now);
  Date.now = () => 1_700_000_001_500;
  const settled = (agoMs: number, marginMs?: number) =>
    stampWith({ ctime: Date.now() - agoMs }, marginMs) !== UNSETTLED;
  assertEquals([settled(5), settled(100), settled(100, 2500)], [false, true, false]);
  // Whole seconds are the sign of a coarse clock.
  assertEquals([settled(1500), settled(2500)], [false, true]);
  assertEquals(isUnchanged(UNSETTLED, UNSETTLED), false);
});
