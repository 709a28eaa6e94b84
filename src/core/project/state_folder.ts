import { dirname } from "node:path";
import { isTracked } from "../../lib/git.ts";
import { Refusal } from "../errors.ts";
import { ifPresent, projectPath, statIfPresent } from "../../lib/files.ts";
import { type Location, stateDirOutsideGit } from "./location.ts";

/**
 * Readies the state folder for the engine: refuses one that a link leads elsewhere, since the
 * engine may write there, and moves state kept from before a `git init` into the repository.
 */
export function settleStateDir(location: Location): void {
  const earlier = stateDirOutsideGit(location.root);
  const isLink = (path: string) => ifPresent(() => Deno.lstatSync(path))?.isSymlink === true;
  const linked = [dirname(earlier), earlier].find(isLink);
  if (!location.git && linked) {
    throw new Refusal("denied", `Cannot keep state in "${linked}": it is a link. Remove the link`);
  }
  if (!location.git || linked || !statIfPresent(earlier) || statIfPresent(location.stateDir)) {
    return;
  }
  // State that arrived with a clone is a stranger's: its evidence and approvals must not count.
  if (isTracked(location.root, projectPath(location.root, earlier)!)) return;
  Deno.mkdirSync(dirname(location.stateDir), { recursive: true });
  // Another process may have moved it since the look above.
  ifPresent(() => Deno.renameSync(earlier, location.stateDir));
}

/** Linux's numbers for 9p (WSL's drives), NFS, SMB, SMB2, CIFS, FUSE and VirtualBox shares. */
const SHARED_MOUNTS = [0x01021997, 0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x65735546, 0x786f4256];
const DEVICE_MAJOR = 0xfff00;
const SYNCED_FOLDER =
  /^\\\\|^\/Volumes\/|[\\/](Dropbox|OneDrive[^\\/]*|Google Drive|CloudStorage|Mobile Documents)[\\/]/;

/** Whether the state is on a network or synced drive, where SQLite's WAL can corrupt it. */
export async function isOnSharedDrive({ root, stateDir, git }: Location): Promise<boolean> {
  if (SYNCED_FOLDER.test(stateDir)) return true;
  const folder = git?.commonDir ?? root;
  // Linux gives such mounts a device with major number 0, so a disk need not wait for node:fs.
  if (Deno.build.os !== "linux" || Deno.statSync(folder).dev & DEVICE_MAJOR) return false;
  const { statfsSync } = await import("node:fs");
  return SHARED_MOUNTS.includes(statfsSync(folder).type >>> 0);
}
