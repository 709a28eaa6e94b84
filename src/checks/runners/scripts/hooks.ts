import { delimiter, join, resolve } from "node:path";
import { ASSET_ROOT } from "../../../../embedded.ts";
import { ifPresent } from "../../../lib/files.ts";
import type { RunnerJob } from "../runner.ts";
import { writeShims } from "./shims.ts";

/** Keeps package managers and Python from writing to the environment that a copy borrows. */
const LEAVE_ORIGINAL_ALONE = {
  PYTHONDONTWRITEBYTECODE: "1",
  UV_NO_SYNC: "1",
  pnpm_config_verify_deps_before_run: "false",
};

/** Programs that libraries start for their own ends, and that run none of the project's code. */
const SYSTEM_TOOLS = `esbuild git uname file ldconfig ldd objdump getconf sysctl lscpu ps pgrep kill
  which stty tput`.split(/\s+/);

/** What was put at the front of a variable, for a runner to take out again. */
interface Addition {
  name: string;
  part: string;
  separator: string;
  wasSet: boolean;
}

/** A job as the hooks read it. Paths are absolute, with their links followed. */
export interface HookJob {
  root: string;
  original?: string;
  only?: string[];
  spared?: RunnerJob["spared"];
  first: string[];
  carryOn: boolean;
  /** The folder in which each runner keeps its journal. */
  journals: string;
  /** The folder in which processes note what their tests ran, if they are to. */
  traces?: string;
  systemTools: string[];
  additions: Addition[];
  /** The variables that a runner sets, to tell hooks that stay in place that a test started them. */
  insideRunner: Record<string, string>;
}

/** Writes the hooks to the job's scratch folder, and has its environment load them. */
export function installHooks(job: RunnerJob): HookJob {
  const folder = join(Deno.realPathSync(job.scratch), "hooks");
  copyAssets(join(ASSET_ROOT, "templates", "runners"), folder);
  const root = Deno.realPathSync(job.root);
  const original = job.original && Deno.realPathSync(job.original);
  const preload = `--require "${join(folder, "node", "preload.cjs").replace(/["\\]/g, "\\$&")}"`;
  const hooks = join(folder, "python");
  const shims = writeShims(job, join(folder, "shell"), { preload, hooks, root, original });

  const additions = [prepend(job.env, "NODE_OPTIONS", preload, " ")];
  const pythonPath = prepend(job.env, "PYTHONPATH", hooks, delimiter);
  // In a copy, the Python processes that tests start need their imports redirected too.
  if (original) Object.assign(job.env, LEAVE_ORIGINAL_ALONE);
  else additions.push(pythonPath);
  // Tests may install into environments of their own, so this one stops at the runner.
  if (original && !job.env.PIP_DRY_RUN) additions.push(prepend(job.env, "PIP_DRY_RUN", "1", " "));
  if (shims) additions.push(prepend(job.env, "PATH", shims, delimiter));

  const real = (file: string) =>
    ifPresent(() => Deno.realPathSync(resolve(root, file))) ?? resolve(root, file);
  const hookJob: HookJob = {
    root,
    original,
    only: job.only?.map(real),
    spared: job.spared &&
      Object.fromEntries(Object.entries(job.spared).map(([file, tests]) => [real(file), tests])),
    first: job.first?.map(real) ?? [],
    carryOn: job.carryOn,
    journals: join(folder, "journals"),
    traces: job.traces,
    systemTools: SYSTEM_TOOLS,
    additions,
    insideRunner: original ? { GRAPHYLOOP_INSIDE_RUNNER: "1" } : {},
  };
  Deno.mkdirSync(hookJob.journals);
  const json = JSON.stringify(hookJob);
  Deno.writeTextFileSync(join(folder, "job.json"), json);
  Deno.writeTextFileSync(
    join(hooks, "graphyloop_hooks", "job_data.py"),
    `true, false = True, False\nJOB = ${json}\n`,
  );
  return hookJob;
}

/** A compiled executable's assets are not files that another program can open. */
function copyAssets(from: string, to: string): void {
  Deno.mkdirSync(to, { recursive: true });
  for (const { name, isDirectory } of Deno.readDirSync(from)) {
    if (isDirectory) copyAssets(join(from, name), join(to, name));
    else Deno.writeFileSync(join(to, name), Deno.readFileSync(join(from, name)));
  }
}

function prepend(env: RunnerJob["env"], name: string, part: string, separator: string): Addition {
  const value = env[name];
  env[name] = value ? part + separator + value : part;
  return { name, part, separator, wasSet: value !== undefined };
}
