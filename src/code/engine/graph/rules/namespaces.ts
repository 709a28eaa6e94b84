import { folderOf, foldersAbove, type ProjectFiles } from "../project_files.ts";
import { included } from "./includes.ts";
import type { ImportRule, Located, Module } from "./rule.ts";

const namespace = (name = ""): Module => ({ kind: "namespace", name });
const fromTheTop = (specifier: string): Located => ({ ...namespace(), rest: specifier.split(".") });

/** Java, Kotlin and Scala: a file is in the package that it declares, whatever its folder. */
export function jvmRule(): ImportRule {
  return {
    implicitThis: true,
    implicitDependencies: true,
    locate: (_from, specifier) => fromTheTop(specifier),
    ambient: (_path, facts) => [namespace(facts.namespace)],
    qualifier: (_from, name) => namespace(name),
  };
}

/** C#: a file also sees the namespaces around its own, and its project's `global using`s. */
export function csharpRule(layout: ProjectFiles): ImportRule {
  const projectOf = (path: string) =>
    foldersAbove(path).find((folder) =>
      layout.filesIn(folder).some((file) => file.endsWith(".csproj"))
    );
  let globalUsings: Map<string | undefined, { path: string; specifier: string }[]> | undefined;
  return {
    ...jvmRule(),
    reopens: true,
    ambient(from, facts, imports) {
      globalUsings ??= Map.groupBy(
        [...imports()].filter(([path]) => path.endsWith(".cs")).flatMap(([path, usings]) =>
          usings.filter(({ reexport }) => reexport).map(({ specifier }) => ({ path, specifier }))
        ),
        ({ path }) => projectOf(path),
      );
      const parts = facts.namespace?.split(".") ?? [];
      return [
        ...[...parts, ""].map((_, cut) => parts.slice(0, parts.length - cut).join(".")),
        ...globalUsings.get(projectOf(from))?.map(({ specifier }) => specifier) ?? [],
      ].map((name) => namespace(name));
    },
  };
}

/** PHP: namespaces, which fall back to the global one, and files that are required by path. */
export function phpRule(layout: ProjectFiles): ImportRule {
  return {
    ...jvmRule(),
    implicitThis: false,
    initialiser: "__construct",
    locate: (from, specifier) =>
      /\/|\.(php|inc)$/.test(specifier)
        ? included(layout, from, specifier, [folderOf(from), ""])
        : fromTheTop(specifier),
    ambient: (_path, facts) => [namespace(facts.namespace), namespace()],
  };
}
