import { stripVTControlCharacters } from "node:util";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project/project.ts";
import { runProcessTree, shellCommand } from "../lib/process.ts";
import { clip } from "../lib/text/phrases.ts";
import { redactorFor } from "../secrets/mod.ts";
import type { CheckDefinition } from "./engine/definition.ts";

const KEPT_CHARACTERS = 8_000;
/** One dumped value or minified line must not crowd out the lines that explain a failure. */
const LINE_CHARACTERS = 1_000;
/** Far more is held until the end, so that cutting never splits a secret before it is redacted. */
const HELD_CHARACTERS = 64_000;
/** CI keeps test runners out of watch mode, and Python's bytecode would change the tree. */
const UNATTENDED = { CI: "true", NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" };

/** Runs one check in the project's root, and returns how it ended with the end of its output. */
export async function runCheck(project: Project, check: CheckDefinition, signal?: AbortSignal) {
  const start = performance.now();
  let held = "";
  const { exitCode, stopped } = await runProcessTree(shellCommand(check.command), {
    cwd: project.root,
    env: { ...UNATTENDED, ...Deno.env.toObject(), PWD: project.root },
    timeoutMs: check.timeoutSeconds * 1000,
    signal,
    onOutput: (text) => {
      held += text;
      if (held.length > 2 * HELD_CHARACTERS) held = held.slice(-HELD_CHARACTERS);
    },
  });
  if (stopped === "aborted") throw new Refusal("unavailable", "Cannot verify: it was interrupted");
  return {
    exitCode,
    timedOut: stopped === "timeout",
    durationMs: Math.round(performance.now() - start),
    output: redactorFor(project, "now")(stripVTControlCharacters(held)).split("\n").map((line) =>
      clip(line, LINE_CHARACTERS)
    ).join("\n").slice(-KEPT_CHARACTERS).toWellFormed(),
    endedAt: Date.now(),
  };
}
