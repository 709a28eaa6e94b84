import { dirname, join, parse, relative } from "node:path";
import { messageOf, Refusal } from "../../core/errors.ts";
import {
  ifPresent,
  projectPath,
  readTextIfPresent,
  removeIfPresent,
  statIfPresent,
} from "../../lib/files.ts";
import { userFolder } from "../../core/project/home.ts";
import { lockSync } from "../../lib/lock.ts";
import { OWNER_ONLY, replaceFile } from "../../lib/replace_file.ts";
import { type FileChange, missingFolders, readExactly } from "./plan/draft.ts";

interface Journal {
  changes: FileChange[];
  folders: string[];
}

/** The right to change a user's files, held by one process at a time. */
export class Transactions implements Disposable {
  /** Where this command's backups are, once it has made any. */
  backups?: string;
  readonly #home: string;
  readonly #folder: string;
  readonly #lock: Disposable;
  readonly #backedUp = new Set<string>();

  /** Waits for any other installer, then undoes what a killed one left half done. */
  constructor(home: string) {
    this.#home = home;
    this.#folder = userFolder(home);
    this.#lock = lockSync(this.#lockPath);
    const journal = readTextIfPresent(this.#journalPath);
    if (journal) this.#undo(JSON.parse(journal));
  }

  get #journalPath(): string {
    return join(this.#folder, "install.journal");
  }

  get #lockPath(): string {
    return join(this.#folder, "install.lock");
  }

  /** Makes all the changes, in order, or none of them. */
  apply(changes: FileChange[]): void {
    if (changes.length === 0) return;
    const written = changes.filter(({ after }) => after !== undefined);
    const journal = { changes, folders: missingFolders(written.map(({ path }) => path)) };
    for (const change of changes) this.#backUp(change);
    put({ path: this.#journalPath, private: true }, JSON.stringify(journal));
    let current = this.#folder;
    try {
      for (current of journal.folders) Deno.mkdirSync(current, { recursive: true });
      for (const change of changes) {
        current = change.path;
        if (readExactly(current) !== change.before) {
          throw new Error("another program changed it just now, so try again");
        }
        put(change, change.after);
      }
    } catch (error) {
      this.#undo(journal);
      if (error instanceof Refusal && error.code === "unavailable") throw error;
      const cause = messageOf(error).replace(/ \(os error.*/s, "");
      throw new Refusal("unavailable", `Cannot write "${current}": ${cause}`);
    }
    Deno.removeSync(this.#journalPath);
  }

  #backUp({ path, before, precious }: FileChange): void {
    if (!precious || before === undefined || this.#backedUp.has(path)) return;
    this.backups ??= join(this.#folder, "backups", new Date().toISOString().replace(/[:.]/g, "-"));
    const name = projectPath(this.#home, path) ??
      join("elsewhere", relative(parse(path).root, path));
    const copy = join(this.backups, name);
    Deno.mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    put({ path: copy, private: true, precious, before }, before);
    this.#backedUp.add(path);
  }

  #undo({ changes, folders }: Journal): void {
    for (const change of changes.toReversed()) {
      const leftover = temporaryFor(change.path);
      if (statIfPresent(leftover)?.isFile) Deno.removeSync(leftover);
      if (readExactly(change.path) === change.after) put(change, change.before);
    }
    removeEmptyFolders(folders);
    Deno.removeSync(this.#journalPath);
  }

  [Symbol.dispose](): void {
    removeIfPresent(temporaryFor(this.#journalPath));
    Deno.removeSync(this.#lockPath);
    this.#lock[Symbol.dispose]();
    removeEmptyFolders([this.#folder]);
  }
}

/** Whether a file or folder is marked read-only. A rename, or root, would get past the mark. */
export function isReadOnly(path: string): boolean {
  const info = statIfPresent(path);
  // On a Windows folder, the mark only means that it has a custom look.
  if (!info || (info.isDirectory && Deno.build.os === "windows")) return false;
  return info.mode !== null && !(info.mode & 0o200);
}

/** Refuses changes to a read-only file or in a read-only folder. */
export function checkWritable(changes: FileChange[]): void {
  const paths = changes.map(({ path }) => path);
  const existing = changes.filter(({ before }) => before !== undefined).map(({ path }) => path);
  const parents = [...paths, ...missingFolders(paths)].map((path) => dirname(path));
  const locked = [...new Set([...existing, ...parents])].find(isReadOnly);
  if (locked) throw new Refusal("denied", `Cannot write "${locked}": it is read-only`);
}

function temporaryFor(path: string): string {
  return `${path}.graphyloop-new`;
}

/** Gives a file its new text, or removes it. */
function put(change: FileChange, text: string | undefined): void {
  const { path, precious, before } = change;
  if (text === undefined) return Deno.removeSync(path);
  const mode = change.private && !statIfPresent(path) ? OWNER_ONLY : undefined;
  // Only what the user already had must survive a power cut.
  const durable = !!precious && before !== undefined;
  replaceFile(path, text, { mode, durable, draft: temporaryFor(path) });
}

/** Removes those of these folders that hold nothing, children first. */
export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted().reverse()) {
    const entries = ifPresent(() => [...Deno.readDirSync(folder)]);
    if (entries?.length === 0 && !Deno.lstatSync(folder).isSymlink) Deno.removeSync(folder);
  }
}
