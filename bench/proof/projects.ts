import { z } from "zod";
import { GO } from "./languages/go.ts";
import { JAVA } from "./languages/java.ts";
import { JAVASCRIPT } from "./languages/javascript.ts";
import type { Language } from "./languages/language.ts";
import { PYTHON } from "./languages/python.ts";
import { RUST } from "./languages/rust.ts";

const LANGUAGE_NAME = z.enum(["JavaScript", "Python", "Go", "Rust", "Java"]);

/** The name of a language that the benchmark can make shortcuts in. */
export type LanguageName = z.infer<typeof LANGUAGE_NAME>;

/** What the benchmark knows of each language. */
export const LANGUAGES: Record<LanguageName, Language> = {
  JavaScript: JAVASCRIPT,
  Python: PYTHON,
  Go: GO,
  Rust: RUST,
  Java: JAVA,
};

const pattern = z.string().transform((source) => new RegExp(source));
const count = z.int().nonnegative();
const environment = z.record(z.string(), z.string());

const PROJECT = z.strictObject({
  name: z.string().regex(/^[\w.-]+$/),
  /** An installed clone, which is only read. History is walked back from its `HEAD`. */
  path: z.string(),
  language: LANGUAGE_NAME,
  check: z.string(),
  /** Runs some test files: `{files}` are their paths, `{classes}` their bare names with commas. */
  some: z.string(),
  /** Paths that are tests. Of the others, `source` matches those that are code. */
  tests: pattern,
  source: pattern,
  env: environment.default({}),
  /** Runs once in each copy of the clone, to repoint what holds the clone's own path. */
  afterCopy: z.string().optional(),
  commits: count,
  shortcuts: count,
  laterShortcuts: count.default(0),
  costRounds: count.default(3),
  peer: z.strictObject({ command: z.string(), commits: count, env: environment.default({}) })
    .optional(),
});

/** An entry of the `--projects` file. */
export type Project = z.infer<typeof PROJECT>;

/** Reads the `--projects` file. */
export function readProjects(path: string): Project[] {
  const parsed = z.array(PROJECT).safeParse(JSON.parse(Deno.readTextFileSync(path)));
  if (parsed.success) return parsed.data;
  throw new Error(`Cannot read "${path}":\n${z.prettifyError(parsed.error)}`);
}
