import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { decodeLossily, decodeText } from "./text/decode.ts";

/** Runs a file operation, or returns `undefined` if its path does not exist. */
export function ifPresent<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    // Only absence is harmless: an unreadable file must not look empty.
    if (error instanceof Deno.errors.NotFound) return undefined;
    if (error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

/** Like {@linkcode ifPresent}, for a walk that passes over what this user may not read. */
export function ifReadable<T>(action: () => T): T | undefined {
  try {
    return ifPresent(action);
  } catch (error) {
    const { PermissionDenied, FilesystemLoop } = Deno.errors;
    if (error instanceof PermissionDenied || error instanceof FilesystemLoop) return undefined;
    throw error;
  }
}

/** What is at a path, links followed, or `undefined` if nothing is. */
export function statIfPresent(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.statSync(path));
}

/** What is in a folder. One that does not exist is empty. */
export function entriesIfPresent(folder: string): Deno.DirEntry[] {
  return ifPresent(() => [...Deno.readDirSync(folder)]) ?? [];
}

/** Removes what is at a path, and says whether anything was. */
export function removeIfPresent(path: string, options?: Deno.RemoveOptions): boolean {
  return ifPresent(() => (Deno.removeSync(path, options), true)) ?? false;
}

/** Deletes all but the files of a folder that were written last. */
export function keepNewest(folder: string, most: number): void {
  const paths = entriesIfPresent(folder).map(({ name }) => join(folder, name));
  if (paths.length <= most) return;
  const byAge = paths.map((path) => ({ path, at: Number(statIfPresent(path)?.mtime ?? 0) }))
    .sort((a, b) => b.at - a.at);
  for (const { path } of byAge.slice(most)) removeIfPresent(path);
}

/** Reads text, or returns `undefined` if there is no such file. What is not text is refused. */
export function readTextIfPresent(path: string, decode = decodeText): string | undefined {
  return ifPresent(() => decode(Deno.readFileSync(path), path));
}

/** Whether `path` is `folder` or lies below it. Both must be absolute. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as the project stores it: relative, with `/`. `undefined` if it lies outside. */
export function projectPath(root: string, path: string): string | undefined {
  const absolute = resolve(root, path);
  return isWithin(root, absolute) ? relative(root, absolute).replaceAll(sep, "/") : undefined;
}

/** A project's path, after each folder that holds it. */
export function pathAndFolders(path: string): string[] {
  return path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
}

/**
 * The real path of a project file, or `undefined` if it is absent or a link leads it out of the
 * project. Deno's permissions follow such links, so every read of project content starts here.
 */
export function realPathWithin(root: string, path: string): string | undefined {
  const absolute = resolve(root, path);
  if (!isWithin(root, absolute)) return undefined;
  const real = ifPresent(() => Deno.realPathSync(absolute));
  return real !== undefined && isWithin(root, real) ? real : undefined;
}

/**
 * Reads a regular file of the project to look things up in it, which a comment in another encoding
 * must not prevent. Pass `decodeText` if its text is to be run or kept. Links out of the project
 * read as absent.
 */
export function readProjectText(
  root: string,
  path: string,
  decode: typeof decodeText = decodeLossily,
): string | undefined {
  const real = realPathWithin(root, path);
  return real && statIfPresent(real)?.isFile ? readTextIfPresent(real, decode) : undefined;
}
