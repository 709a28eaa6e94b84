import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { Refusal } from "../../core/errors.ts";
import type { Location } from "../../core/project/location.ts";
import { ifPresent, readTextIfPresent, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";
import { tryJson } from "../../lib/json.ts";
import { DAY_MS } from "../../lib/time.ts";
import { hashOfVersion, type Overlay, textOfVersion } from "../base/file_version.ts";
import { type CopyEntry, planCopy } from "./plan.ts";

const KEPT_UNUSED_MS = 3 * DAY_MS;

/** What each path of a copy was made from, and its stamp just afterwards. */
type Made = Record<string, [source: string, stamp: string]>;

interface Ledger {
  original: string;
  made: Made;
}

/**
 * A worktree's stand-in, in which other trees are run. It stays between uses, so that laying out a
 * tree writes only what differs and compilers find their output. The caller holds the checks' lock.
 */
export class Copy {
  /** The copy of the project's root. */
  readonly root: string;
  /** Whether nothing was ever built in it. */
  readonly isNew: boolean;
  readonly #top: string;
  readonly #ledgerFile: string;
  #made: Made;

  private constructor(
    private readonly location: Location,
    private readonly entries: Map<string, CopyEntry>,
    top: string,
  ) {
    this.#top = top;
    this.root = join(top, relative(topOf(location), location.root));
    this.#ledgerFile = join(dirname(top), ".ledger");
    const ledger = tryJson(readTextIfPresent(this.#ledgerFile)) as Ledger | undefined;
    this.isNew = !ledger;
    this.#made = ledger?.made ?? {};
    if (!ledger) remove(top);
  }

  /** Opens the copy of a worktree, with all of its repository. */
  static async of(location: Location): Promise<Copy> {
    const original = topOf(location);
    const folder = join(copiesFolder(), sha256(location.root).slice(0, 12));
    removeUnused(dirname(folder), folder);
    Deno.mkdirSync(folder, { recursive: true });
    const top = join(folder, basename(original).replace(/^\./, "_"));
    return new Copy(location, await planCopy(original, top, location.git !== undefined), top);
  }

  /** Whether it borrows a Python environment, which an install from here would point here. */
  get borrowsPython(): boolean {
    return this.entries.keys().some((path) => statIfPresent(join(this.root, path, "pyvenv.cfg")));
  }

  /** Makes the copy hold the worktree's files, but for those of the overlay. */
  layOut(overlay: Overlay): void {
    const wanted = new Map(this.entries);
    for (const [path, version] of overlay) {
      const fromTop = relative(this.#top, join(this.root, path)).replaceAll("\\", "/");
      if (!version) wanted.delete(fromTop);
      else {wanted.set(fromTop, {
          source: hashOfVersion(version)!,
          write: (to) =>
            version.isLink
              ? Deno.symlinkSync(textOfVersion(version), to)
              : Deno.writeFileSync(to, version.bytes, { mode: version.executable ? 0o755 : 0o644 }),
        });}
    }
    for (const path of Object.keys(this.#made).filter((path) => !wanted.has(path))) {
      remove(this.#inside(path));
      delete this.#made[path];
      // An empty folder would still be a Python package.
      for (let folder = dirname(path); folder !== "." && removeIfEmpty(join(this.#top, folder));) {
        folder = dirname(folder);
      }
    }
    const stale = [...wanted].filter(([path, { source }]) => {
      const [from, stamp] = this.#made[path] ?? [];
      return from !== source || stamp !== stampAt(join(this.#top, path));
    });
    // Noted first, so that what a kill leaves half done is known to be ours and is made again.
    for (const [path] of stale) this.#made[path] = ["", ""];
    this.#save();
    for (const [path, { source, write }] of stale) {
      const to = this.#inside(path);
      remove(to);
      ifPresent(() => write(to));
      this.#made[path] = [source, stampAt(to)];
    }
    Deno.mkdirSync(this.root, { recursive: true });
    this.#save();
  }

  /** A path's place in the copy, with real folders above it: a link there leads to the user's. */
  #inside(path: string): string {
    let folder = this.#top;
    for (const name of ["", ...path.split("/").slice(0, -1)]) {
      folder = join(folder, name);
      if (ifPresent(() => Deno.lstatSync(folder))?.isDirectory) continue;
      remove(folder);
      Deno.mkdirSync(folder);
    }
    return join(this.#top, path);
  }

  #save(): void {
    const ledger: Ledger = { original: this.location.root, made: this.#made };
    Deno.writeTextFileSync(this.#ledgerFile, JSON.stringify(ledger));
  }
}

function topOf({ root, git }: Location): string {
  return git?.top ?? root;
}

function stampAt(path: string): string {
  const info = ifPresent(() => Deno.lstatSync(path));
  return info ? `${info.ino} ${info.size} ${info.ctime?.getTime()}` : "";
}

function remove(path: string): void {
  removeIfPresent(path, { recursive: true });
}

function removeIfEmpty(folder: string): boolean {
  const names = ifPresent(() => Array.from(Deno.readDirSync(folder), ({ name }) => name)) ?? [];
  if (names.some((name) => name !== "__pycache__")) return false;
  remove(folder);
  return true;
}

// Not below the home folder's caches: servers and globs under test pass over paths with a dot.
function copiesFolder(): string {
  const folder = join(Deno.realPathSync(tmpdir()), `graphyloop-copies-${Deno.uid() ?? "user"}`);
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { isDirectory, uid, mode } = Deno.lstatSync(folder);
  if (isDirectory && (Deno.uid() === null || (uid === Deno.uid() && !(mode! & 0o077)))) {
    return folder;
  }
  throw new Refusal(
    "denied",
    `Cannot use "${folder}": it is not yours alone. Remove it, or set TMPDIR`,
  );
}

function removeUnused(copies: string, inUse: string): void {
  for (const { name } of Deno.readDirSync(copies)) {
    const ledgerFile = join(copies, name, ".ledger");
    const usedAt = (statIfPresent(ledgerFile) ?? statIfPresent(join(copies, name)))?.mtime;
    // The start of a ledger is enough, and that of a large project is megabytes long.
    const original = /^\{"original":("(?:[^"\\]|\\.)*")/.exec(headOf(ledgerFile))?.[1];
    const isOrphan = original !== undefined && !statIfPresent(JSON.parse(original));
    const isOld = Date.now() - Number(usedAt) > KEPT_UNUSED_MS;
    if ((isOrphan || isOld) && join(copies, name) !== inUse) remove(join(copies, name));
  }
}

function headOf(path: string): string {
  using file = ifPresent(() => Deno.openSync(path));
  const head = new Uint8Array(4096);
  return new TextDecoder().decode(head.subarray(0, file?.readSync(head) ?? 0));
}
