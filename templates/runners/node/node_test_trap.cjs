// An `import` of node:test cannot be seen, and a reporter would replace the user's and miss filtered
// tests. But each test is an AsyncResource, whose constructor assigns `pendingSubtests`.
"use strict";
const { AsyncResource } = require("async_hooks");
const { isInsideRunner } = require("./job.cjs");

let loaded;
/** `undefined` in another runner's process, where it is a test that uses node:test. */
const hook = () => loaded = loaded ?? (isInsideRunner() ? undefined : require("./node_test.cjs"));

Object.defineProperty(AsyncResource.prototype, "pendingSubtests", {
  configurable: true,
  set(value) {
    Object.defineProperty(this, "pendingSubtests", { value, writable: true, enumerable: true, configurable: true });
    hook()?.onTest(this);
  },
});

if (process.env.NODE_TEST_CONTEXT) {
  hook().watchExports();
  hook().watchFile();
} else {
  // `node test.js` may stop before it declares a test.
  const isImported = () => process.moduleLoadList.includes("NativeModule test");
  process.once("uncaughtExceptionMonitor", (error) => isImported() && hook()?.onFirstError(error));
  let hasDrained = false;
  process.once("beforeExit", () => hasDrained = true);
  process.once("exit", () => !hasDrained && isImported() && hook()?.onExit());
}
