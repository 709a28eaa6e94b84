import type { FileFacts, ImportFact } from "../../languages/file_facts.ts";

/** What an import can name. `guessed` marks one that the language's rules do not single out. */
export type Module =
  & (
    | { kind: "file"; path: string }
    | { kind: "folder"; path: string; namespace?: string }
    | { kind: "namespace"; name: string }
  )
  & { guessed?: boolean };

/**
 * Where a specifier leads: a module, and names still to be looked up inside it. With `isInScope`, the
 * first of those is looked up where the import stands.
 */
export type Located = Module & { rest?: string[]; isInScope?: boolean };

/** How one family of languages finds what a file refers to. */
export interface ImportRule {
  /** The module that a specifier names, or `undefined` if it is not in the project. */
  locate(from: string, specifier: string): Located | undefined;
  /** Whether a specifier that is not located certainly names something outside the project. */
  isOutside?(from: string, specifier: string): boolean;
  /** Whether a file is in a module or below it, and so sees what the module keeps to itself. */
  isWithin?(from: string, module: string): boolean;
  /** A module inside another that has a file or folder of its own. */
  submodule?(module: Module, name: string): Module | undefined;
  /** The files that importing a folder, or a pattern of paths, brings in. */
  filesOf?(folder: string): string[];
  /** The modules whose names a file sees without importing them, nearest first. */
  ambient?(
    path: string,
    facts: FileFacts,
    imports: () => ReadonlyMap<string, ImportFact[]>,
  ): Module[];
  /** The module that starts a fully qualified name, such as `crate` or `java`. */
  qualifier?(from: string, name: string): Module | undefined;
  /** The method that runs when a class is called, if it does not bear the class's name. */
  initialiser?: string;
  /** Whether other files see only what a file exports. */
  listsExports?: boolean;
  /** Whether a method can call another without `this`. */
  implicitThis?: boolean;
  /** Whether files depend on each other without saying so in an import. */
  implicitDependencies?: boolean;
  /** Whether a type fits an interface just by having its methods. */
  structural?: boolean;
  /** Whether a type gets methods from blocks that implement a trait for it, in any file. */
  traits?: boolean;
  /** Whether several files can each hold a part of one class. */
  reopens?: boolean;
  /** For one shared scope: whether a definition must be included, or is found wherever it is. */
  globals?: "included" | "autoloaded";
  /** Narrows that scope: whether a file with these imports can see the file at `path`. */
  sees?(from: string, imports: ImportFact[], path: string): boolean;
}

/** The module that is a file, if there is such a file. */
export function fileModule(path: string | undefined, guessed = false): Module | undefined {
  return path === undefined ? undefined : { kind: "file", path, guessed };
}
