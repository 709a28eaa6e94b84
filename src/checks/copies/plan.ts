import { basename, dirname, join, relative, resolve } from "node:path";
import { walk } from "../../code/engine/mod.ts";
import { gitListing } from "../../core/project/listing.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { ifPresent, isWithin, statIfPresent } from "../../lib/files.ts";
import { git } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";

/** What tools make again by themselves. A copy has its own. */
const REMADE =
  /^(?:\.git|\.graphyloop|__pycache__|\.(?:\w+_)?cache|\.tox|\.nox|\.gradle|\.next|\.turbo|\.nx|\.nyc_output|\.vite(?:-temp|st)?|\.tmp|coverage|htmlcov|.*\.tsbuildinfo|.*\.log)$/;
/** The build folders that these manifests' tools fill. Stale classes there would still be run. */
const BUILD_FOLDERS: Record<string, string[]> = {
  target: ["Cargo.toml", "pom.xml"],
  build: ["build.gradle", "build.gradle.kts"],
};
/** An ignored folder past these limits is left out. A link would let tests write to the user's. */
const MAX_IGNORED = { files: 30_000, bytes: 500_000_000 };

/** One file or link of a copy. */
export interface CopyEntry {
  /** Changes when it has to be written again. */
  source: string;
  write(to: string): void;
}

/**
 * What a copy of `top` holds, by path: its files, its ignored ones such as generated code, and links
 * to its installed packages. A link that leads into `top` is made to lead into the copy.
 */
export async function planCopy(
  top: string,
  copy: string,
  inGit: boolean,
): Promise<Map<string, CopyEntry>> {
  const planner = new Planner(top, copy);
  if (!inGit) {
    const listed = new Set(walk(top));
    planner.addIgnored("", (path) => listed.has(path));
    for (const path of listed) planner.addListed(path);
    return planner.entries;
  }
  const ignoredRoots = [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ];
  const [listed, ignored] = await Promise.all([gitListing({ root: top }), git(top, ignoredRoots)]);
  for (const path of nulSeparated(ignored)) planner.addIgnored(path.replace(/\/$/, ""));
  for (const path of nulSeparated(listed)) planner.addListed(path.replace(/\/$/, ""));
  return planner.entries;
}

class Planner {
  readonly entries = new Map<string, CopyEntry>();

  constructor(private readonly top: string, private readonly copy: string) {}

  addListed(path: string): void {
    const info = this.#look(path);
    // Git names a submodule without its files.
    if (info?.isDirectory) this.addIgnored(path);
    else if (info) this.entries.set(path, this.#entryOf(path, info, false));
  }

  addIgnored(start: string, isListed: (path: string) => boolean = () => false): void {
    const found = new Map<string, CopyEntry>();
    let bytes = 0;
    const paths = [start];
    for (const path of paths) {
      const info = isListed(path) || this.#isRemade(path) ? undefined : this.#look(path);
      if (!info) continue;
      const absolute = join(this.top, path);
      if (basename(path) === "node_modules" && statIfPresent(absolute)?.isDirectory) {
        this.#borrowPackages(path);
      } else if (statIfPresent(join(absolute, "pyvenv.cfg"))) found.set(path, linkTo(absolute));
      else if (info.isDirectory) {
        // Harnesses keep worktrees inside the project.
        const isWorktree = /(?:^|\/)\.?worktrees$/.test(path);
        if (!isWorktree && !statIfPresent(join(absolute, "CACHEDIR.TAG"))) {
          paths.push(...this.#below(path));
        }
      } else if (info.isFile || info.isSymlink) found.set(path, this.#entryOf(path, info, true));
      bytes += info.size;
      if (found.size > MAX_IGNORED.files || bytes > MAX_IGNORED.bytes) return;
    }
    for (const [path, entry] of found) this.entries.set(path, entry);
  }

  /** A link for each package, so that those of the workspace can lead to the copy's own. */
  #borrowPackages(folder: string): void {
    for (const path of this.#below(folder)) {
      const name = basename(path);
      if (REMADE.test(name)) continue;
      const real = ifPresent(() => Deno.realPathSync(join(this.top, path)));
      if (name.startsWith("@") || name === ".bin") this.#borrowPackages(path);
      else if (real && !/[\\/]node_modules[\\/]/.test(real.slice(this.top.length))) {
        this.entries.set(path, linkTo(this.#moved(real), real));
      } else if (real) this.entries.set(path, linkTo(real));
    }
  }

  #entryOf(
    path: string,
    { isSymlink, size, mtime, ctime }: Deno.FileInfo,
    isIgnored: boolean,
  ): CopyEntry {
    const from = join(this.top, path);
    if (isSymlink) {
      const target = resolve(dirname(from), Deno.readLinkSync(from));
      return linkTo(this.#moved(target), target);
    }
    // Linked, so that no second file holds its values.
    if (isIgnored && secretFileKind(path)) return linkTo(from);
    return {
      source: `${size} ${mtime?.getTime()} ${ctime?.getTime()}`,
      write(to) {
        Deno.copyFileSync(from, to);
        // Built output must look older than the sources that are laid over it.
        if (isIgnored && mtime) Deno.utimeSync(to, mtime, mtime);
      },
    };
  }

  #moved(path: string): string {
    return isWithin(this.top, path) ? join(this.copy, relative(this.top, path)) : path;
  }

  #isRemade(path: string): boolean {
    const name = basename(path);
    return REMADE.test(name) || (Object.hasOwn(BUILD_FOLDERS, name) &&
      BUILD_FOLDERS[name]!.some((file) => statIfPresent(join(this.top, dirname(path), file))));
  }

  #look(path: string): Deno.FileInfo | undefined {
    return ifPresent(() => Deno.lstatSync(join(this.top, path)));
  }

  #below(folder: string): string[] {
    const entries = ifPresent(() => [...Deno.readDirSync(join(this.top, folder))]) ?? [];
    return entries.map(({ name }) => folder ? `${folder}/${name}` : name);
  }
}

/** A link. `like` is something of the target's kind that exists already, which Windows must know. */
function linkTo(target: string, like = target): CopyEntry {
  return {
    source: target,
    write: (to) =>
      Deno.symlinkSync(target, to, {
        type: statIfPresent(like)?.isDirectory ? "junction" : "file",
      }),
  };
}
