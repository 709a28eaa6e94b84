// Builds dist/graphyloop with `deno compile`, or as a self-extracting file where that cannot
// download its base runtime.
//   --target TRIPLE     compile for that platform, and fail rather than fall back
//   --self-extracting   do not try to compile
//   --unpacked          write only a launcher of dist/app, for quick iteration
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_ROOT } from "../embedded.ts";
import { bundle } from "./bundle.ts";
import { compile, NoBaseRuntime, programName } from "./compile.ts";
import { copyGrammars } from "./grammars.ts";
import { copyInferenceRuntime } from "./inference.ts";
import { launcherOf, packSelfExtracting } from "./self_extracting.ts";

/** Folders that the program reads as it runs. */
const ASSETS = ["agents", "workflow", "templates", "grammars", "inference"];

const { values: { target, unpacked, "self-extracting": selfExtracting } } = parseArgs({
  args: Deno.args,
  options: {
    target: { type: "string" },
    "self-extracting": { type: "boolean" },
    unpacked: { type: "boolean" },
  },
});
const canUseShell = !target && Deno.build.os !== "windows";
const app = join(ASSET_ROOT, "dist", "app");
const output = join(ASSET_ROOT, "dist", programName(target ?? Deno.build.target));

async function writeApp(): Promise<void> {
  await rm(app, { recursive: true, force: true });
  await copyGrammars();
  await copyInferenceRuntime();
  for (const folder of ASSETS) {
    await cp(join(ASSET_ROOT, folder), join(app, folder), { recursive: true });
  }
  for (const { outputFiles } of await bundle(app)) {
    for (const { path, contents } of outputFiles) await Deno.writeFile(path, contents);
  }
}

async function wrapInShell(): Promise<void> {
  if (unpacked) await Deno.writeTextFile(output, launcherOf(app), { mode: 0o755 });
  else await packSelfExtracting(app, output);
}

async function compileOrPack(): Promise<void> {
  try {
    await compile(app, output, { target });
  } catch (error) {
    if (!(error instanceof NoBaseRuntime) || !canUseShell) throw error;
    console.log("Deno could not download its base runtime, so this is a self-extracting build.");
    await wrapInShell();
  }
}

if ((unpacked || selfExtracting) && !canUseShell) {
  console.error("Cannot build: --unpacked and --self-extracting serve only this POSIX machine");
  Deno.exit(2);
}
await writeApp();
// A running copy keeps its old file; writing into that one would corrupt it.
await rm(output, { force: true });
await (unpacked || selfExtracting ? wrapInShell() : compileOrPack());
console.log(`Built ${output}`);
