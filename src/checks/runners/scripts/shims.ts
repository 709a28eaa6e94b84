import { join } from "node:path";
import { readProjectText, statIfPresent } from "../../../lib/files.ts";
import { quoted } from "../../../lib/text/shell.ts";
import { isOnPath } from "../path.ts";
import type { RunnerJob } from "../runner.ts";

/** A larger file is a compiled program. */
const SCRIPT_BYTES = 200_000;
const PYTHON_PROGRAMS =
  /\b(python[\d.]*|pytest|py\.test|coverage|django-admin|uv|poetry|pdm|pipenv|hatch)\b/g;

/**
 * Writes stand-ins for the programs that the environment alone cannot reach, and returns their
 * folder. Most commands need none, and then PATH stays as it is.
 */
export function writeShims(
  job: RunnerJob,
  folder: string,
  settings: { preload: string; hooks: string; root: string; original?: string },
): string | undefined {
  if (Deno.build.os === "windows") return undefined;
  const programs = new Set(
    programsToShim({ ...job, root: settings.root }).filter((name) => isOnPath(job, name)),
  );
  if (programs.size === 0) return undefined;
  const assignments = Object.entries(settings)
    .map(([name, value = ""]) => `${name}=${quoted(value)}\n`);
  Deno.writeTextFileSync(join(folder, "settings.sh"), assignments.join(""));
  const shims = join(folder, "bin");
  Deno.mkdirSync(shims);
  Deno.chmodSync(join(folder, "shim.sh"), 0o755);
  for (const name of programs) Deno.linkSync(join(folder, "shim.sh"), join(shims, name));
  return shims;
}

function programsToShim({ commands, root, original }: RunnerJob): string[] {
  const scripts = commands.flatMap((command) =>
    command.match(/[\w./-]+\.(sh|bash)\b|\.\/[\w./-]+/g) ?? []
  )
    .filter((path) => (statIfPresent(join(root, path))?.size ?? 0) < SCRIPT_BYTES)
    .map((path) => readProjectText(root, path) ?? "");
  const text = [...commands, ...scripts, readProjectText(root, "Makefile") ?? ""].join("\n");
  const python = text.match(PYTHON_PROGRAMS) ?? [];
  return [
    ...text.includes("NODE_OPTIONS") ? ["node"] : [],
    ...text.includes("PYTHONPATH") ? ["python", "python3", ...python] : [],
    ...original ? python.filter((name) => name === "uv" || name === "poetry") : [],
  ];
}
