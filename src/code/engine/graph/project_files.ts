import { posix } from "node:path";
import { readProjectText } from "../../../lib/files.ts";
import { parseManifest } from "../../../lib/manifests.ts";
import { firstOf, lazy, memoized } from "./memo.ts";

/** The folder of a project path. The root is "". */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The last part of a project path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A file's name up to its first dot. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/(?<=.)\..*/, "");
}

/** Joins and normalises project paths. One that leaves the project starts with "..". */
export function joinPath(...parts: string[]): string {
  return posix.join(".", ...parts).replace(/^\.\/?$|\/$/, "");
}

/** The folders around a path, from its own up to the root. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === "" ? [""] : [folder, ...foldersAbove(folder)];
}

/** Whether a path lies in a folder, at any depth. */
export function isBelow(folder: string, path: string): boolean {
  return folder === "" || path.startsWith(`${folder}/`);
}

/** Of several paths, the one that shares the most folders with `from`. */
export function nearestTo(from: string, paths: string[]): string | undefined {
  return firstOf(foldersAbove(from), (folder) => paths.find((path) => isBelow(folder, path)));
}

/** Which files a project has, and what its manifests say. Import rules ask it, not the disk. */
export class ProjectFiles {
  /** The text of each file that has been asked for. */
  readonly textsRead = new Map<string, string>();
  readonly #paths: Set<string>;
  readonly #byName = lazy(() => Map.groupBy(this.#paths, nameOf));
  readonly #byFolder = lazy(() => Map.groupBy(this.#paths, folderOf));
  readonly #folders = lazy(() =>
    new Set([...this.#byFolder().keys()].flatMap((folder) => [folder, ...foldersAbove(folder)]))
  );

  constructor(readonly root: string, paths: Iterable<string>) {
    this.#paths = new Set(paths);
  }

  /** The text of a file, or "" if there is none. */
  text(path: string): string {
    return this.textsRead.getOrInsertComputed(path, () => readProjectText(this.root, path) ?? "");
  }

  paths(): string[] {
    return [...this.#paths];
  }

  /** What a JSON manifest says. */
  readonly json = memoized((path) => parseManifest(this.text(path)));

  /** The first of some paths that is a file. */
  first(...paths: string[]): string | undefined {
    return paths.find((path) => this.#paths.has(path));
  }

  hasFolder(folder: string): boolean {
    return this.#folders().has(folder);
  }

  /** The files directly in a folder. */
  filesIn(folder: string): string[] {
    return this.#byFolder().get(folder) ?? [];
  }

  /** The files with a given name, in any folder. */
  named(name: string): string[] {
    return this.#byName().get(name) ?? [];
  }

  /** The closest file above `path` that has one of the names. */
  above(path: string, ...names: string[]): string | undefined {
    const within = (folder: string) => names.map((name) => folder ? `${folder}/${name}` : name);
    return firstOf(foldersAbove(path), (folder) => this.first(...within(folder)));
  }
}

/** A JSON value if it is an object, and otherwise an empty one. */
export function objectOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? value as Record<string, unknown> : {};
}

/** Every string in a JSON value, at any depth. */
export function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(objectOf(value)).flatMap(stringsIn);
}

/** A path without its extension, and without the part that marks declarations or a platform's variant. */
export function variantBase(path: string): string {
  return path.replace(/(?:\.(?:d|ios|android|native|web|browser|node))?\.\w+$/, "");
}
