// Required by each of Vitest's workers. It records until the worker reports its files as done.
"use strict";
const { MessagePort } = require("worker_threads");
const { around } = require("./patch.cjs");
const recorder = require("./recorder.cjs");

recorder.start({ once: true });

function onMessage(send, message) {
  // Before version 4, the message is Tinypool's.
  if (message?.type === "testfileFinished" || (message?.taskId !== undefined && "result" in message)) {
    const files = globalThis.__vitest_worker__?.ctx?.files ?? [];
    if (files.length > 0) recorder.finish(files.map((file) => file.filepath ?? file));
  }
  return send();
}

around(process, "send", onMessage);
around(MessagePort.prototype, "postMessage", onMessage);
