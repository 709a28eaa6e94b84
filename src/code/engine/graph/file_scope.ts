import type { ImportFact } from "../languages/file_facts.ts";
import type { Definitions } from "./definitions.ts";
import { firstOf, lazy } from "./memo.ts";
import type { Modules } from "./modules.ts";

/** A file's names, arranged for lookup. Each part is built on first use. */
export function fileScope(definitions: Definitions, modules: Modules, path: string) {
  const facts = lazy(() => definitions.facts(path));

  /** The name that an imported package gives itself. */
  function packageName({ specifier }: ImportFact): string {
    const module = modules.locate(path, specifier);
    const files = module?.kind === "folder" && modules.ruleOf(path).filesOf?.(module.path);
    // A generator script that calls itself "main" may share the folder.
    return firstOf(files || [], (file) => {
      const { namespace } = definitions.facts(file);
      return namespace === "main" ? undefined : namespace;
    }) ?? "";
  }

  return {
    /** Its imports, by the name that they bind. */
    bindings: lazy(() =>
      Map.groupBy(
        facts().imports.flatMap((fact) => fact.names.map((name) => ({ ...name, fact }))),
        ({ local, fact }) => local || packageName(fact),
      )
    ),
    /** The modules that it sees without importing them. */
    ambient: lazy(() =>
      modules.ruleOf(path).ambient?.(path, facts(), () => definitions.imports()) ?? []
    ),
    /** Its own name for each name that it exports. */
    exports: lazy(() => new Map(facts().exports?.map(({ exported, local }) => [exported, local]))),
    /** The fields of each of its types. */
    fields: lazy(() => Map.groupBy(facts().fields ?? [], ({ of }) => of)),
    /** The references to the bases of each of its types. */
    bases: lazy(() =>
      Map.groupBy(facts().references.filter(({ kind }) => kind === "inherit"), ({ from }) => from)
    ),
  };
}
