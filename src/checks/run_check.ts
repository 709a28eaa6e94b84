import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ensureStateDir } from "../core/engine/state_files.ts";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project/project.ts";
import { keepNewest, readProjectText } from "../lib/files.ts";
import { runProcessTree, shellCommand } from "../lib/process.ts";
import { clip } from "../lib/text/phrases.ts";
import { redactorFor } from "../secrets/mod.ts";
import type { Selection } from "./affected/engine/selection.ts";
import { startRecording } from "./affected/recording.ts";
import { forThisSystem } from "./detection/portable.ts";
import type { CheckDefinition } from "./engine/definition.ts";
import type { TestReport } from "./engine/proof/test_report.ts";
import type { Ran } from "./proof/outcome.ts";
import { observe } from "./runners/observe.ts";
import { makeScratchFolder } from "./scratch_folder.ts";

const KEPT_CHARACTERS = 8_000;
/** One dumped value or minified line must not crowd out the lines that explain a failure. */
const LINE_CHARACTERS = 1_000;
/** Far more than is kept is redacted, so that cutting never splits a secret before that. */
const REDACTED_CHARACTERS = 64_000;
const LOG_CHARACTERS = 4_000_000;
const KEPT_LOGS = 12;
const MESSAGE_CHARACTERS = 1_000;

/** These wait for changes for ever, even with no terminal, unless they are told that this is CI. */
const WATCHES = /\b(?:react-scripts|craco|react-app-rewired) test\b/;
const MAY_RUN_PYTHON = /\bpy|\.py\b|\b(?:tox|nox|make|uv|poetry)\b|\.sh\b/;

/** How to run a check other than whole and in the project. */
export interface CheckOptions {
  signal?: AbortSignal;
  /** A copy or another worktree. */
  root?: string;
  /** For a copy: the root whose dependencies it borrows. */
  original?: string;
  /** Only the tests of these files. */
  only?: string[];
  /** What `selectTests` chose. It yields to `only`. */
  selection?: Selection;
  carryOn?: boolean;
  env?: Record<string, string>;
  /** Whether to keep all of its output in a file if it fails. */
  logs?: boolean;
}

/** How a check ended. */
export interface CheckResult extends Ran {
  durationMs: number;
  endedAt: number;
  /** The file of its whole output. */
  log?: string;
}

/** Runs one check, and returns how it and each of its tests ended. All of that is redacted. */
export async function runCheck(
  project: Project,
  check: CheckDefinition,
  { root = project.root, original, only, carryOn = false, signal, ...options }: CheckOptions = {},
): Promise<CheckResult> {
  const commands = [check.command, ...Object.values(check.scripts)];
  const env = { ...unattended(root, commands), ...Deno.env.toObject(), ...options.env, PWD: root };
  const scratch = makeScratchFolder();
  try {
    const junit = check.junit ?? [];
    const some = !only && options.selection?.kind === "some" ? options.selection : undefined;
    const choice = some ? { only: some.only, spared: some.spared, first: some.nearest } : { only };
    const isOwnRun = root === project.root && !only;
    const recording = isOwnRun
      ? await startRecording(project, check, scratch, options.selection)
      : undefined;
    const job = { root, commands, scratch, env, junit, carryOn, original };
    const observer = observe({ ...job, ...choice, traces: recording?.traces });
    const start = performance.now();
    let held = "";
    const { exitCode, stopped } = await runProcessTree(
      shellCommand(forThisSystem(check.command, root)),
      {
        cwd: root,
        env,
        timeoutMs: check.timeoutSeconds * 1000,
        signal,
        onOutput: (text, stream) => {
          observer.onOutput(text, stream);
          held += text;
          if (held.length > 2 * LOG_CHARACTERS) held = held.slice(-LOG_CHARACTERS);
        },
      },
    );
    if (stopped === "aborted") {
      throw new Refusal("unavailable", "Cannot verify: it was interrupted");
    }
    const durationMs = Math.round(performance.now() - start);
    // The check may have written an env file.
    const redact = redactorFor(project, "now");
    const report = redacted((await observer.report())!, redact);
    const hasFailed = exitCode !== 0 || report.tests.some(({ status }) => status === "failed");
    await recording?.keep(report, { hasFailed, timedOut: stopped === "timeout" });
    const logs = options.logs && hasFailed;
    const shown = held.slice(logs ? -LOG_CHARACTERS : -REDACTED_CHARACTERS);
    const text = redact(stripVTControlCharacters(shown));
    return {
      exitCode,
      timedOut: stopped === "timeout",
      durationMs,
      output: text.slice(-REDACTED_CHARACTERS).split("\n").map((line) =>
        clip(line, LINE_CHARACTERS)
      )
        .join("\n").slice(-KEPT_CHARACTERS).toWellFormed(),
      endedAt: Date.now(),
      report,
      carryOn,
      // A cut may have left the end of a secret in the first line.
      log: logs ? keepLog(project, shown === held ? text : text.replace(/.*/, "…")) : undefined,
    };
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

/** A check gets the user's environment as it is, but for what would make it hang or void itself. */
function unattended(root: string, commands: string[]): Record<string, string> {
  const leavesBytecode = commands.some((command) => MAY_RUN_PYTHON.test(command)) &&
    !/__pycache__|\*\.py[c[]/.test(readProjectText(root, ".gitignore") ?? "");
  return {
    ...commands.some((command) => WATCHES.test(command)) && { CI: "true" },
    ...leavesBytecode && { PYTHONDONTWRITEBYTECODE: "1" },
  };
}

function redacted(report: TestReport, redact: (text: string) => string): TestReport {
  const message = (text: string) =>
    clip(redact(stripVTControlCharacters(text)), MESSAGE_CHARACTERS);
  // One pass over all the names tells that none holds a secret, far sooner than one for each.
  const names = report.tests.map(({ name, file }) => `${name}\n${file}`).join("\n");
  const hide = redact(names) === names ? (text: string) => text : redact;
  return {
    ...report,
    otherFailure: report.otherFailure && message(report.otherFailure),
    unloaded: report.unloaded.map((suite) => ({
      suite: redact(suite.suite),
      message: message(suite.message),
    })),
    tests: report.tests.map((test) => ({
      ...test,
      suite: hide(test.suite),
      file: hide(test.file),
      name: hide(test.name),
      title: hide(test.title),
      message: test.message && message(test.message),
      place: test.place && redact(test.place),
    })),
  };
}

function keepLog(project: Project, text: string): string {
  const folder = join(project.stateDir, "logs");
  ensureStateDir(project);
  Deno.mkdirSync(folder, { recursive: true });
  const path = join(folder, `${crypto.randomUUID().slice(0, 6)}.log`);
  Deno.writeTextFileSync(path, text);
  keepNewest(folder, KEPT_LOGS);
  return path;
}
