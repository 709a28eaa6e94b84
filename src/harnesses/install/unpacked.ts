// A self-extracting build runs from a copy that it unpacks into CACHE/graphyloop/BUILD/app.
import { basename, dirname, isAbsolute, join } from "node:path";
import { ASSET_ROOT } from "../../../embedded.ts";
import { ifPresent, isWithin, statIfPresent } from "../../lib/files.ts";
import type { Machine } from "../profile/paths.ts";
import { NAME } from "../profile/harness.ts";
import { removeEmptyFolders } from "./transaction.ts";

const BUILD = /^[0-9a-f]{16}$/;
const RUNNING_BUILD = basename(dirname(ASSET_ROOT));

function cacheOf({ home, variables: { XDG_CACHE_HOME = "" } }: Machine): string {
  return join(isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(home, ".cache"), NAME);
}

/** The unpacked builds, newest first. A cache outside the home may serve other homes too. */
function ownBuilds(machine: Machine): string[] {
  const cache = cacheOf(machine);
  const entries = isWithin(machine.home, cache) && ifPresent(() => [...Deno.readDirSync(cache)]);
  const timeOf = (build: string) => Number(Deno.lstatSync(build).mtime);
  return (entries || []).filter(({ name }) => BUILD.test(name)).map(({ name }) => join(cache, name))
    .sort((a, b) => timeOf(b) - timeOf(a));
}

/**
 * Has the installed program unpack itself now, because Codex does not wait for a slow first start.
 * Of earlier builds only the last stays, since servers may still be running it.
 */
export function leaveUnpacked(program: string, machine: Machine): void {
  if (!BUILD.test(RUNNING_BUILD)) return;
  if (!statIfPresent(join(cacheOf(machine), RUNNING_BUILD))) {
    const env = { ...machine.variables, HOME: machine.home };
    new Deno.Command(program, { args: ["--version"], env, clearEnv: true }).outputSync();
  }
  const earlier = ownBuilds(machine).filter((build) => basename(build) !== RUNNING_BUILD);
  for (const build of earlier.slice(1)) Deno.removeSync(build, { recursive: true });
}

/** Removes the unpacked builds as this process ends: until then it may load modules from one. */
export function removeUnpacked(machine: Machine): void {
  const builds = ownBuilds(machine);
  if (builds.length === 0) return;
  addEventListener("unload", () => {
    for (const build of builds) Deno.removeSync(build, { recursive: true });
    removeEmptyFolders([cacheOf(machine)]);
  });
}
