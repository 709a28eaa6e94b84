"use strict";
const Module = require("module");

/** Replaces a method with `replacement(callOriginal, ...args)`. `callOriginal()` reuses the arguments. */
function around(owner, name, replacement) {
  const original = owner[name];
  if (!original) return;
  owner[name] = function (...args) {
    const callOriginal = (...changed) => original.apply(this, changed.length > 0 ? changed : args);
    return replacement.call(this, callOriginal, ...args);
  };
}

/** Makes a module's exports writable, which compilers define as getters, and returns them. */
function writableExports(module) {
  const { exports } = module;
  return module.exports = Object.defineProperty({ ...exports }, "__esModule", { value: exports.__esModule });
}

const watchers = [];

/** Calls back with each CommonJS module whose path, with `/`, matches, before its importer sees it. */
function afterLoad(pattern, callback) {
  watchers.push({ pattern, callback });
}

/** The CommonJS modules that are loading now, outermost first. */
const loading = [];

const { load } = Module.prototype;
Module.prototype.load = function (filename) {
  let result;
  loading.push(filename);
  try {
    result = load.apply(this, arguments);
  } finally {
    loading.pop();
  }
  const path = filename.replace(/\\/g, "/");
  for (const { pattern, callback } of watchers) if (pattern.test(path)) callback(this);
  return result;
};

const exitListeners = [];

/** Calls back after all of the program's own exit listeners, which may still set the exit code. */
function atExit(callback) {
  if (exitListeners.push(callback) > 1) return;
  const { emit, reallyExit } = process;
  const drain = () => {
    while (exitListeners.length > 0) exitListeners.shift()();
  };
  process.emit = function (event) {
    if (event !== "exit") return emit.apply(this, arguments);
    try {
      return emit.apply(this, arguments);
    } finally {
      drain();
    }
  };
  // A listener that calls `process.exit()` again never returns.
  process.reallyExit = function (code) {
    if (!process._exiting) return reallyExit.call(this, code);
    drain();
    return reallyExit.call(this, process.exitCode ?? code);
  };
}

module.exports = { afterLoad, around, atExit, loading, writableExports };
