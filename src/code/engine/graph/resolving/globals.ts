import { type Definition, type Definitions, isTopLevel } from "../definitions.ts";
import { nearestTo } from "../project_files.ts";
import { memoized } from "../memo.ts";
import type { Modules } from "../modules.ts";

/** Finds names in languages whose files all share one scope, as C's and Ruby's do. */
export class Globals {
  constructor(readonly definitions: Definitions, readonly modules: Modules) {}

  /** The definition that a name means in the file `from`. */
  named(from: string, name: string): Definition | undefined {
    const { globals, sees } = this.modules.ruleOf(from);
    const isSeen = (path: string) => sees?.(from, this.definitions.importsOf(from), path) ?? true;
    const candidates = this.definitions.named(name, from, isSeen).filter(({ symbol }) =>
      isTopLevel(symbol)
    );
    if (candidates.length === 0) return undefined;
    const reach = this.#reachOf(from);
    const included = candidates.filter(({ path }) => reach.has(path));
    const autoloaded = globals === "autoloaded";
    // A linker finds functions in other files, but a type or a macro must be included.
    const visible = candidates.filter(({ symbol }) =>
      !symbol.hidden && (autoloaded || symbol.kind === "function")
    );
    // A function is declared in a header that its own file and its callers both include.
    const linked = included.length > 0
      ? included
      : visible.filter(({ path }) =>
        autoloaded || this.#includesOf(path).some((header) => reach.has(header))
      );
    const choices = linked.length > 0 ? linked : visible;
    const paths = choices.map(({ path }) => path);
    const nearest = nearestTo(from, paths);
    const found = choices.find(({ path }) => path === nearest);
    // The parts of a module that is reopened are all the same module.
    const single = new Set(paths).size === 1 || found?.symbol.kind === "module";
    return found && { ...found, guessed: linked.length === 0 || !single };
  }

  readonly #includesOf = memoized((path) =>
    (this.definitions.imports().get(path) ?? [])
      .flatMap((fact) => this.modules.edgesOf(path, fact).map((edge) => edge.path))
  );

  /** A file and all that it includes, directly or not. */
  readonly #reachOf = memoized((path) => {
    const reach = new Set([path]);
    for (const file of reach) for (const header of this.#includesOf(file)) reach.add(header);
    return reach;
  });
}
