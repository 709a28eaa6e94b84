import { lazy } from "../memo.ts";
import { folderOf, joinPath, nearestTo, type ProjectFiles } from "../project_files.ts";
import { fileModule, type ImportRule } from "./rule.ts";

/** The specifier by which a file says that it belongs to another's library. */
const PART_OF = /^part\s+of$/;

/** Dart: relative paths, `package:` for the repository's own packages, and libraries in parts. */
export function dartRule(layout: ProjectFiles): ImportRule {
  const manifests = lazy(() =>
    Map.groupBy(
      layout.named("pubspec.yaml"),
      (path) => /^name:\s*["']?(\w+)/m.exec(layout.text(path))?.[1],
    )
  );

  function locate(from: string, specifier: string) {
    const [, name, path = ""] = /^package:(\w+)\/(.+)/s.exec(specifier) ?? [];
    if (!name) return fileModule(layout.first(joinPath(folderOf(from), specifier)));
    const manifest = nearestTo(from, manifests().get(name) ?? []);
    return fileModule(manifest && layout.first(joinPath(folderOf(manifest), "lib", path)));
  }

  let libraries: Map<string | undefined, string> | undefined;
  const pathOf = (module: ReturnType<typeof locate>) =>
    module?.kind === "file" ? module.path : undefined;

  return {
    listsExports: true,
    implicitThis: true,
    locate,
    // A library sees its parts, and a part sees its library and all that this imports.
    ambient(path, facts, imports) {
      if (!facts.imports.some(({ specifier }) => PART_OF.test(specifier))) {
        return [{ kind: "file", path }];
      }
      libraries ??= new Map(
        [...imports()].filter(([file]) => file.endsWith(".dart")).flatMap(([file, own]) =>
          own.filter(({ reexport }) => reexport)
            .map(({ specifier }) => [pathOf(locate(file, specifier)), file] as const)
        ),
      );
      const library = libraries.get(path);
      if (!library) return [];
      const imported = imports().get(library)!.flatMap((it) => locate(library, it.specifier) ?? []);
      return [{ kind: "file", path: library }, ...imported];
    },
  };
}
