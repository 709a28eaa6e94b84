import { fstatSync, globSync, type Stats, statSync } from "node:fs";
import { tmpdir } from "node:os";

/**
 * What becomes of our standard output.
 * - `terminal`: a person reads it.
 * - `captured`: whoever started us collects it, and standard error in the same way.
 * - `file`: it alone is redirected to a file.
 * - `data`: it is piped on, or shares a file with standard error. It may be kept, or be shown.
 */
export type OutputUse = "terminal" | "captured" | "file" | "data";

/** Tells from the two output streams what becomes of standard output. */
export function outputUse(): OutputUse {
  if (Deno.stdout.isTerminal()) return "terminal";
  const [out, err] = [fstatSync(1), fstatSync(2)];
  if (out.isFIFO()) return !err.isFIFO() || isInPipeline() ? "data" : "captured";
  if (!out.isFile()) return "captured";
  if (isClaudeCapture(out)) return "captured";
  return isSameFile(out, err) ? "data" : "file";
}

/** Deno does not let a program with limited permissions look into `/proc`, so a shell does. */
const FIND_PIPELINE = `ours=/proc/$1/fd; pid=$1
while [ /proc/$pid/fd/2 -ef $ours/2 ]; do
  [ /proc/$pid/fd/1 -ef $ours/1 ] || exit 0
  pid=$(sed -n 's/^PPid:[[:space:]]*//p' /proc/$pid/status)
done; exit 1`;

/**
 * Whether a process above us has our standard error but another standard output, as the shell of a
 * pipeline does. A harness that collects the two makes both pipes.
 */
function isInPipeline(): boolean {
  if (Deno.build.os !== "linux") return false;
  const args = ["-c", FIND_PIPELINE, "sh", String(Deno.pid)];
  return new Deno.Command("/bin/sh", { args }).outputSync().success;
}

/** Claude Code collects a command's output in a file, which it then shows to the model. */
function isClaudeCapture(output: Stats): boolean {
  if (!Deno.env.has("CLAUDECODE")) return false;
  const folders = new Set([Deno.env.get("CLAUDE_CODE_TMPDIR") ?? "/tmp", tmpdir()]);
  return folders.values().some((cwd) =>
    globSync("claude*/*/*/tasks/*.output", { cwd }).some((path) => {
      const file = statSync(`${cwd}/${path}`, { throwIfNoEntry: false });
      return file && isSameFile(file, output);
    })
  );
}

function isSameFile(one: Stats, other: Stats): boolean {
  return one.dev === other.dev && one.ino === other.ino;
}
