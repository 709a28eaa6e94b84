// A reporter given on the command line would replace the config's, so the Vitest class is patched.
"use strict";
const { existsSync, readFileSync } = require("fs");
const { dirname, join } = require("path");
const { pathToFileURL } = require("url");
const { isSelected, job, realPath } = require("./job.cjs");
const { around } = require("./patch.cjs");
const { startSession } = require("./session.cjs");
const { readFiles } = require("./vitest_tasks.cjs");
const { addToWorkers } = require("./vitest_workers.cjs");
const copy = job.original && require("./copy.cjs");
const recording = job.traces && require("./vitest_recording.cjs");

/** Patches the Vitest that a command starts. That loads the same modules, and then its config. */
async function hook(command) {
  const api = join(dirname(realPath(command)), "dist", "node.js");
  if (!existsSync(api)) return;
  const prototype = await findPrototype(api);
  if (prototype) patch(prototype);
}

/** The class is not public. It is exported between chunks, or else made by `VitestPlugin()`. */
async function findPrototype(api) {
  const chunk = /^import .*\bVitest\b.* from ["'](.+)["']/m.exec(readFileSync(api, "utf8"))?.[1];
  const exports = await import(new URL(chunk ?? "", pathToFileURL(api)));
  if (chunk) return Object.values(exports).find((value) => value?.name === "Vitest")?.prototype;
  let prototype;
  Object.defineProperty(Object.prototype, "mode", {
    configurable: true,
    set() {
      prototype = Object.getPrototypeOf(this);
      throw new Error("Only the class is needed");
    },
  });
  const construction = exports.VitestPlugin();
  delete Object.prototype.mode;
  await construction.catch(() => {});
  return prototype;
}

function patch(prototype) {
  let journal;
  let isRunning = false;
  let missedCoverage = false;

  around(prototype, "start", function (start) {
    const isFirst = !journal;
    journal = journal ?? startSession("vitest", () => isRunning || journal.end());
    for (const { config } of [this, ...this.projects]) {
      if (job.carryOn) config.bail = 0;
      if (job.only) {
        Object.assign(config, { passWithNoTests: true, includeTaskLocation: true });
        config.coverage.enabled = false;
      }
    }
    if (isFirst) {
      addToWorkers([...recording?.workerArguments(this.config) ?? [], "--require", join(__dirname, "vitest_bodies.cjs")]);
    }
    return start();
  });

  around(prototype, "reportCoverage", async (reportCoverage) => {
    const before = process.exitCode;
    process.exitCode = undefined;
    await reportCoverage();
    missedCoverage = Boolean(process.exitCode);
    process.exitCode = process.exitCode || before;
  });

  around(prototype, "runFiles", async function (runFiles, allSpecs, ...rest) {
    if (!journal) return runFiles();
    const specs = allSpecs.filter((spec) => isSelected(spec.moduleId ?? spec[1]));
    if (specs.length === 0) return { testModules: [], unhandledErrors: [] };
    recording?.markUnrecorded(specs);
    isRunning = true;
    const outcome = await runFiles(specs, ...rest);
    isRunning = false;

    const files = this.state.getFiles();
    const events = readFiles(files);
    const ran = new Set(files.map(({ filepath }) => filepath));
    const missesFiles = !this.config.shard && specs.some((spec) => !ran.has(spec.moduleId ?? spec[1]));
    if (this.isCancelling || missesFiles) events.push({ endedEarly: "vitest" });
    if (missedCoverage) events.push({ otherFailure: "Coverage is below its threshold" });
    if (!this.config.dangerouslyIgnoreUnhandledErrors) {
      events.push(...this.state.getUnhandledErrors().map((error) => ({ otherFailure: String(error?.message ?? error) })));
    }
    journal.write(...events);
    if (copy) copy.writeLeaks(journal, this.projects.flatMap(resolvedFiles));

    const testsFailed = events.some(({ test, unloaded }) => unloaded || test?.status === "failed");
    if (job.carryOn && testsFailed && events.every(({ test, unloaded }) => test || unloaded)) process.exitCode = 0;
    return outcome;
  });
}

function resolvedFiles(project) {
  const server = project.vite ?? project.server;
  return Object.values(server.environments ?? [server]).flatMap(({ moduleGraph }) => [...moduleGraph.fileToModulesMap.keys()]);
}

module.exports = { hook };
