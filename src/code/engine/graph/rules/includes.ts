import {
  folderOf,
  foldersAbove,
  joinPath,
  nameOf,
  nearestTo,
  type ProjectFiles,
} from "../project_files.ts";
import { firstOf } from "../memo.ts";
import { fileModule, type ImportRule, type Module } from "./rule.ts";

/**
 * Finds an included file in the given folders. The real search path is known only to the build,
 * so any other file whose path ends the same way is a guess.
 */
export function included(
  layout: ProjectFiles,
  from: string,
  file: string,
  folders: string[],
): Module | undefined {
  const exact = firstOf(folders, (folder) => layout.first(joinPath(folder, file)));
  if (exact) return fileModule(exact);
  const ending = `/${file.replace(/^(\.{0,2}\/)+/, "")}`;
  const alike = layout.named(nameOf(file)).filter((path) => `/${path}`.endsWith(ending));
  return fileModule(nearestTo(from, alike.filter((path) => path !== from)), true);
}

function below(from: string, ...names: string[]): string[] {
  return foldersAbove(from).flatMap((folder) => names.map((name) => joinPath(folder, name)));
}

/** C and C++: headers beside the file or in a folder above it, and one scope for the linker. */
export function cRule(layout: ProjectFiles): ImportRule {
  return {
    globals: "included",
    implicitThis: true,
    implicitDependencies: true,
    // C++ namespaces are not tracked, so `net::connect` is looked up as `connect`.
    qualifier: (_from, name) =>
      /^(?!std$)[a-z]/.test(name) ? { kind: "namespace", name: "", guessed: true } : undefined,
    locate(from, specifier) {
      if (!specifier.startsWith("<")) {
        return included(layout, from, specifier, below(from, "", "include", "src"));
      }
      const file = specifier.slice(1, -1);
      const module = included(layout, from, file, ["", ...below(from, "include")]);
      // <time.h> is the system's, though some folder of the project may have one too.
      return module?.guessed && !file.includes("/") ? undefined : module;
    },
  };
}

/** Ruby: `require_relative`, the load path, and constants that load themselves. */
export function rubyRule(layout: ProjectFiles): ImportRule {
  return {
    globals: "autoloaded",
    implicitThis: true,
    implicitDependencies: true,
    reopens: true,
    initialiser: "initialize",
    locate(from, specifier) {
      const file = specifier.replace(/(\.rb)?$/, ".rb");
      if (file.startsWith(".")) return fileModule(layout.first(joinPath(folderOf(from), file)));
      const module = included(layout, from, file, below(from, "lib", "test", "spec"));
      return module?.guessed && !file.includes("/") ? undefined : module;
    },
  };
}

/** Bash: sourced files. A variable before the path stands for the script's folder or the root. */
export function bashRule(layout: ProjectFiles): ImportRule {
  return {
    globals: "included",
    locate(from, specifier) {
      const file = specifier.replace(/^.*(\$\w+|[)}`])["']?\//s, "").replace(/["']/g, "");
      return /^[/~]/.test(file) ? undefined : included(layout, from, file, [folderOf(from), ""]);
    },
  };
}
