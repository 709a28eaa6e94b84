import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { executablePath } from "../../../embedded.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { until } from "../../lib/async.ts";
import { isRecord, tryJson } from "../../lib/json.ts";
import { isSupervised } from "../supervision/control.ts";
import { alreadyRunning } from "../supervision/execute.ts";
import { crewPathsOf } from "../paths.ts";

/** Within a tool call's time limit. A checkout that takes longer goes on all the same. */
const PATIENCE_MS = 40_000;

/** Starts `graphyloop crew --run` in a session of its own, and waits until it has the run. */
export async function detachCrew(project: Project, run: string, flags: string[]): Promise<void> {
  const crewPaths = crewPathsOf(project, run);
  if (isSupervised(crewPaths)) throw alreadyRunning(run);
  Deno.mkdirSync(crewPaths.records, { recursive: true });
  const outputFile = join(crewPaths.records, "supervisor.out");
  const asked = Date.now();
  const output = openSync(outputFile, "w");
  const args = ["crew", "--run", run, "--project", project.root, "--json", ...flags];
  const child = spawn(executablePath(), args, {
    cwd: project.root,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", output, output],
  });
  closeSync(output);
  let ending: string | undefined;
  child.on("error", ({ message }) => ending = message);
  child.on("exit", () => ending = Deno.readTextFileSync(outputFile).trim());
  const hasStarted = async () =>
    (await project.engine.crew.listCrews()).some((crew) =>
      crew.run === run && crew.startedAt >= asked
    );
  await until(() => ending !== undefined || hasStarted(), { patienceMs: PATIENCE_MS });
  child.unref();
  if (ending === undefined || await hasStarted()) return;
  // Its progress, on standard error, shares the file with the one line of JSON that `--json` prints.
  const { error } = ending.split("\n").map((line) => tryJson(line)).findLast(isRecord) ?? {};
  throw new Refusal("unavailable", String(error ?? `Cannot start a crew: ${ending}`));
}
