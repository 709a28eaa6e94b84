import type { Route, Step } from "./routes.ts";

/** A definition. Lines count from 1 and include both ends. */
export interface SymbolFact {
  name: string;
  kind: "function" | "method" | "class" | "interface" | "type" | "enum" | "variable" | "module";
  /** The first line of its doc comment, or `startLine` if it has none. */
  docLine: number;
  startLine: number;
  endLine: number;
  /** The position, in the file's `symbols`, of the definition around it. */
  parent?: number;
  /** The type it belongs to, where it is written outside that type, as Go's methods are. */
  owner?: string;
  /** That type as it is written, with its arguments. */
  ownerType?: Route;
  /** The trait or interface that the block or anonymous class around it implements. */
  implemented?: Route;
  /** What it returns or holds. */
  type?: Route;
  /** The types of its parameters, other than `self`. */
  parameters?: Route[];
  /** The names of its type parameters. */
  generics?: string[];
  /** Whether its last parameter takes any number of arguments. */
  variadic?: true;
  /** Whether it is called as a method of its first parameter. */
  extends?: true;
  /** Whether its result is injected into the parameters that bear its name. */
  provider?: true;
  /** Whether it is a macro, in a language that keeps their names apart. */
  macro?: true;
  /** For a definition inside a function: the first and last line that can see it. */
  visible?: [number, number];
  /** Whether the language hides it from other files, as C's `static` does. */
  hidden?: true;
}

/** Whether a definition is a function or a method. */
export function isCallable({ kind }: SymbolFact): boolean {
  return kind === "function" || kind === "method";
}

/** A field. `of` is the position of its type in `symbols`, or -1 for a value that is exported. */
export interface FieldFact {
  of: number;
  name: string;
  type: Route;
}

/** An import, include, `use` or re-export, as written. */
export interface ImportFact {
  specifier: string;
  line: number;
  /**
   * `imported` is "*" for the whole module. `local` is "*" where all its names come into scope,
   * and "" where the module names itself.
   */
  names: { imported: string; local: string }[];
  /** Whether it is for other files' sake: `export ... from`, or C#'s `global using`. */
  reexport?: boolean;
  /** Whether it is not run as the file loads: it is inside a function, or only for types. */
  deferred?: boolean;
  /** Whether modules that import everything from this one do not get it, as in Rust without `pub`. */
  hidden?: boolean;
  /** The position, in the file's `symbols`, of the definition it is made in. */
  from?: number;
}

/** A call of a name, its use as a base class, as a type or as a value, or an import of it. */
export interface ReferenceFact {
  kind: "call" | "inherit" | "use" | "import";
  name: string;
  /** What stands before the dot. */
  receiver?: Route;
  /** A call's arguments, where they choose between overloads. */
  args?: Route[];
  /** Whether it calls a macro, in a language that keeps their names apart. */
  macro?: true;
  /** Whether it is a bare word among a macro's arguments, which the macro may put anywhere. */
  inMacro?: true;
  /** The first line, if the same definition makes this reference more than once. */
  line: number;
  /** The later lines on which it does. */
  again?: number[];
  /** The position, in the file's `symbols`, of the definition it is made in. */
  from?: number;
}

/** All that parsing learns from one file. It depends on the file's bytes and language alone. */
export interface FileFacts {
  language: string;
  symbols: SymbolFact[];
  imports: ImportFact[];
  references: ReferenceFact[];
  /** The package or namespace that it declares, dotted. */
  namespace?: string;
  /** What it exports, in languages that list that. `module.exports` itself is "default". */
  exports?: { exported: string; local: string }[];
  fields?: FieldFact[];
  /** What its types extend or implement. A type may be another file's. */
  bases?: { of: Route; base: Route }[];
  /** The names of its local variables and parameters. */
  locals?: string[];
  /** The steps of all its routes. */
  steps?: Step[];
  /** Whether some of its code was left unparsed, for being too much or too slow. */
  reduced?: true;
}
