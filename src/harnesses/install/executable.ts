import { Buffer } from "node:buffer";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { executablePath } from "../../../embedded.ts";
import { Refusal } from "../../core/errors.ts";
import { entriesIfPresent, ifPresent, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { userFolder } from "../../core/project/home.ts";
import type { Manifest } from "./manifest.ts";
import { NAME } from "../profile/harness.ts";
import { isReadOnly, removeEmptyFolders } from "./transaction.ts";

/** The program that harnesses start. */
export type Executable = NonNullable<Manifest["executable"]>;

const WINDOWS = Deno.build.os === "windows";
const FILE_NAME = WINDOWS ? `${NAME}.exe` : NAME;

/** The path that Homebrew or Scoop keeps pointing at the current version, if one of them owns it. */
export function packageManagerPath(realPath: string): string | undefined {
  const stable = realPath.replace(/\/Cellar\/graphyloop\/[^/]+\//, "/opt/graphyloop/")
    .replace(/(\\apps\\graphyloop\\)[^\\]+(?=\\graphyloop\.exe$)/i, "$1current");
  return stable !== realPath || /\\apps\\graphyloop\\current\\/i.test(stable) ? stable : undefined;
}

function runningFile(): string {
  const path = Deno.realPathSync(executablePath());
  if (Deno.build.standalone || path !== Deno.realPathSync(Deno.execPath())) return path;
  throw new Refusal(
    "usage",
    `Cannot install from source: run "deno task setup", which builds first`,
  );
}

/** Decides where the executable belongs: in `folder` if given, else where it was, else the default. */
export function chooseExecutable(home: string, earlier?: Executable, folder?: string): Executable {
  const managed = packageManagerPath(runningFile());
  if (managed && !folder) return { path: managed, copied: false };
  const path = !folder && earlier?.copied
    ? earlier.path
    : join(resolve(folder ?? userFolder(home)), "bin", FILE_NAME);
  if (WINDOWS) return { path, copied: true };
  const link = join(home, ".local", "bin", NAME);
  const present = ifPresent(() => Deno.lstatSync(link));
  const isOurs = !present || linksTo(link, path) || (earlier && linksTo(link, earlier.path));
  return { path, copied: true, ...isOurs && !isReadOnly(dirname(link)) && { link } };
}

function linksTo(link: string, path: string): boolean {
  return !!ifPresent(() => Deno.lstatSync(link))?.isSymlink && Deno.readLinkSync(link) === path;
}

/** Whether the installed file differs from the running one. */
export function needsCopy({ path, copied }: Executable): boolean {
  const source = runningFile();
  if (!copied || ifPresent(() => Deno.realPathSync(path)) === source) return false;
  return statIfPresent(path)?.size !== Deno.statSync(source).size ||
    Buffer.compare(Deno.readFileSync(path), Deno.readFileSync(source)) !== 0;
}

/**
 * Puts a copy of `source` at `path` while servers may be running the old file. Windows can rename
 * such a file but not replace it, so there it is moved aside, and deleted by a later command.
 */
export function replaceExecutable(source: string, path: string, moveAside = WINDOWS): void {
  const fresh = `${path}.new`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.copyFileSync(source, fresh);
  if (!WINDOWS) Deno.chmodSync(fresh, 0o755);
  if (moveAside) retire(path);
  Deno.renameSync(fresh, path);
}

function retire(path: string): void {
  ifPresent(() => Deno.renameSync(path, `${path}.old-${Date.now()}`));
  for (const { name } of entriesIfPresent(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.old-`)) continue;
    try {
      Deno.removeSync(join(dirname(path), name));
    } catch (error) {
      // It is still running.
      if (!(error instanceof Deno.errors.PermissionDenied || error instanceof Deno.errors.Busy)) {
        throw error;
      }
    }
  }
}

/** Copies the running program into place, if `copy`, and links it. */
export function placeExecutable({ path, link }: Executable, copy: boolean): void {
  if (copy) replaceExecutable(runningFile(), path);
  if (!link || linksTo(link, path)) return;
  Deno.mkdirSync(dirname(link), { recursive: true });
  removeIfPresent(link);
  Deno.symlinkSync(path, link);
}

/** Removes our copy and our link. */
export function removeExecutable({ path, copied, link }: Executable): void {
  if (link && linksTo(link, path)) Deno.removeSync(link);
  if (!copied) return;
  removeIfPresent(`${path}.new`);
  retire(path);
  removeEmptyFolders([dirname(path)]);
}

/** What to do so that typing `graphyloop` starts this executable, if it does not already. */
export function pathAdvice({ path, copied, link }: Executable): string[] {
  if (!copied) return [];
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter).map((folder) => resolve(folder));
  const folder = dirname(link ?? path);
  if (folders.includes(folder) || folders.includes(dirname(path))) return [];
  return [`"${folder}" is not on your PATH: add it to run "${NAME}" yourself`];
}
