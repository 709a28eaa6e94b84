// Sees for itself how each test's function ends, since the code under test can reach the runner.
"use strict";
const { isPromise } = require("util").types;
const { apply } = Reflect;
const { then } = Promise.prototype;

const DECLARERS = ["it", "test", "specify"];

/** The body that a test file is handing to a replaced `it`, which may pass on another. */
let declaring;

/** Stands in for a function. `onChange` is told each `BodyState` of src/checks/runners/scripts/results.ts. */
function watched(fn, onChange, { mayTakeCallback = true } = {}) {
  return new Proxy(fn, {
    get: (_, key) => key === "toString" ? () => fn.toString() : fn[key],
    apply(_, self, args) {
      let hasThrown = false;
      const end = (throws) => {
        hasThrown = hasThrown || throws;
        onChange(hasThrown ? "threw" : "returned");
      };
      const last = args.length - 1;
      const takesCallback = mayTakeCallback && fn.length > last && typeof args[last] === "function";
      if (takesCallback) {
        args[last] = new Proxy(args[last], {
          apply: (done, owner, given) => (end(Boolean(given[0])), apply(done, owner, given)),
        });
      }
      const returned = (value) => (takesCallback || end(false), value);
      const threw = (error) => {
        end(true);
        throw error;
      };
      onChange("unfinished");
      try {
        const result = apply(fn, self, args);
        // Any other `then` may start work, such as a request, each time that it is called.
        return isPromise(result) ? apply(then, result, [returned, threw]) : returned(result);
      } catch (error) {
        return threw(error);
      }
    },
  });
}

/** Watches the function at `owner[key]`. The result's `state` is that of its latest try. */
function bodyAt(owner, key) {
  const body = { state: "unentered" };
  owner[key] = watched(owner[key], (state) => body.state = state);
  return body;
}

/** Watches a test that is being declared. */
function watchBody(test) {
  return declaring ?? (typeof test.fn === "function" ? bodyAt(test, "fn") : undefined);
}

/** Keeps sight of the bodies that are given to whatever later replaces an object's `it` or `test`. */
function watchDeclarers(owner) {
  for (const name of DECLARERS) {
    let { value, configurable, enumerable } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    if (typeof value !== "function" || !configurable) continue;
    const set = (other) => value = typeof other === "function" ? new Proxy(other, { apply: declare }) : other;
    Object.defineProperty(owner, name, { configurable, enumerable, get: () => value, set });
  }
}

function declare(declarer, self, args) {
  const at = args.findIndex((argument) => typeof argument === "function");
  if (declaring || at < 0) return apply(declarer, self, args);
  declaring = bodyAt(args, at);
  try {
    return apply(declarer, self, args);
  } finally {
    declaring = undefined;
  }
}

module.exports = { watchBody, watchDeclarers, watched };
