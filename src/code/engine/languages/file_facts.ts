// A "route" is a dotted chain of names that leads to a value or a type, whatever the language's
// own punctuation: `self.pool->get()` and `Arc<db::Pool>` are "this.pool.get" and "db.Pool".

/** The route of something that the syntax alone does not identify. */
export const UNKNOWN = "?";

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
  /** The route to what it returns or holds. */
  type?: string;
  /** For a definition inside a function: the first and last line that can see it. */
  visible?: [number, number];
  /** Whether the language hides it from other files, as C's `static` does. */
  hidden?: true;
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
}

/** A call of a name, its use as a base class, as a type or as a value, or an import of it. */
export interface ReferenceFact {
  kind: "call" | "inherit" | "use" | "import";
  name: string;
  /** The route of what stands before the dot, with a local variable replaced by its type. */
  receiver?: string;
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
  /** The types of fields. `of` is the position of their class in `symbols`. */
  fields?: { of: number; name: string; type: string }[];
  /** Whether some of its code was left unparsed, for being too much or too slow. */
  reduced?: true;
}
