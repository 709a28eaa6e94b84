import { resolve } from "node:path";
import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { globalOperation, type Operation } from "../core/operation.ts";
import { userHome } from "../core/project/home.ts";
import { locateProject } from "../core/project/location.ts";
import { surroundingProject } from "../core/project/surrounding_project.ts";
import { loadModelOffer } from "../embeddings/mod.ts";
import { statIfPresent } from "../lib/files.ts";
import { count } from "../lib/text/phrases.ts";
import { probeModels } from "../models/mod.ts";
import { diagnosisText } from "./doctor/wording.ts";
import { harnessesNamed, suggest } from "./install/choose.ts";
import type { InstallScope } from "./install/installer.ts";
import * as lifecycle from "./install/lifecycle.ts";
import { buildPlugins } from "./install/plugins.ts";
import { installReportText, toReport } from "./install/report.ts";
import type { Harness } from "./profile/harness.ts";
import { thisMachine } from "./profile/paths.ts";

const flag = z.boolean().optional();
const path = z.string().min(1).optional();

const where = z.object({ harness: z.array(z.string()).optional(), home: path, project: path });
const changing = where.extend({ force: flag, dryRun: flag, yes: flag });
const wiring = changing.extend({
  skipAgents: flag,
  skipWorkflow: flag,
  skipHooks: flag,
  noConfigMerge: flag,
  configDir: path,
  graphyloopDir: path,
});

type Flags = z.infer<typeof wiring>;

const WHERE_HELP = {
  harness: `A harness's id, or "all". Repeat it for several`,
  home: "Use this folder as the home folder",
  project: "Work on this repository's files, which a team shares, and not on your own",
};
const CHANGING_HELP = {
  ...WHERE_HELP,
  force: "Also replace edited and foreign files, after a backup. Never your skills",
  dryRun: "Print the change as a diff and write nothing",
  yes: "Ask nothing",
};
const WIRING_HELP = {
  ...CHANGING_HELP,
  skipAgents: "Leave agents alone",
  skipWorkflow: "Leave the rules alone",
  skipHooks: "Leave hooks alone",
  noConfigMerge: "Edit no config file, and print the entry to add by hand",
  configDir: "OpenCode's config folder",
  graphyloopDir: "Keep the executable under this folder, in place of ~/.graphyloop",
};

const install = globalOperation({
  command: "install",
  summary: "Wire GraphyLoop into your coding harnesses",
  details: "Without --harness it wires the harnesses it finds, or Claude Code, Codex, OpenCode " +
    "and Cursor if it finds none. Each is changed whole or not at all, after a backup.",
  input: wiring,
  help: WIRING_HELP,
  effect: "destroy",
  network: true,
  async run(flags, { interactive, progress }) {
    const isGuided = interactive && !flags.yes && !flags.dryRun;
    // Only a guided install offers a download.
    if (!isGuided) Deno.permissions.revokeSync({ name: "net" });
    const [scope, named] = [scopeOf(flags), namedBy(flags)];
    let harnesses = named.length > 0 ? named : suggest(scope.machine);
    const run = (scope: InstallScope) =>
      toReport("install", scope, lifecycle.install(scope, harnesses, optionsOf(flags)));
    if (!isGuided) return run(scope);
    const { confirmChanges, pickHarnesses } = await import("./install/guided.ts");
    if (named.length === 0) harnesses = await pickHarnesses(scope.machine, harnesses);
    if (harnesses.length > 0 && await confirmChanges(run({ ...scope, dryRun: true }))) {
      const report = run(scope);
      if (!report.ok || scope.project) return report;
      const notes = await (await loadModelOffer()).offerModel(scope.machine.home, progress);
      return { ...report, notes: [...report.notes, ...notes] };
    }
    return { ...toReport("install", scope, { outcomes: [], notes: [] }), ok: false };
  },
  text: installReportText,
  failed: ({ ok }) => !ok,
});

const update = globalOperation({
  command: "update",
  summary: "Bring what is installed up to this version, keeping your edits",
  details: "It downloads nothing: run it from the newer executable.",
  input: wiring.extend({ check: flag }),
  help: { ...WIRING_HELP, check: "Only say whether an update would change anything" },
  effect: "destroy",
  run(flags) {
    const [scope, named] = [scopeOf(flags), namedBy(flags)];
    if (flags.check) return lifecycle.checkForUpdate(scope, named);
    return toReport("update", scope, lifecycle.update(scope, named, optionsOf(flags)));
  },
  text: (result) =>
    "status" in result
      ? `${result.status} (installed: ${
        result.installed ?? "none"
      }, this program: ${result.available})`
      : installReportText(result),
  failed: (result) => "ok" in result && !result.ok,
});

const uninstall = globalOperation({
  command: "uninstall",
  summary: "Remove what install added, and restore your files",
  details: "Backups, your config, your secrets and each project's runs and memories stay.",
  input: changing,
  help: { ...CHANGING_HELP, force: "Also remove files of ours that you edited, after a backup" },
  effect: "destroy",
  run(flags) {
    const scope = scopeOf(flags);
    const named = flags.harness?.includes("all") ? [] : namedBy(flags);
    return toReport("uninstall", scope, lifecycle.uninstall(scope, named));
  },
  text: installReportText,
  failed: ({ ok }) => !ok,
});

const doctor = globalOperation({
  command: "doctor",
  summary: "Check that each harness is written, connected and trusted",
  details: "It starts the exact commands that are registered, and changes nothing.",
  input: where.extend({ models: flag }),
  help: { ...WHERE_HELP, models: "Also ask your own model endpoints whether they answer" },
  effect: "read",
  network: true,
  async run(flags, { signal }) {
    if (!flags.models) Deno.permissions.revokeSync({ name: "net" });
    const { diagnose } = await import("./doctor/diagnose.ts");
    const diagnosis = await diagnose(scopeOf(flags), namedBy(flags));
    if (!flags.models) return diagnosis;
    const models = await probeModels({ location: surroundingProject(flags.project), signal });
    return { ...diagnosis, ok: diagnosis.ok && models.every(({ ok }) => ok), models };
  },
  text: diagnosisText,
  failed: ({ ok }) => !ok,
});

const pluginBuild = globalOperation({
  command: "plugin build",
  summary: "Write plugin packages for Claude Code, Gemini CLI and Agent Plugins clients",
  input: z.object({ dir: z.string().min(1) }),
  positionals: ["dir"],
  help: { dir: "A new or empty folder" },
  effect: "write",
  run: ({ dir }) => buildPlugins(dir),
  text: ({ packages }) =>
    packages.map(({ path, files }) => `${path} (${count(files, "file")})`).join("\n") +
    "\nREADME.md beside them says how to load each",
});

/** Whose files the flags point at. */
function scopeOf({ home, project, force, dryRun, configDir }: Flags): InstallScope {
  const machine = thisMachine(home === undefined ? userHome() : resolve(home));
  if (statIfPresent(machine.home)?.isDirectory === false) {
    throw new Refusal("invalid", `Cannot use "${machine.home}" as the home: it is not a folder`);
  }
  if (configDir) machine.variables.OPENCODE_CONFIG_DIR = resolve(configDir);
  return { machine, force, dryRun, project: project && locateProject(project).root };
}

/** The harnesses that the flags or `GRAPHYLOOP_HARNESS` name. */
function namedBy({ harness }: Flags): Harness[] {
  return harnessesNamed(harness ?? [Deno.env.get("GRAPHYLOOP_HARNESS") || []].flat());
}

function optionsOf(flags: Flags): lifecycle.InstallOptions {
  const skipped = {
    agents: flags.skipAgents,
    rules: flags.skipWorkflow,
    hooks: flags.skipHooks,
    config: flags.noConfigMerge,
  };
  const groups = Object.keys(skipped) as (keyof typeof skipped)[];
  return { skip: groups.filter((group) => skipped[group]), folder: flags.graphyloopDir };
}

export const operations: Operation[] = [install, update, uninstall, doctor, pluginBuild];
