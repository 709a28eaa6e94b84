import { isBuiltin } from "node:module";
import { alternatives, pathMatches } from "../../../../lib/globs.ts";
import {
  folderOf,
  foldersAbove,
  isBelow,
  joinPath,
  objectOf,
  type ProjectFiles,
  stringsIn,
} from "../project_files.ts";
import { firstOf, lazy, memoized } from "../memo.ts";
import { sourcesOfBuilt } from "./built_files.ts";
import { aliasFinder } from "./bundler_aliases.ts";
import { componentFinder } from "./component_tags.ts";
import { fileModule, type ImportRule } from "./rule.ts";
import { mappedTargets, pathOptions, workspacePackages } from "./script_manifests.ts";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".json", ".vue", ".svelte"];
const DECLARATIONS = /\.d\.[cm]?ts$/;
const DEPENDENCIES = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];
const PACKAGE = /^((?:@[^/]+\/)?[^/]+)(.*)$/s;

/** JavaScript and TypeScript: relative paths, tsconfig, import maps and workspace packages. */
export function scriptRule(layout: ProjectFiles): ImportRule {
  const packages = lazy(() => workspacePackages(layout));
  const byTag = componentFinder(layout);
  const aliased = aliasFinder(layout);
  const optionsOf = memoized((config) =>
    pathOptions(layout, config, (specifier) => {
      const [, name = "", subpath = ""] = PACKAGE.exec(specifier) ?? [];
      return packages().has(name) ? joinPath(packages().get(name)!, subpath) : undefined;
    })
  );

  function asFile(path: string): string | undefined {
    // TypeScript sources are imported by the name that they will be compiled to.
    const [, stem, flavour] = /^(.*)\.([cm]?)jsx?$/s.exec(path) ?? [];
    const sources = stem ? [`${stem}.${flavour}ts`, `${stem}.tsx`] : [];
    return layout.first(...sources, path) ??
      firstOf(ENDINGS, (ending) => layout.first(path + ending)) ??
      (stem && layout.first(`${stem}.d.${flavour}ts`));
  }

  function asFolder(folder: string): string | undefined {
    const manifest = layout.first(joinPath(folder, "package.json"));
    const { source, module, main, types } = manifest ? layout.json(manifest) : {};
    return asEntry(folder, stringsIn([source, module, main, types])) ??
      asFile(joinPath(folder, "index"));
  }

  /** The source of the first of a package's entry points that has one, or else its declarations. */
  function asEntry(folder: string, entries: string[]): string | undefined {
    const found = entries.flatMap((entry) => asSource(joinPath(folder, entry)) ?? []);
    return found.find((path) => !DECLARATIONS.test(path)) ?? found[0];
  }

  /** Imports and manifests name build output, which is seldom in the repository. Its source is. */
  function asSource(path: string): string | undefined {
    const { stated, usual } = sourcesOfBuilt(layout, path);
    return firstOf(
      [...stated, path, ...usual],
      (stem) => asFile(stem) ?? asFile(joinPath(stem, "index")),
    );
  }

  const asPath = memoized((path) => asFile(path) ?? asFolder(path) ?? asSource(path));

  function byTsconfig(from: string, specifier: string): string | undefined {
    const config = layout.above(from, "tsconfig.json", "jsconfig.json");
    if (!config) return undefined;
    const { baseUrl, paths = {}, pathsFolder = "" } = optionsOf(config);
    const mapped = mappedTargets(paths, specifier).map((to) =>
      joinPath(baseUrl ?? pathsFolder, to)
    );
    return firstOf(
      baseUrl === undefined ? mapped : [...mapped, joinPath(baseUrl, specifier)],
      asPath,
    );
  }

  function byImportMap(from: string, specifier: string): string | undefined {
    const names = specifier.startsWith("#") ? ["package.json"] : ["deno.json", "deno.jsonc"];
    const manifest = layout.above(from, ...names);
    if (!manifest) return undefined;
    const targets = mappedTargets(objectOf(layout.json(manifest).imports), specifier);
    return asEntry(folderOf(manifest), targets);
  }

  function packageFolder(from: string, name: string): string | undefined {
    const manifest = layout.above(from, "package.json");
    if (!manifest) return packages().get(name);
    const { name: own, dependencies, devDependencies } = layout.json(manifest);
    if (own === name) return folderOf(manifest);
    const version = objectOf(dependencies)[name] ?? objectOf(devDependencies)[name];
    const linked = /^(?:file|link):(.+)/.exec(String(version))?.[1];
    return linked ? joinPath(folderOf(manifest), linked) : packages().get(name);
  }

  function byPackage(from: string, specifier: string): string | undefined {
    const [, name = "", subpath = ""] = PACKAGE.exec(specifier) ?? [];
    const folder = packageFolder(from, name);
    if (folder === undefined) return undefined;
    const manifest = layout.first(joinPath(folder, "package.json"), joinPath(folder, "deno.json"));
    const { exports } = manifest ? layout.json(manifest) : {};
    const bySubpath = Object.keys(objectOf(exports))[0]?.startsWith(".");
    const entries = mappedTargets(bySubpath ? objectOf(exports) : { ".": exports }, `.${subpath}`);
    return asEntry(folder, entries) ??
      (subpath ? asEntry(folder, [`.${subpath}`]) : asFolder(folder)) ??
      asPath(joinPath(folder, "src", subpath));
  }

  /** Frameworks set these aliases in code, or in a tsconfig.json that they generate. */
  function byUsualAlias(from: string, specifier: string): string | undefined {
    const [, alias, rest = ""] = /^(\$lib|[@~](?=\/))(\/.*)?$/s.exec(specifier) ?? [];
    if (!alias) return undefined;
    const top = folderOf(layout.above(from, "package.json") ?? "");
    const folders = alias === "$lib" ? ["src/lib"] : ["src", "app", ""];
    return firstOf(folders, (folder) => asPath(joinPath(top, folder, rest)));
  }

  const byBundler = (from: string, specifier: string) => firstOf(aliased(from, specifier), asPath);

  /** A package that a manifest asks for, or the runtime's own. Anything else may be an alias. */
  function isOutside(from: string, specifier: string): boolean {
    if (/^[a-z]{2,}:/.test(specifier) || isBuiltin(specifier)) return true;
    const [, name = ""] = PACKAGE.exec(specifier) ?? [];
    if (packageFolder(from, name) !== undefined) return false;
    return foldersAbove(from).some((folder) => {
      const manifest = layout.first(
        joinPath(folder, "package.json"),
        joinPath(folder, "deno.json"),
      );
      return manifest &&
        [...DEPENDENCIES, "imports"].some((list) =>
          Object.hasOwn(objectOf(layout.json(manifest)[list]), name)
        );
    });
  }

  /** The files that a pattern such as `./pages/*.vue` names. */
  const filesOf = memoized((pattern) => {
    const top = folderOf(pattern.split(/[*{]/, 1)[0]!);
    const globs = alternatives(pattern).map((glob) => glob.split("/"));
    return layout.paths().filter((path) =>
      isBelow(top, path) && globs.some((glob) => pathMatches(glob, path.split("/")))
    );
  });

  return {
    isOutside,
    filesOf,
    listsExports: true,
    initialiser: "constructor",
    locate(from, written) {
      if (written.startsWith("<")) return byTag(from, written);
      // Bundlers take options after a question mark.
      const specifier = written.replace(/\?.*/s, "");
      if (/^[./].*(\*|\$\{)/s.test(specifier)) {
        const base = specifier[0] === "/" ? layout.above(from, "package.json") ?? "" : from;
        return {
          kind: "folder",
          path: joinPath(folderOf(base), specifier.replace(/\$\{[^}]*\}/g, "*")),
        };
      }
      if (/^\.\.?(\/|$)/.test(specifier)) {
        const path = joinPath(folderOf(from), specifier);
        return fileModule(/(^|\/)\.{0,2}$/.test(specifier) ? asFolder(path) : asPath(path));
      }
      const certain = firstOf(
        [byTsconfig, byImportMap, byBundler, byPackage],
        (by) => by(from, specifier),
      );
      return fileModule(certain) ?? fileModule(byUsualAlias(from, specifier), true);
    },
  };
}
