import * as z from "zod";
import { globalOperation, type Operation } from "../core/operation.ts";
import { surroundingProject } from "../core/project/surrounding_project.ts";
import { count } from "../lib/text/phrases.ts";
import { probeModels } from "../models/mod.ts";
import type { Report } from "./report.ts";

const request = () => import("./request.ts");
const text = async (report: Report) => (await import("./report.ts")).installReportText(report);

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
  run: async (flags, { interactive }) => (await request()).runInstall(flags, interactive),
  text,
  failed: ({ ok }) => !ok,
});

const update = globalOperation({
  command: "update",
  summary: "Bring what is installed up to this version, keeping your edits",
  details: "It downloads nothing: run it from the newer executable.",
  input: wiring.extend({ check: flag }),
  help: { ...WIRING_HELP, check: "Only say whether an update would change anything" },
  effect: "destroy",
  async run(flags) {
    const { runUpdate, runUpdateCheck } = await request();
    return flags.check ? runUpdateCheck(flags) : runUpdate(flags);
  },
  text: (result) =>
    "status" in result
      ? `${result.status} (installed: ${
        result.installed ?? "none"
      }, this program: ${result.available})`
      : text(result),
  failed: (result) => "ok" in result && !result.ok,
});

const uninstall = globalOperation({
  command: "uninstall",
  summary: "Remove what install added, and restore your files",
  details: "Backups, your config, your secrets and each project's runs and memories stay.",
  input: changing,
  help: { ...CHANGING_HELP, force: "Also remove files of ours that you edited, after a backup" },
  effect: "destroy",
  run: async (flags) => (await request()).runUninstall(flags),
  text,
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
    const { namedBy, scopeOf } = await request();
    const { diagnose } = await import("./doctor.ts");
    const diagnosis = await diagnose(scopeOf(flags), namedBy(flags));
    if (!flags.models) return diagnosis;
    const models = await probeModels({ location: surroundingProject(flags.project), signal });
    return { ...diagnosis, ok: diagnosis.ok && models.every(({ ok }) => ok), models };
  },
  text: async (diagnosis) => (await import("./doctor_text.ts")).diagnosisText(diagnosis),
  failed: ({ ok }) => !ok,
});

const pluginBuild = globalOperation({
  command: "plugin build",
  summary: "Write plugin packages for Claude Code, Gemini CLI and Agent Plugins clients",
  input: z.object({ dir: z.string().min(1) }),
  positionals: ["dir"],
  help: { dir: "A new or empty folder" },
  effect: "write",
  run: async ({ dir }) => (await import("./plugins.ts")).buildPlugins(dir),
  text: ({ packages }) =>
    packages.map(({ path, files }) => `${path} (${count(files, "file")})`).join("\n") +
    "\nREADME.md beside them says how to load each",
});

export const operations: Operation[] = [install, update, uninstall, doctor, pluginBuild];
