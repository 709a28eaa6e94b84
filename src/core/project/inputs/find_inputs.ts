import { join, posix } from "node:path";
import { isEnvFileName } from "../../../lib/env_files.ts";
import { ifReadable, isWithin } from "../../../lib/files.ts";
import { sha256 } from "../../../lib/hash.ts";
import { ABSENT, momentaryStampOf } from "../../../lib/stamp.ts";
import { markOfInstalled } from "./installed.ts";
import { isCode, isPassing } from "./names.ts";

/** How many entries are looked at below one ignored folder, nearest first, and below all. */
const FOLDER_BUDGET = 1_000;
const TOTAL_BUDGET = 5_000;
/** A folder whose own list of names is this long is not even read. */
const HUGE_FOLDER_BYTES = 256 * 1024;
const SMALL_FILE_BYTES = 256 * 1024;

/**
 * An `ignored` file may well be a check's output, and a `setting` hardly. `packages` is a folder of
 * installed ones, and `partial` a folder of which only some files were looked at.
 */
export type InputKind = "ignored" | "setting" | "packages" | "partial";

/** Something outside the tree that a check may read. */
export interface Input {
  path: string;
  kind: InputKind;
  /** It differs once the input has changed. */
  mark: string;
  /** It differs once the input was touched. */
  stamp: string;
  /** For a plain file that is small enough to mark by its bytes. */
  info?: Deno.FileInfo;
}

/** How many entries each of these folders has, which a caller may remember by their stamps. */
export type EntryCounter = (folders: Map<string, Deno.FileInfo>) => Map<string, number>;

/**
 * The files beside and below the `listed` ones, given with their stamps, that are not listed
 * themselves, and what those `links` lead to that leave the root. No file is opened.
 */
export function findInputs(
  root: string,
  listed: ReadonlyMap<string, number>,
  links: string[],
  countEntries?: EntryCounter,
): Input[] {
  const scan = new Scan(root);
  for (const link of links) scan.addLink(link, "setting");
  const folders = foldersOf(listed);
  const present = new Map<string, Deno.FileInfo>();
  for (const folder of folders.keys()) {
    const info = ifReadable(() => Deno.lstatSync(`${root}/${folder}`.slice(0, -1)));
    if (info?.isDirectory) present.set(folder, info);
  }
  const counts = countEntries?.(present);
  const unlisted: [path: string, entry: Deno.DirEntry][] = [];
  for (const folder of present.keys()) {
    if (counts?.get(folder) === folders.get(folder)) continue;
    for (const entry of scan.entriesOf(folder)) {
      const path = folder + entry.name;
      if (listed.has(path) || folders.has(`${path}/`)) continue;
      // Such as a folder of logs that one tracked file keeps in git.
      if (folder.split("/").some(isPassing) && !isCode(path)) continue;
      unlisted.push([path, entry]);
    }
  }
  scan.addAll(unlisted);
  return scan.inputs;
}

/** How many listed files and folders each folder holds, by its path with a `/`. The root is "". */
function foldersOf(listed: ReadonlyMap<string, number>): Map<string, number> {
  const counts = new Map([["", 0]]);
  const count = (path: string) => {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const before = counts.get(folder);
    counts.set(folder, (before ?? 0) + 1);
    if (before === undefined) count(folder.slice(0, -1));
  };
  listed.forEach((stamp, path) => stamp === ABSENT || count(path));
  return counts;
}

class Scan {
  readonly inputs: Input[] = [];

  constructor(readonly root: string, private budget = TOTAL_BUDGET, readonly followsLinks = true) {}

  /** Deno gives a name that is not UTF-8 as "". */
  entriesOf(folder: string): Deno.DirEntry[] {
    const entries = ifReadable(() => [...Deno.readDirSync(join(this.root, folder))]) ?? [];
    return entries.filter(({ name }) => name);
  }

  /** Settings and packages are always looked at, however many other files there are. */
  addAll(entries: [path: string, entry: Deno.DirEntry][]): void {
    const folders: string[] = [];
    let isPartial = false;
    for (const [path, entry] of entries.sort(([a], [b]) => a < b ? -1 : 1)) {
      const isFree = !entry.isFile || isEnvFileName(entry.name);
      if (isFree || this.budget-- > 0) this.#add(path, entry, folders);
      else isPartial = true;
    }
    if (isPartial) this.#note("", "partial", "");
    for (const folder of folders) this.#addFolder(folder);
  }

  /** What a link leads to, if that is outside. Names found there are none of the project's business. */
  addLink(path: string, kind: InputKind): void {
    const absolute = join(this.root, path);
    const target = ifReadable(() => Deno.realPathSync(absolute));
    if (!target || isWithin(this.root, target)) return;
    const info = ifReadable(() => Deno.statSync(absolute));
    if (info?.isFile) this.#note(path, kind, String(momentaryStampOf(info)));
    if (!info?.isDirectory) return;
    const below = new Scan(this.root, Math.max(0, this.budget), false);
    below.#addFolder(path);
    this.budget = below.budget;
    this.#note(path, kind, sha256(below.inputs.map(({ path, mark }) => `${path} ${mark}`).join()));
  }

  #add(path: string, { name, isFile, isSymlink, isDirectory }: Deno.DirEntry, folders: string[]) {
    const absolute = join(this.root, path);
    const kind = isEnvFileName(name) ? "setting" : "ignored";
    if (isPassing(name)) return;
    const installed = isFile ? undefined : markOfInstalled(absolute, name);
    if (installed !== undefined) return installed && this.#note(path, "packages", installed);
    if (isDirectory) return folders.push(path);
    if (isSymlink) return this.followsLinks && this.addLink(path, kind);
    const info = ifReadable(() => Deno.lstatSync(absolute));
    if (!info?.isFile) return;
    this.#note(
      path,
      kind,
      String(momentaryStampOf(info)),
      info.size <= SMALL_FILE_BYTES ? info : undefined,
    );
  }

  #addFolder(top: string): void {
    const stopAt = Math.max(0, this.budget - FOLDER_BUDGET);
    const folders = [top];
    for (const folder of folders) {
      const isHuge = (ifReadable(() =>
        Deno.statSync(join(this.root, folder))
      )?.size ?? 0) > HUGE_FOLDER_BYTES;
      if (isHuge || this.budget <= stopAt) return this.#note(`${top}/`, "partial", "");
      const entries = this.entriesOf(`${folder}/`).sort((a, b) => a.name < b.name ? -1 : 1);
      if (entries.some(marksAsForeign)) continue;
      for (const entry of entries) {
        if (this.budget-- <= stopAt) return this.#note(`${top}/`, "partial", "");
        this.#add(posix.join(folder, entry.name), entry, folders);
      }
    }
  }

  #note(path: string, kind: InputKind, mark: string, info?: Deno.FileInfo): void {
    this.inputs.push({ path, kind, mark, stamp: mark, info });
  }
}

/** The signs of a cache, of a database's files, and of another worktree. */
function marksAsForeign({ name, isFile }: Deno.DirEntry): boolean {
  return isFile && /^(CACHEDIR\.TAG|PG_VERSION|ibdata1|WiredTiger|\.git)$/.test(name);
}
