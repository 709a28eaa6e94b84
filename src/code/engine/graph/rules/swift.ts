import {
  folderOf,
  foldersAbove,
  isBelow,
  joinPath,
  nameOf,
  type ProjectFiles,
} from "../project_files.ts";
import { memoized } from "../memo.ts";
import type { ImportRule } from "./rule.ts";

/**
 * Swift: a file sees all of its own module and of those it imports. A module is a folder under a
 * package's `Sources/` or `Tests/`; in an Xcode project, which lays out its own, all files are one.
 */
export function swiftRule(layout: ProjectFiles): ImportRule {
  const moduleOf = memoized((path) =>
    foldersAbove(path).find((folder) => ["Sources", "Tests"].includes(nameOf(folderOf(folder))))
  );
  return {
    globals: "autoloaded",
    initialiser: "init",
    implicitThis: true,
    implicitDependencies: true,
    locate: () => undefined,
    sees(from, imports, path) {
      const module = moduleOf(path);
      const isPackage = module &&
        layout.first(joinPath(folderOf(folderOf(module)), "Package.swift"));
      return !isPackage || isBelow(module, from) ||
        imports.some(({ specifier }) => specifier === nameOf(module));
    },
  };
}
