/** Languages whose files can refer to each other. Each family has one import rule. */
export type Family =
  | "script"
  | "python"
  | "go"
  | "rust"
  | "jvm"
  | "c"
  | "csharp"
  | "ruby"
  | "php"
  | "bash"
  | "swift";

/** All that is particular to a language, apart from its queries and its family's import rule. */
export interface Language {
  family: Family;
  extensions: string[];
  /** The middle of the file name `grammars/tree-sitter-*.wasm`. */
  grammar: string;
  /** What starts a line that documents or annotates the definition below it. */
  preamble: RegExp;
}

const SLASHES = /^(\/\/|@\w)/;
const HASH = /^#(?!!)/;

/** The languages that are parsed, by name. */
export const LANGUAGES = {
  typescript: language("script", "typescript", "ts mts cts"),
  tsx: language("script", "tsx", "tsx"),
  javascript: language("script", "javascript", "js jsx mjs cjs"),
  component: language("script", "typescript", "vue svelte"),
  python: language("python", "python", "py pyi", HASH),
  go: language("go", "go", "go"),
  rust: language("rust", "rust", "rs", /^(\/\/(?!!)|#\[)/),
  java: language("jvm", "java", "java"),
  kotlin: language("jvm", "kotlin", "kt kts"),
  c: language("c", "c", "c"),
  // A ".h" file may be either, and the C++ grammar reads nearly all of C.
  cpp: language("c", "cpp", "h cc cpp cxx hh hpp hxx", /^(\/\/|template\b)/),
  csharp: language("csharp", "c-sharp", "cs"),
  ruby: language("ruby", "ruby", "rb rake", HASH),
  php: language("php", "php", "php", /^(\/\/|#)/),
  bash: language("bash", "bash", "sh bash", HASH),
  swift: language("swift", "swift", "swift"),
} satisfies Record<string, Language>;

/** The name of a language that is parsed. */
export type LanguageName = keyof typeof LANGUAGES;

function language(family: Family, grammar: string, endings: string, preamble = SLASHES): Language {
  return { family, grammar, extensions: endings.split(" "), preamble };
}

const BY_EXTENSION = new Map(
  Object.entries(LANGUAGES).flatMap(([name, { extensions }]) =>
    extensions.map((extension) => [extension, name as LanguageName] as const)
  ),
);

/** The language of a file, or `undefined` if it is not one that is parsed. */
export function languageOf(path: string): LanguageName | undefined {
  const dot = path.lastIndexOf(".");
  return dot < 0 ? undefined : BY_EXTENSION.get(path.slice(dot + 1).toLowerCase());
}

/** The family of a file's language. */
export function familyOf(path: string): Family | undefined {
  const name = languageOf(path);
  return name && LANGUAGES[name].family;
}
