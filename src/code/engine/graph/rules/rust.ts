import { folderOf, joinPath, nameOf, type ProjectFiles } from "../project_files.ts";
import { lazy } from "../memo.ts";
import { fileModule, type ImportRule } from "./rule.ts";

const CRATE_ROOTS = ["lib.rs", "main.rs"];

/** Rust: the module tree as its files lay it out, and the crates of the workspace. */
export function rustRule(layout: ProjectFiles): ImportRule {
  const crates = lazy(() =>
    new Map(
      layout.named("Cargo.toml").flatMap((manifest) => {
        const setting = (table: string, key: string) =>
          new RegExp(`^\\[${table}\\][^]*?^(?:\\[|${key}\\s*=\\s*["']([^"']+))`, "m")
            .exec(layout.text(manifest))?.[1];
        const name = setting("lib", "name") ?? setting("package", "name");
        const entry = joinPath(folderOf(manifest), setting("lib", "path") ?? "src/lib.rs");
        return name && layout.first(entry) ? [[name.replaceAll("-", "_"), entry] as const] : [];
      }),
    )
  );

  function parentOf(path: string): string | undefined {
    if (CRATE_ROOTS.includes(nameOf(path)) || path === "mod.rs") return undefined;
    const folder = folderOf(nameOf(path) === "mod.rs" ? folderOf(path) : path);
    const inside = ["mod.rs", ...CRATE_ROOTS].map((name) => joinPath(folder, name));
    return layout.first(`${folder}.rs`, ...inside);
  }

  function rootOf(path: string): string {
    const parent = parentOf(path);
    return parent ? rootOf(parent) : path;
  }

  function isWithin(from: string, module: string): boolean {
    const parent = parentOf(from);
    return from === module || (!!parent && isWithin(parent, module));
  }

  function childOf(path: string, name: string): string | undefined {
    const ownsFolder = nameOf(path) === "mod.rs" || !parentOf(path);
    const folder = ownsFolder ? folderOf(path) : path.slice(0, -".rs".length);
    const child = layout.first(joinPath(folder, `${name}.rs`), joinPath(folder, name, "mod.rs"));
    return child === path ? undefined : child;
  }

  function start(from: string, name: string): string | undefined {
    if (name === "crate") return rootOf(from);
    if (name === "super") return parentOf(from);
    return name === "self" ? from : childOf(from, name) ?? crates().get(name);
  }

  const step = (path: string, name: string) =>
    name === "super" ? parentOf(path) : childOf(path, name);

  return {
    implicitDependencies: true,
    traits: true,
    isOutside: (_from, specifier) => /^[a-z]/.test(specifier),
    isWithin,
    locate(from, specifier) {
      if (specifier[0] === ".") {
        return fileModule(layout.first(joinPath(folderOf(from), specifier)));
      }
      const rest = specifier.split(".");
      let path = start(from, rest[0]!);
      // What is left is another crate, or a name that the file itself has in scope.
      if (!path) return { kind: "file", path: from, rest, isInScope: true };
      rest.shift();
      while (rest.length > 0 && step(path, rest[0]!)) path = step(path, rest.shift()!)!;
      return { kind: "file", path, rest };
    },
    submodule: (module, name) =>
      module.kind === "file" ? fileModule(step(module.path, name)) : undefined,
    qualifier: (from, name) => fileModule(start(from, name)),
  };
}
