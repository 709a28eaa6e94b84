// Turns the command line's flags into calls of the installer.
import { resolve } from "node:path";
import { Refusal } from "../core/errors.ts";
import { statIfPresent } from "../lib/files.ts";
import { userHome } from "../core/project/home.ts";
import { locateProject } from "../core/project/location.ts";
import { harnessesNamed, suggest } from "./choose.ts";
import { checkForUpdate, install, type InstallOptions, uninstall, update } from "./commands.ts";
import type { InstallScope } from "./installer.ts";
import { thisMachine } from "./paths.ts";
import type { Harness } from "./profile.ts";
import { type Report, toReport } from "./report.ts";

/** The flags of `install`, `update`, `uninstall` and `doctor`. */
export interface Flags {
  harness?: string[];
  home?: string;
  project?: string;
  force?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  skipAgents?: boolean;
  skipWorkflow?: boolean;
  skipHooks?: boolean;
  noConfigMerge?: boolean;
  configDir?: string;
  graphyloopDir?: string;
}

/** Whose files the flags point at. */
export function scopeOf({ home, project, force, dryRun, configDir }: Flags): InstallScope {
  const machine = thisMachine(home === undefined ? userHome() : resolve(home));
  if (statIfPresent(machine.home)?.isDirectory === false) {
    throw new Refusal("invalid", `Cannot use "${machine.home}" as the home: it is not a folder`);
  }
  if (configDir) machine.variables.OPENCODE_CONFIG_DIR = resolve(configDir);
  return { machine, force, dryRun, project: project && locateProject(project).root };
}

/** The harnesses that the flags or `GRAPHYLOOP_HARNESS` name. */
export function namedBy({ harness }: Flags): Harness[] {
  return harnessesNamed(harness ?? [Deno.env.get("GRAPHYLOOP_HARNESS") || []].flat());
}

function optionsOf(flags: Flags): InstallOptions {
  const skipped = {
    agents: flags.skipAgents,
    rules: flags.skipWorkflow,
    hooks: flags.skipHooks,
    config: flags.noConfigMerge,
  };
  const groups = Object.keys(skipped) as (keyof typeof skipped)[];
  return { skip: groups.filter((group) => skipped[group]), folder: flags.graphyloopDir };
}

/** Installs. A person at a terminal first picks the harnesses and sees what will change. */
export async function runInstall(flags: Flags, interactive: boolean): Promise<Report> {
  const scope = scopeOf(flags);
  const named = namedBy(flags);
  let harnesses = named.length > 0 ? named : suggest(scope.machine);
  const run = (scope: InstallScope) =>
    toReport("install", scope, install(scope, harnesses, optionsOf(flags)));
  if (!interactive || flags.yes || flags.dryRun) return run(scope);
  const { confirmChanges, pickHarnesses } = await import("./guided.ts");
  if (named.length === 0) harnesses = await pickHarnesses(scope.machine, harnesses);
  if (harnesses.length > 0 && await confirmChanges(run({ ...scope, dryRun: true }))) {
    return run(scope);
  }
  return { ...toReport("install", scope, { outcomes: [], notes: [] }), ok: false };
}

/** Updates. */
export function runUpdate(flags: Flags): Report {
  const scope = scopeOf(flags);
  return toReport("update", scope, update(scope, namedBy(flags), optionsOf(flags)));
}

/** Compares the install with this program. */
export function runUpdateCheck(flags: Flags) {
  return checkForUpdate(scopeOf(flags), namedBy(flags));
}

/** Uninstalls. */
export function runUninstall(flags: Flags): Report {
  const scope = scopeOf(flags);
  const named = flags.harness?.includes("all") ? [] : namedBy(flags);
  return toReport("uninstall", scope, uninstall(scope, named));
}
