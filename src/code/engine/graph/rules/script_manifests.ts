import { pathMatches } from "../../../../lib/globs.ts";
import { workspaceMembers } from "../../../../lib/manifests.ts";
import { folderOf, joinPath, objectOf, type ProjectFiles, stringsIn } from "../project_files.ts";

/** What a tsconfig.json and those that it extends say about specifiers. */
export interface PathOptions {
  baseUrl?: string;
  paths?: Record<string, unknown>;
  /** The folder of the file that gives `paths`. */
  pathsFolder?: string;
}

/** Reads a tsconfig.json. `inPackage` finds one that another workspace package provides. */
export function pathOptions(
  layout: ProjectFiles,
  path: string,
  inPackage: (specifier: string) => string | undefined,
  seen = new Set<string>(),
): PathOptions {
  if (seen.has(path)) return {};
  seen.add(path);
  const config = layout.json(path);
  const folder = folderOf(path);
  const options: PathOptions = {};
  // A config that only lists others, as Vite's does, stands for them.
  const listed = stringsIn(config.files).length === 0 && config.files ? config.references : [];
  for (const other of stringsIn([listed, config.extends])) {
    const base = other.startsWith(".") ? joinPath(folder, other) : inPackage(other);
    const found = base !== undefined &&
      layout.first(base, `${base}.json`, joinPath(base, "tsconfig.json"));
    if (found) Object.assign(options, pathOptions(layout, found, inPackage, seen));
  }
  const { baseUrl, paths } = objectOf(config.compilerOptions);
  if (typeof baseUrl === "string") options.baseUrl = joinPath(folder, baseUrl);
  if (paths) Object.assign(options, { paths: objectOf(paths), pathsFolder: folder });
  return options;
}

/** The targets that a map such as `paths` or `exports` gives for a key. The longest prefix wins. */
export function mappedTargets(map: Record<string, unknown>, key: string): string[] {
  if (Object.hasOwn(map, key)) return stringsIn(map[key]);
  const starred = (pattern: string) => pattern.replace(/\/$/, "/*");
  const [best] = Object.keys(map).flatMap((pattern) => {
    const [prefix = "", suffix] = starred(pattern).split("*");
    if (suffix === undefined || !key.startsWith(prefix) || !key.endsWith(suffix)) return [];
    return { pattern, prefix, middle: key.slice(prefix.length, key.length - suffix.length) };
  }).sort((a, b) => b.prefix.length - a.prefix.length);
  if (!best) return [];
  return stringsIn(map[best.pattern]).map((target) => starred(target).split("*").join(best.middle));
}

/** The folders of the packages that workspaces list, by package name. */
export function workspacePackages(layout: ProjectFiles): Map<string, string> {
  const manifests = [...layout.named("package.json"), ...layout.named("deno.json")];
  const members = ["package.json", "deno.json", "lerna.json", "pnpm-workspace.yaml"].flatMap((
    name,
  ) =>
    layout.named(name).flatMap((path) =>
      workspaceMembers(name, layout.text(path)).map((glob) => joinPath(folderOf(path), glob))
    )
  ).map((glob) => glob.split("/"));
  const packages = new Map<string, string>();
  for (const path of manifests) {
    const { name } = layout.json(path);
    const parts = folderOf(path).split("/");
    if (typeof name !== "string" || packages.has(name)) continue;
    if (members.some((glob) => pathMatches(glob, parts))) packages.set(name, folderOf(path));
  }
  return packages;
}
