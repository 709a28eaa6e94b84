// In a copy of the project, the borrowed packages really lie in the original, and may lead back to it.
"use strict";
const { existsSync, lstatSync, unlinkSync } = require("fs");
const Module = require("module");
const { dirname, join, resolve, sep } = require("path");
const { fileURLToPath } = require("url");
const { job, realPath } = require("./job.cjs");
const { around } = require("./patch.cjs");

const CACHES = [".cache", ".vite", ".vite-temp", ".vitest"];

const isWithin = (folder, path) => (path + sep).startsWith(folder + sep);

function isOriginal(path) {
  return isWithin(job.original, path) && !isWithin(job.root, path) &&
    !/[\\/](node_modules|\.yarn)[\\/]/.test(path.slice(job.original.length));
}

/** Sends `require()` from the original's files to the copy's, and keeps caches out of the original. */
function stayInCopy() {
  around(Module, "_resolveFilename", (resolveFilename) => {
    const file = resolveFilename();
    const counterpart = isOriginal(file) && job.root + file.slice(job.original.length);
    return counterpart && existsSync(counterpart) ? counterpart : file;
  });
  for (let folder = process.cwd(); isWithin(job.root, folder); folder = dirname(folder)) {
    const packages = join(folder, "node_modules");
    if (!isWithin(job.root, realPath(packages))) continue;
    for (const cache of CACHES.map((name) => join(packages, name))) {
      try {
        if (lstatSync(cache).isSymbolicLink()) unlinkSync(cache);
      } catch (error) {
        if (error.code !== "ENOENT") throw error;
      }
    }
  }
}

/** Journals those of the files that are the original's. */
function writeLeaks(journal, files) {
  journal.write(...files.map((file) => resolve(file)).filter(isOriginal).map((leaked) => ({ leaked })));
}

/** The files that this process has run. Only the debugger lists ES modules. */
function loadedFiles() {
  const files = Object.keys(require.cache);
  const session = new (require("inspector").Session)();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (url.startsWith("file:///")) files.push(fileURLToPath(url));
  });
  session.post("Debugger.enable");
  session.disconnect();
  return files;
}

module.exports = { loadedFiles, stayInCopy, writeLeaks };
