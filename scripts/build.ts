// Builds dist/graphyloop with `deno compile`, or as a self-extracting file where that cannot
// download its base runtime.
//   --target TRIPLE     compile for that platform, and fail rather than fall back
//   --self-extracting   do not try to compile
//   --unpacked          write only a launcher of dist/app, for quick iteration
import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_ROOT } from "../embedded.ts";
import { compile, NoBaseRuntime, programName } from "./compile.ts";
import { copyGrammars } from "./grammars.ts";
import { runOrExit } from "./run.ts";
import { launcherOf, packSelfExtracting } from "./self_extracting.ts";

/** Entry modules besides `main`, which the program starts by URL. */
const WORKERS = ["src/core/engine/worker", "src/code/engine/parsing/worker"];

/** Folders that the program reads as it runs. */
const ASSETS = ["agents", "workflow", "templates", "grammars"];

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

async function bundle(): Promise<void> {
  await rm(app, { recursive: true, force: true });
  await copyGrammars();
  const entries = ["main", ...WORKERS].map((entry) => `${entry}.ts`);
  // Not minified: the minifier inlines a `using` variable that is used once, which is then never
  // disposed.
  const options = ["--quiet", "--code-splitting", "--outdir", app];
  await runOrExit([Deno.execPath(), "bundle", ...options, ...entries]);
  await rewriteBundle(simplifyRequire);
  for (const folder of ASSETS) {
    await cp(join(ASSET_ROOT, folder), join(app, folder), { recursive: true });
  }
}

/**
 * `deno run` opens every module that a literal `import()` names, at each start and in each thread.
 * A computed name is opened only when it is used.
 */
function deferImports(code: string): string {
  return code.replace(/\bimport\(("\.[^"]*")\)/g, "import(String($1))");
}

/**
 * The bundler's `require` loads node:module as each thread starts, which takes 10 ms. The bundled
 * packages require only Node's own modules.
 */
function simplifyRequire(code: string): string {
  return code.replace(
    /^import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(.*/m,
    "var __require = (name) => process.getBuiltinModule(name);",
  );
}

async function rewriteBundle(change: (code: string) => string): Promise<void> {
  for (const path of await readdir(app, { recursive: true })) {
    if (!path.endsWith(".js") || ASSETS.some((folder) => path.startsWith(`${folder}/`))) continue;
    await Deno.writeTextFile(join(app, path), change(await Deno.readTextFile(join(app, path))));
  }
}

async function wrapInShell(): Promise<void> {
  await rewriteBundle(deferImports);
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
await bundle();
// A running copy keeps its old file; writing into that one would corrupt it.
await rm(output, { force: true });
await (unpacked || selfExtracting ? wrapInShell() : compileOrPack());
console.log(`Built ${output}`);
