// Notes what tests reach besides the functions that they run: files, and other processes.
"use strict";
const fs = require("fs");
const { syncBuiltinESMExports } = require("module");
const { basename, isAbsolute, resolve, sep } = require("path");
const { fileURLToPath } = require("url");
const { job } = require("./job.cjs");

const DEPENDENCY = /(^|\/)(node_modules|\.yarn|\.git)\//;
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte)$/;

/** A file's path from the root, with `/`, if it is the project's own. */
function inProject(path) {
  if (!isAbsolute(path) || !resolve(path).startsWith(job.root + sep)) return undefined;
  const inside = resolve(path).slice(job.root.length + 1).split(sep).join("/");
  return DEPENDENCY.test(inside) ? undefined : inside;
}

/** Calls back before a function runs. A proxy keeps its name and its other properties. */
function before(owner, name, callback) {
  const handler = {
    apply: (target, self, args) => (callback(args, handler.apply), Reflect.apply(target, self, args)),
    construct: (target, args, derived) => (callback(args), Reflect.construct(target, args, derived)),
  };
  owner[name] = new Proxy(owner[name], handler);
}

/** Whether the project's own code called a function, rather than a loader or a stack trace's formatter. */
function isCalledByProject(called) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const error = {};
  Error.prepareStackTrace = (_, sites) => sites;
  Error.stackTraceLimit = 1;
  Error.captureStackTrace(error, called);
  const file = error.stack?.[0]?.getFileName?.() ?? "";
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Boolean(inProject(file.startsWith("file:///") ? fileURLToPath(file) : file));
}

/** Reports each file of the project that is read, and each process or thread that may run its code. */
function watchReach({ onRead, onProcess }) {
  const read = ([path], called) => {
    const name = path?.protocol === "file:" && !path.host ? fileURLToPath(path.href) : path;
    const file = typeof name === "string" && inProject(resolve(name));
    if (file && (!SOURCE.test(file) || isCalledByProject(called))) onRead(file);
  };
  for (const name of ["readFile", "readFileSync", "open", "openSync"]) before(fs, name, read);
  for (const name of ["readFile", "open"]) before(fs.promises, name, read);

  const isTool = (program) => job.systemTools.includes(basename(String(program), ".exe"));
  const processes = require("child_process");
  before(processes.ChildProcess.prototype, "spawn", ([options]) => isTool(options?.file) || onProcess());
  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    before(processes, name, ([program]) => isTool(/^[\w -]+$/.test(program) ? program.split(" ")[0] : program) || onProcess());
  }
  before(require("worker_threads"), "Worker", ([script]) => /[\\/]esbuild[\\/]/.test(script) || onProcess());
  syncBuiltinESMExports();
}

module.exports = { inProject, watchReach };
