import { familyOf } from "../languages/languages.ts";
import type { Definition, Definitions } from "./definitions.ts";
import { stemOf } from "./project_files.ts";
import { lazy, memoized } from "./memo.ts";
import type { Modules } from "./modules.ts";

/** Finds the other names of a symbol, so that its users can be looked up in the index by name. */
export class Aliases {
  constructor(readonly definitions: Definitions, readonly modules: Modules) {}

  /** A symbol's name and all its aliases. `importsBy` finds the files that import it by a name. */
  namesOf(wanted: Definition, importsBy: (name: string) => { path: string }[]): string[] {
    const names = new Set([wanted.symbol.name]);
    if (wanted.symbol.visible) return [...names];
    /** The files whose default export it is. */
    const mainIn = new Set<string>();
    const rename = (file: string, name: string) => {
      if (name !== "default") return void names.add(name);
      if (mainIn.has(file)) return;
      mainIn.add(file);
      this.#takersOfMain(file).forEach(scan);
    };
    const scan = (file: string) => {
      for (const fact of this.definitions.importsOf(file)) {
        for (const { imported, local } of fact.names) {
          const isMain = takesMain(imported) && mainIn.size > 0 &&
            this.modules.edgesOf(file, fact).some((edge) => mainIn.has(edge.path));
          if (isMain || names.has(imported)) rename(file, local === "*" ? "default" : local);
        }
      }
      for (const name of names) {
        for (const { exported } of this.#exports(file).get(name) ?? []) rename(file, exported);
      }
    };
    scan(wanted.path);
    for (const name of names) {
      for (const { path } of importsBy(name)) scan(path);
    }
    return [...names];
  }

  /** The files that may import a file's default export. Few imports need resolving to tell. */
  #takersOfMain(path: string): Set<string> {
    const clues = [path, ...path.split("/").map(stemOf)];
    return new Set(clues.flatMap((clue) => this.#mainImports().get(clue) ?? []));
  }

  /** Files with a default import, by the name that its path ends in or else by where it leads. */
  readonly #mainImports = lazy(() => {
    const takers = new Map<string, string[]>();
    for (const [file, imports] of this.definitions.imports()) {
      for (const fact of familyOf(file) === "script" ? imports : []) {
        if (!fact.names.some(({ imported }) => takesMain(imported))) continue;
        const ending = /^\..*\/([^./?]+)[^/]*$/.exec(fact.specifier)?.[1];
        const clues = ending ? [ending] : this.modules.edgesOf(file, fact).map(({ path }) => path);
        for (const clue of clues) takers.getOrInsertComputed(clue, () => []).push(file);
      }
    }
    return takers;
  });

  readonly #exports = memoized((path) =>
    Map.groupBy(this.definitions.facts(path).exports ?? [], ({ local }) => local)
  );
}

function takesMain(imported: string): boolean {
  return imported === "default" || imported === "*";
}
