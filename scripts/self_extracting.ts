import { basename, dirname } from "node:path";
import { sha256 } from "../src/lib/hash.ts";
import { RUNTIME_FLAGS } from "./compile.ts";

// `deno run` loads whatever NODE_OPTIONS requires, as Yarn and debuggers set it for Node. So Deno
// starts without it, and this module puts it back for the project's checks.
const RESTORE_NODE_OPTIONS = "data:text/javascript," +
  "Deno.env.set('NODE_OPTIONS',Deno.env.get('GRAPHYLOOP_NODE_OPTIONS'))";

// Without this, `deno run` opens every module that an `import()` names, in each thread.
const RUN_FLAGS = [...RUNTIME_FLAGS, "--unstable-lazy-dynamic-imports"];

/** The line that starts the bundle, telling it the absolute path of the file that the user ran. */
function start(deno: string, app: string): string {
  return [
    "case $0 in /*) gl_self=$0 ;; *) gl_self=$PWD/${0#./} ;; esac",
    `set -- "${app}/main.js" "$@"`,
    `[ -z "$NODE_OPTIONS" ] || { export GRAPHYLOOP_NODE_OPTIONS="$NODE_OPTIONS"`,
    `unset NODE_OPTIONS; set -- --preload "${RESTORE_NODE_OPTIONS}" "$@"; }`,
    `export GRAPHYLOOP_EXECUTABLE="$gl_self" DENO_NO_UPDATE_CHECK=1`,
    `exec "${deno}" run ${RUN_FLAGS.join(" ")} "$@"`,
  ].join("; ");
}

/** A script that runs the bundle where it lies, with this `deno`. */
export function launcherOf(app: string): string {
  return `#!/bin/sh\n${start(Deno.execPath(), app)}\n`;
}

/** The four lines before the archive. */
function header(build: string, runtime: string): string {
  // Each start unpacks into a folder of its own and renames it, so two at once are safe: the
  // loser's rename finds "app" taken. Harnesses may pass any PATH, hence the standard one.
  const unpack = [
    `PATH="/usr/bin:/bin:$PATH"`,
    `mkdir -p "$gl_cache" && t=$(mktemp -d "$gl_cache/XXXXXX") || exit`,
    `mkdir "$t/app" && tail -n +5 "$0" | tar -xzof - -C "$t/app" && mv "$t/app" "$gl_cache" 2>/dev/null`,
    `rm -rf "$t"`,
  ].join("; ");
  const isUnpacked = `[ -x "$gl_cache/app/${runtime}" ]`;
  const advice = "delete that folder, or set XDG_CACHE_HOME to one that can hold programs";
  const refuse = `echo "Cannot unpack GraphyLoop into \\"$gl_cache\\": ${advice}" >&2; exit 1`;
  return `#!/bin/sh
case $XDG_CACHE_HOME in /*) gl_cache=$XDG_CACHE_HOME ;; *) gl_cache=$HOME/.cache ;; esac; gl_cache=$gl_cache/graphyloop/${build}
${isUnpacked} || (${unpack}; ${isUnpacked}) || { ${refuse}; }
${start(`$gl_cache/app/${runtime}`, "$gl_cache/app")}
`;
}

/** Packs the bundle and this `deno` into one POSIX file that unpacks itself on first start. */
export async function packSelfExtracting(app: string, output: string): Promise<void> {
  const deno = await Deno.realPath(Deno.execPath());
  const args = ["-czf", "-", "-C", app, ".", "-C", dirname(deno), basename(deno)];
  const tar = await new Deno.Command("tar", { args }).output();
  if (!tar.success) throw new Error(`Cannot pack: ${new TextDecoder().decode(tar.stderr)}`);
  const build = sha256(tar.stdout).slice(0, 16);
  const file = new Blob([header(build, basename(deno)), tar.stdout]);
  await Deno.writeFile(output, file.stream(), { mode: 0o755 });
}
