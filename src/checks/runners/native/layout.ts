import { join, posix } from "node:path";
import { isWithin, projectPath } from "../../../lib/files.ts";
import type { RunnerJob } from "../runner.ts";

/** How many folders down a manifest still shows that the project uses a toolchain. */
const MANIFEST_DEPTH = 3;
const NOT_SOURCE = /^(\..*|node_modules|vendor|target|testdata|__pycache__|venv)$/;

/** What is in a folder of the project. Nothing, if it is absent or closed to us. */
export function entriesOf(root: string, folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(join(root, folder))].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch (error) {
    const { NotFound, NotADirectory, PermissionDenied } = Deno.errors;
    if ([NotFound, NotADirectory, PermissionDenied].some((kind) => error instanceof kind)) {
      return [];
    }
    throw error;
  }
}

/** The files below a folder, by path from the root. Links to folders are not followed. */
export function filesBelow(
  root: string,
  folder: string,
  enters: (name: string, depth: number) => boolean = () => true,
  depth = 1,
): string[] {
  return entriesOf(root, folder).flatMap(({ name, isDirectory }) => {
    const path = posix.join(folder, name);
    if (!isDirectory) return path;
    return enters(name, depth) ? filesBelow(root, path, enters, depth + 1) : [];
  });
}

const nearTheTop = new WeakMap<RunnerJob, string[]>();

/** The files near the top of the project whose name matches. */
export function manifests(job: RunnerJob, name: RegExp): string[] {
  if (!nearTheTop.has(job)) {
    const enters = (folder: string, depth: number) =>
      depth <= MANIFEST_DEPTH && !NOT_SOURCE.test(folder);
    nearTheTop.set(job, filesBelow(job.root, ".", enters));
  }
  return nearTheTop.get(job)!.filter((path) => name.test(path.slice(path.lastIndexOf("/") + 1)));
}

/** Whether a job may start a toolchain: its commands name it, or the project has its manifest. */
export function mayUse(job: RunnerJob, command: RegExp, manifest: RegExp): boolean {
  return job.commands.some((text) => command.test(text)) || manifests(job, manifest).length > 0;
}

/** A folder of the project and those above it, up to the root, which is ".". */
export function upwards(folder: string): string[] {
  return folder === "." ? ["."] : [folder, ...upwards(posix.dirname(folder))];
}

/** The project's name for a path that a tool gave, with or without links. The root is ".". */
export function inProject({ root }: Pick<RunnerJob, "root">, path: string): string | undefined {
  const inside = projectPath(root, path) ?? projectPath(Deno.realPathSync(root), path);
  return inside === "" ? "." : inside;
}

/** Those of a copy's absolute paths that lead back into the original, by their name there. */
export function leaksAmong(job: RunnerJob, paths: string[]): string[] {
  if (!job.original) return [];
  const original = { root: job.original };
  return paths.flatMap((path) => {
    const name = inProject(job, path) === undefined && inProject(original, path);
    return name && !name.split("/").some((part) => NOT_SOURCE.test(part) && part !== ".")
      ? name
      : [];
  });
}

/** The place in a copy of a path in its original. Other paths stay as they are. */
export function inCopy({ root, original }: RunnerJob, path: string): string {
  return original && isWithin(original, path) && !isWithin(root, path)
    ? join(root, projectPath(original, path)!)
    : path;
}

/** Remembers a function's answer for each argument. */
export function remembered<T>(find: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key)!;
  };
}
