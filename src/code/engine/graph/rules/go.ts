import { folderOf, foldersAbove, joinPath, type ProjectFiles } from "../project_files.ts";
import { lazy } from "../memo.ts";
import type { ImportRule } from "./rule.ts";

/** Go: a package is a folder, found through the project's go.mod files or under `vendor/`. */
export function goRule(layout: ProjectFiles): ImportRule {
  const modules = lazy(() =>
    layout.named("go.mod").flatMap((path) => {
      const name = /^module\s+"?([^\s"]+)/m.exec(layout.text(path))?.[1];
      return name ? { name, folder: folderOf(path) } : [];
    }).sort((a, b) => b.name.length - a.name.length)
  );
  const filesOf = (folder: string) =>
    layout.filesIn(folder).filter((path) => path.endsWith(".go") && !path.endsWith("_test.go"));
  return {
    implicitDependencies: true,
    structural: true,
    filesOf,
    locate(from, specifier) {
      const above = foldersAbove(from);
      const owners = modules().filter(({ name }) => `${specifier}/`.startsWith(`${name}/`));
      // Examples and fixtures often repeat a module's name, so the importer's own comes first.
      owners.sort((a, b) => Number(above.includes(b.folder)) - Number(above.includes(a.folder)));
      const path = [
        ...owners.map(({ name, folder }) => joinPath(folder, specifier.slice(name.length))),
        ...above.map((folder) => joinPath(folder, "vendor", specifier)),
      ].find((folder) => filesOf(folder).length > 0);
      return path === undefined ? undefined : { kind: "folder", path };
    },
    ambient: (path, { namespace }) => [{ kind: "folder", path: folderOf(path), namespace }],
  };
}
