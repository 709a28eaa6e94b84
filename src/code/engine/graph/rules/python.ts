import { basename } from "node:path";
import {
  folderOf,
  foldersAbove,
  joinPath,
  nameOf,
  nearestTo,
  type ProjectFiles,
} from "../project_files.ts";
import { lazy } from "../memo.ts";
import { fileModule, type ImportRule, type Module } from "./rule.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

/** Python: relative imports, and absolute ones from each folder that `sys.path` would hold. */
export function pythonRule(layout: ProjectFiles): ImportRule {
  const initOf = (folder: string) =>
    layout.first(joinPath(folder, "__init__.py"), joinPath(folder, "__init__.pyi"));
  const installedRoots = lazy(() =>
    ["", ...MANIFESTS.flatMap((name) => layout.named(name).map(folderOf))]
      .flatMap((folder) => [folder, joinPath(folder, "src"), joinPath(folder, "lib")])
      .filter((folder) => layout.hasFolder(folder) && !initOf(folder))
  );
  const topPackages = lazy(() =>
    Map.groupBy(
      layout.named("__init__.py").map(folderOf).filter((folder) => !initOf(folderOf(folder))),
      nameOf,
    )
  );

  function moduleAt(path: string): Module | undefined {
    return fileModule(initOf(path) ?? layout.first(`${path}.py`, `${path}.pyi`)) ??
      (layout.hasFolder(path) ? { kind: "folder", path } : undefined);
  }

  function absolute(from: string, parts: string[]): Module | undefined {
    const [top = "", ...inner] = parts;
    // The project may be opened at the package itself.
    if (top === basename(layout.root) && initOf("")) return moduleAt(joinPath(...inner));
    const roots = [...foldersAbove(from).filter((folder) => !initOf(folder)), ...installedRoots()];
    const found = roots.flatMap((root) => moduleAt(joinPath(root, ...parts)) ?? []);
    const certain = found.find(({ kind }) => kind === "file") ?? found[0];
    if (certain) return certain;
    const elsewhere = nearestTo(from, topPackages().get(top) ?? []);
    const module = elsewhere && moduleAt(joinPath(elsewhere, ...inner));
    return module ? { ...module, guessed: true } : undefined;
  }

  return {
    initialiser: "__init__",
    // A change to `sys.path` can make any folder's files importable.
    isOutside(_from, specifier) {
      const [top] = specifier.split(".");
      return !!top && layout.named(`${top}.py`).every((path) => initOf(folderOf(path)));
    },
    locate(from, specifier) {
      const dots = /^\.*/.exec(specifier)![0].length;
      const parts = specifier.slice(dots).split(".").filter(Boolean);
      if (dots === 0) return absolute(from, parts);
      return moduleAt(joinPath(folderOf(from), "../".repeat(dots - 1), ...parts));
    },
    submodule(module, name) {
      if (module.kind === "namespace") return undefined;
      if (module.kind === "folder") return moduleAt(joinPath(module.path, name));
      const isPackage = nameOf(module.path).startsWith("__init__.");
      return isPackage ? moduleAt(joinPath(folderOf(module.path), name)) : undefined;
    },
  };
}
