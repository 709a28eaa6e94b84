import { folderOf, joinPath, objectOf, type ProjectFiles, stringsIn } from "../project_files.ts";
import { firstOf, lazy, memoized } from "../memo.ts";
import { componentFinder } from "./component_tags.ts";
import { fileModule, type ImportRule } from "./rule.ts";
import { mappedTargets, pathOptions, workspacePackages } from "./script_manifests.ts";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".json", ".vue", ".svelte"];
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|lib|build|out)(?:\/(?:esm|cjs|es|types|src))?\//;
const PACKAGE = /^((?:@[^/]+\/)?[^/]+)(.*)$/s;

/** JavaScript and TypeScript: relative paths, tsconfig, import maps and workspace packages. */
export function scriptRule(layout: ProjectFiles): ImportRule {
  const packages = lazy(() => workspacePackages(layout));
  const byTag = componentFinder(layout);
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
    return firstOf(stringsIn([source, module, main, types]), (entry) => asEntry(folder, entry)) ??
      asFile(joinPath(folder, "index"));
  }

  /** Manifests name build output, which is seldom in the repository. Its source is. */
  function asEntry(folder: string, entry: string): string | undefined {
    const source = entry.replace(BUILD_FOLDER, "src/").replace(/(\.d)?\.[cm]?[jt]s$/, "");
    return firstOf([entry, source, `${source}/index`], (path) => asFile(joinPath(folder, path)));
  }

  const asPath = memoized((path) => asFile(path) ?? asFolder(path));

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
    return firstOf(targets, (target) => asEntry(folderOf(manifest), target));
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
    return firstOf(entries, (entry) => asEntry(folder, entry)) ??
      (subpath ? asEntry(folder, `.${subpath}`) : asFolder(folder)) ??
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

  return {
    listsExports: true,
    initialiser: "constructor",
    locate(from, written) {
      if (written.startsWith("<")) return byTag(from, written);
      // Bundlers take options after a question mark.
      const specifier = written.replace(/\?.*/s, "");
      if (/^\.\.?(\/|$)/.test(specifier)) {
        const path = joinPath(folderOf(from), specifier);
        return fileModule(/(^|\/)\.{0,2}$/.test(specifier) ? asFolder(path) : asPath(path));
      }
      const certain = firstOf([byTsconfig, byImportMap, byPackage], (by) => by(from, specifier));
      return fileModule(certain) ?? fileModule(byUsualAlias(from, specifier), true);
    },
  };
}
