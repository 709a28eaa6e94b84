import { dirname, join, resolve } from "node:path";
import { HARNESSES } from "../../harnesses/mod.ts";
import { ifPresent, isWithin } from "../../lib/files.ts";
import { systemHome, userHome } from "./home.ts";

/** Projects may live below these, but are never the folder itself. */
const SHARED_FOLDERS = ["/tmp", "/var", "/var/tmp", "/opt", "/mnt", "/media", "/srv", "/home"];
const SYSTEM_FOLDERS = [
  ...["/bin", "/boot", "/dev", "/etc", "/lib", "/proc", "/run", "/sbin", "/sys", "/snap"],
  ...["/usr", "/usr/local", "/Applications", "/Library", "/System"],
];
const SYSTEM_VARIABLES = ["SystemRoot", "ProgramFiles", "ProgramFiles(x86)", "ProgramData"];
const SETTINGS = [
  ...["~/.graphyloop", "~/.agents", "~/.config", "~/.local", "~/.cache", "~/.ssh"],
  ...["~/Library", "~/AppData", "$XDG_CONFIG_HOME"],
  ...HARNESSES.flatMap(({ guarded }) => guarded),
];
const settingsAfter = (prefix: string) =>
  SETTINGS.filter((place) => place.startsWith(prefix)).map((place) => place.slice(prefix.length));

/** The real paths of the home folder and of whatever stands in for it. */
export function homeFolders(): string[] {
  return [...new Set([userHome(), systemHome()])].map(real);
}

interface Forbidden {
  homes: string[];
  shared: string[];
  system: string[];
  settings: string[];
}
let forbidden: Forbidden | undefined;

/**
 * Says why a real path cannot be a project root, or returns `undefined` if it can. Below a system
 * or settings folder only a `marked` one (a git root, or set up by `init`) counts: harnesses keep
 * worktrees there, but they also start servers in their own plugin and install folders.
 */
export function whyNotARoot(folder: string, marked: boolean): string | undefined {
  const { homes, shared, system, settings } = forbidden ??= listForbidden();
  if (homes.includes(folder)) return "it is the home folder";
  if (homes.some((home) => isWithin(folder, home))) return "it holds the home folder";
  const covers = (parent: string) => marked ? parent === folder : isWithin(parent, folder);
  if (settings.some(covers)) return "it is a settings folder";
  // Containers conventionally unpack projects, without git, below /usr/src.
  const isSource = isWithin("/usr/src", dirname(folder));
  if (dirname(folder) === folder || shared.includes(folder) || (!isSource && system.some(covers))) {
    return "it is a system folder";
  }
  return undefined;
}

function listForbidden(): Forbidden {
  const homes = homeFolders();
  const named = (variables: string[]) => variables.flatMap((name) => Deno.env.get(name) || []);
  return {
    homes,
    shared: SHARED_FOLDERS.flatMap((folder) => [folder, `/private${folder}`]),
    system: [...SYSTEM_FOLDERS, "/private/etc", ...named(SYSTEM_VARIABLES)],
    settings: [...homes.flatMap(settingsFoldersIn), ...named(settingsAfter("$")).map(real)],
  };
}

// Most of these do not exist, and one listing tells so faster than thirty failed look-ups.
function settingsFoldersIn(home: string): string[] {
  let present: Set<string> | undefined;
  try {
    present = new Set(Array.from(Deno.readDirSync(home), ({ name }) => name));
  } catch {
    // A home that cannot be listed is looked up folder by folder.
  }
  return settingsAfter("~/").filter((name) => present?.has(name.split("/")[0]!) ?? true)
    .map((name) => real(join(home, name)));
}

function real(path: string): string {
  return ifPresent(() => Deno.realPathSync(path)) ?? resolve(path);
}
