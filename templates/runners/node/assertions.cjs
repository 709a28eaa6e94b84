// Tries the standard assertions on plain falsehoods, once the tests are over.
"use strict";

const nothing = () => {};
const ASSERT = {
  ok: [false],
  equal: [1, 2],
  strictEqual: [1, 2],
  deepEqual: [[1], [2]],
  deepStrictEqual: [[1], [2]],
  notEqual: [1, 1],
  notStrictEqual: [1, 1],
  notDeepEqual: [[1], [1]],
  notDeepStrictEqual: [[1], [1]],
  match: ["a", /b/],
  doesNotMatch: ["a", /a/],
  throws: [nothing, Error],
  ifError: [1],
  fail: [],
};
const EXPECT = {
  toBe: [1, 2],
  toEqual: [1, 2],
  toStrictEqual: [1, 2],
  toMatchObject: [{ a: 1 }, { a: 2 }],
  toBeTruthy: [false],
  toBeFalsy: [true],
  toBeNull: [1],
  toBeDefined: [undefined],
  toBeUndefined: [1],
  toBeCloseTo: [1, 2],
  toBeGreaterThan: [1, 2],
  toBeLessThan: [2, 1],
  toContain: ["a", "b"],
  toMatch: ["a", /b/],
  toHaveLength: ["a", 2],
  toHaveProperty: [{}, "a"],
  toThrow: [nothing],
};

function passing(falsehoods, label, attempt) {
  return Object.keys(falsehoods).filter((name) => {
    try {
      attempt(name, falsehoods[name]);
      return true;
    } catch {
      return false;
    }
  }).map((name) => `${label}.${name}`);
}

/** The names of those that no longer fail, in node:assert if it is loaded and in each `expect`. */
function disarmedAssertions(...expects) {
  const asserts = process.moduleLoadList.includes("NativeModule assert") ? [require("assert"), require("assert").strict] : [];
  // Given an error, they throw it and spend nothing on a message.
  const error = new Error("A falsehood");
  return [...new Set([
    ...asserts.flatMap((assert) => passing(ASSERT, "assert", (name, values) => assert[name](...values, error))),
    ...[...new Set(expects)].filter(Boolean).flatMap((expect) =>
      passing(EXPECT, "expect", (name, [actual, ...expected]) => expect(actual)[name](...expected))
    ),
  ])];
}

module.exports = { disarmedAssertions };
