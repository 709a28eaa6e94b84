// In a copy of the project, the borrowed packages really lie in the original, and may lead back to it.
"use strict";
const { existsSync, readdirSync, unlinkSync } = require("fs");
const Module = require("module");
const { dirname, join, resolve, sep } = require("path");
const { fileURLToPath } = require("url");
const { job, realPath } = require("./job.cjs");
const { around } = require("./patch.cjs");

const CACHE = /^\.(cache|vite)/;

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
    if (!existsSync(packages) || !isWithin(job.root, realPath(packages))) continue;
    for (const entry of readdirSync(packages, { withFileTypes: true })) {
      if (CACHE.test(entry.name) && entry.isSymbolicLink()) unlink(join(packages, entry.name));
    }
  }
}

function unlink(path) {
  try {
    unlinkSync(path);
  } catch (error) {
    // Another process of the same command was first.
    if (error.code !== "ENOENT") throw error;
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
