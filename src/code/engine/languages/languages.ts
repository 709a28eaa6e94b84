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
  | "swift"
  | "dart";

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
/** Sources, headers, templates, modules, and those of CUDA, HIP and Arduino. */
const CPP_ENDINGS =
  "cc cpp cxx c++ cp h hh hpp hxx h++ inl ipp tcc tpp txx ixx cppm ccm cxxm cu cuh hip ino";

/** The languages that are parsed, by name. */
export const LANGUAGES = {
  typescript: language("script", "typescript", "ts mts cts"),
  tsx: language("script", "tsx", "tsx"),
  javascript: language("script", "javascript", "js jsx mjs cjs"),
  vue: language("script", "typescript", "vue"),
  svelte: language("script", "typescript", "svelte"),
  astro: language("script", "typescript", "astro"),
  python: language("python", "python", "py pyi pyw", HASH),
  go: language("go", "go", "go"),
  rust: language("rust", "rust", "rs", /^(\/\/(?!!)|#\[)/),
  java: language("jvm", "java", "java"),
  kotlin: language("jvm", "kotlin", "kt kts"),
  scala: language("jvm", "scala", "scala sc sbt"),
  c: language("c", "c", "c"),
  // A ".h" file may be either, and the C++ grammar reads nearly all of C.
  cpp: language("c", "cpp", CPP_ENDINGS, /^(\/\/|template\b)/),
  csharp: language("csharp", "c-sharp", "cs"),
  ruby: language("ruby", "ruby", "rb rake gemspec ru", HASH),
  php: language("php", "php", "php", /^(\/\/|#)/),
  bash: language("bash", "bash", "sh bash", HASH),
  swift: language("swift", "swift", "swift"),
  dart: language("dart", "dart", "dart"),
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

/** The programs that a script's first line may name, and the names of notebooks' languages. */
const INTERPRETERS = Object.entries({
  python: /^(i?python|pypy|uv|pipx)[\d.]*$/,
  javascript: /^(node|nodejs|zx|javascript)$/,
  typescript: /^(deno|bun|tsx|ts-node|typescript)$/,
  bash: /^(ba|da|a|k|z)?sh$/,
  ruby: /^j?ruby[\d.]*$/,
  php: /^php[\d.]*$/,
  scala: /^(scala|scala-cli|amm)$/,
  kotlin: /^kotlin$/,
  java: /^java$/,
  swift: /^swift$/,
  dart: /^dart$/,
}) as [LanguageName, RegExp][];

// An engine serves one worktree, whose index knows what only a file's text can tell.
let scripts: ReadonlyMap<string, LanguageName> = new Map();

/** Tells {@linkcode languageOf} of the files whose language is known by their first line. */
export function setScripts(byPath: ReadonlyMap<string, LanguageName>): void {
  scripts = byPath;
}

/** The language of a file, or `undefined` if it is not one that is parsed. */
export function languageOf(path: string): LanguageName | undefined {
  return languageByName(path) ?? scripts.get(path);
}

/** The language that a file's extension says. */
export function languageByName(path: string): LanguageName | undefined {
  const dot = path.lastIndexOf(".");
  const extension = dot < 0 ? "" : path.slice(dot + 1);
  return extension === "C" ? "cpp" : BY_EXTENSION.get(extension.toLowerCase());
}

/** The language of the program that a script's first line names. */
export function languageByFirstLine(text: string): LanguageName | undefined {
  const words = /^#!(.{0,200})/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const program = words.map((word) => word.slice(word.lastIndexOf("/") + 1))
    .find((word) => !/^(env|npx|busybox|-.*|.*=.*)$/.test(word));
  return program ? INTERPRETERS.find(([, names]) => names.test(program))?.[0] : undefined;
}

/** The family of a file's language. */
export function familyOf(path: string): Family | undefined {
  const name = languageOf(path);
  return name && LANGUAGES[name].family;
}
