import type { FileFacts, ImportFact } from "../../languages/file_facts.ts";
import { nameAt, type Route } from "../../languages/routes.ts";
import type { Definitions } from "../definitions.ts";
import { firstOf, lazy } from "../memo.ts";
import type { Modules } from "../modules.ts";
import { nameOf } from "../project_files.ts";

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
    }) ?? usualName(specifier);
  }

  return {
    /** Its imports, by the name that they bind. */
    bindings: lazy(() =>
      Map.groupBy(
        facts().imports.flatMap((fact) => fact.names.map((name) => bindingOf(fact, name))),
        ({ local, fact }) => local || packageName(fact),
      )
    ),
    /** The modules that it sees without importing them. */
    ambient: lazy(() =>
      modules.ruleOf(path).ambient?.(path, facts(), () => definitions.imports()) ?? []
    ),
    /** Its own name for each name that it exports. */
    exports: lazy(() => new Map(facts().exports?.map(({ exported, local }) => [exported, local]))),
    /** Its fields, by the position of their type and their name. */
    fields: lazy(() => Map.groupBy(facts().fields ?? [], ({ of, name }) => `${of} ${name}`)),
    /** What its types derive from, by their name. */
    bases: lazy(() => Map.groupBy(facts().bases ?? [], ({ of }) => typeNameAt(facts(), of))),
  };
}

/** Python's `import a.b` binds the package `a`. */
function bindingOf(fact: ImportFact, { imported, local }: ImportFact["names"][number]) {
  const [top = "", inner] = local.split(".");
  return inner && !fact.specifier.includes("/")
    ? { imported, local: top, fact: { ...fact, specifier: top } }
    : { imported, local, fact };
}

/** The name that a type is written with, without its path and its arguments. */
export function typeNameAt({ steps, symbols }: FileFacts, route: Route): string | undefined {
  const step = steps?.[route - 1];
  return step?.[0] === "symbol" ? symbols[step[1]]?.name : nameAt(steps, route);
}

/** The name of a Go package whose source is not at hand, as in "gopkg.in/yaml.v3". */
function usualName(specifier: string): string {
  return nameOf(specifier.replace(/[./]v\d+$/, "")).replace(/^go-|[-.]go$/g, "");
}
