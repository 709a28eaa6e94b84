import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { Refusal } from "../../../core/errors.ts";
import { ifPresent, projectPath, statIfPresent } from "../../../lib/files.ts";
import { sha256 } from "../../../lib/hash.ts";
import { decodeForEditing } from "../../../lib/text/decode.ts";

/** One file's text before and after. Text that is absent means no file. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
  /** Whether `before` holds something of the user's, and is therefore backed up. */
  precious?: boolean;
  /** Whether a new file is for its owner's eyes only. */
  private?: boolean;
}

const MAX_MEGABYTES = 64;
const MAX_LINKS = 40;

/** Identifies text, whatever line endings a checkout or an editor gave it. */
export function hashOf(text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return sha256(plain).slice(0, 32);
}

/** Reads a file so that writing the text gives the same bytes, or refuses it. */
export function readExactly(path: string): string | undefined {
  const info = statIfPresent(path);
  if (!info) return undefined;
  const refuse = (why: string) => new Refusal("invalid", `Cannot read "${path}": ${why}`);
  if (!info.isFile) throw refuse("it is not a regular file");
  if (info.size > MAX_MEGABYTES * 2 ** 20) throw refuse(`it is over ${MAX_MEGABYTES} MB`);
  try {
    return decodeForEditing(Deno.readFileSync(path), path);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) {
      throw new Refusal("denied", `Cannot read "${path}": check its owner and its mode`);
    }
    throw error;
  }
}

/** The files of a home or a project as they would be after the changes planned so far. */
export class Draft {
  readonly root: string;
  readonly #confined: boolean;
  readonly #realPaths = new Map<string, string>();
  readonly #names = new Map<string, string>();
  /** Real paths that were not there. Knowing a folder is absent spares asking for each file in it. */
  readonly #absent = new Set<string>();
  readonly #texts = new Map<string, string | undefined>();
  readonly #pending = new Map<string, FileChange>();

  /** If `confined`, paths must stay in `root`: a repository's links and manifest are not trusted. */
  constructor(root: string, confined: boolean) {
    this.root = this.#follow(root);
    this.#confined = confined;
  }

  /** Where a path leads once every link is followed, whether or not anything is there. */
  real(path: string): string {
    const real = this.#follow(isAbsolute(path) ? path : resolve(this.root, path));
    if (!this.#confined) return real;
    const inside = projectPath(this.root, real);
    if (inside && !/(^|\/)\.git(\/|$)/i.test(inside)) return real;
    throw new Refusal("denied", `Cannot edit "${path}": it leads out of the project's own files`);
  }

  /** A path as the manifest stores it. */
  name(path: string): string {
    const real = this.real(path);
    return this.#names.getOrInsertComputed(real, () => projectPath(this.root, real) ?? real);
  }

  read(path: string): string | undefined {
    const real = this.real(path);
    const pending = this.#pending.get(real);
    if (pending) return pending.after;
    if (!this.#texts.has(real) && !this.#absent.has(real)) this.#texts.set(real, readExactly(real));
    return this.#texts.get(real);
  }

  /** Whether anything is at a path, be it a file or a folder. */
  exists(path: string): boolean {
    return statIfPresent(path)?.isDirectory || this.read(path) !== undefined;
  }

  /** Plans to give a file this text, or to remove it. */
  write(
    path: string,
    after: string | undefined,
    marks: Pick<FileChange, "precious" | "private"> = {},
  ) {
    if (this.read(path) === after) return;
    const real = this.real(path);
    const precious = marks.precious || this.#pending.get(real)?.precious;
    this.#pending.set(real, {
      path: real,
      before: this.#texts.get(real),
      after,
      ...marks,
      precious,
    });
  }

  /** The changes planned since the last `keep` or `discard`. */
  changes(): FileChange[] {
    return [...this.#pending.values()].filter(({ before, after }) => before !== after);
  }

  /** Lets later plans build on the pending changes. */
  keep(): void {
    for (const { path, after } of this.#pending.values()) this.#texts.set(path, after);
    this.discard();
  }

  discard(): void {
    this.#pending.clear();
  }

  #follow(path: string, links = 0): string {
    let real = this.#realPaths.get(path);
    if (real !== undefined) return real;
    if (links > MAX_LINKS) throw new Refusal("invalid", `Cannot follow "${path}": its links loop`);
    real = dirname(path) === path ? path : join(this.#follow(dirname(path), links), basename(path));
    const info = this.#absent.has(dirname(real))
      ? undefined
      : ifPresent(() => Deno.lstatSync(real!));
    if (!info) this.#absent.add(real);
    else if (info.isSymlink) {
      real = this.#follow(resolve(dirname(real), Deno.readLinkSync(real)), links + 1);
    }
    this.#realPaths.set(path, real);
    return real;
  }
}

/** The folders that must be created to hold these files, parents first. */
export function missingFolders(paths: string[]): string[] {
  const seen = new Set<string>();
  const missing: string[] = [];
  for (const path of paths) {
    for (let folder = dirname(path); !seen.has(folder); folder = dirname(folder)) {
      seen.add(folder);
      const info = statIfPresent(folder);
      if (info?.isDirectory) break;
      if (info) throw new Refusal("invalid", `Cannot write into "${folder}": it is not a folder`);
      missing.push(folder);
    }
  }
  return missing.sort();
}
