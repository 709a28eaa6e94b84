// An `import` of node:test cannot be seen, and a reporter would replace the user's and miss filtered
// tests. But each test is an AsyncResource, whose constructor assigns `pendingSubtests`.
"use strict";
const { AsyncResource } = require("async_hooks");

const hook = () => require("./node_test.cjs");

Object.defineProperty(AsyncResource.prototype, "pendingSubtests", {
  configurable: true,
  set(value) {
    Object.defineProperty(this, "pendingSubtests", { value, writable: true, enumerable: true, configurable: true });
    hook().onTest(this);
  },
});

if (process.env.NODE_TEST_CONTEXT) {
  hook().watchFile();
} else {
  // `node test.js` may stop before it declares a test.
  const isImported = () => process.moduleLoadList.includes("NativeModule test");
  process.once("uncaughtExceptionMonitor", (error) => isImported() && hook().onFirstError(error));
}
