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
  if (!out.isFile()) return out.isFIFO() && !err.isFIFO() ? "data" : "captured";
  if (isClaudeCapture(out)) return "captured";
  return isSameFile(out, err) ? "data" : "file";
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
