import { extname, join } from "node:path";
import { z } from "zod";

/** The languages that have an oracle, and the names of their source files. */
export const SOURCE_FILES = {
  TypeScript: /\.([cm]?[jt]sx?|vue|svelte|html)$/,
  JavaScript: /\.([cm]?[jt]sx?|vue|svelte|html)$/,
  Python: /\.(pyi?|ipynb)$/,
  Go: /\.go$/,
  Rust: /\.rs$/,
  Java: /\.java$/,
};

const FIRST_LINES: Record<string, RegExp> = {
  TypeScript: /^#!.*node/,
  JavaScript: /^#!.*node/,
  Python: /^#!.*python/,
};

const pattern = z.string().transform((source) => new RegExp(source));

const PROJECT = z.strictObject({
  name: z.string().regex(/^[\w.-]+$/),
  /** A clean clone, whose dependencies the language's tool can find. */
  path: z.string(),
  language: z.enum(Object.keys(SOURCE_FILES) as (keyof typeof SOURCE_FILES)[]),
  /** Functions are drawn from the paths that match `source` and not `except`. */
  source: pattern,
  except: pattern.optional(),
  /** Each npm package's folder, and the source file from which its entry point is built. */
  entries: z.record(z.string(), z.string()).default({}),
  /** The environment of the language's tool, such as `PATH` or `CLASSPATH`. */
  env: z.record(z.string(), z.string()).default({}),
  /** Serena's `ls_specific_settings` for the language. Without them, Serena is not asked. */
  serena: z.record(z.string(), z.unknown()).optional(),
});

/** An entry of the `--projects` file. */
export type Project = z.infer<typeof PROJECT>;

/** Reads the `--projects` file. */
export function readProjects(path: string): Project[] {
  const parsed = z.array(PROJECT).safeParse(JSON.parse(Deno.readTextFileSync(path)));
  if (parsed.success) return parsed.data;
  throw new Error(`Cannot read "${path}":\n${z.prettifyError(parsed.error)}`);
}

/** Runs a program in a project's folder and environment, and returns what it printed. */
export async function runIn(project: Project, program: string, ...args: string[]): Promise<string> {
  const options = { args, cwd: project.path, env: project.env, stderr: "inherit" } as const;
  const { success, stdout } = await new Deno.Command(program, options).output();
  if (!success) throw new Error(`Cannot run ${program} in "${project.path}"`);
  return new TextDecoder().decode(stdout);
}

async function trackedFiles(project: Project): Promise<string[]> {
  return (await runIn(project, "git", "ls-files", "-z")).split("\0").filter(Boolean);
}

/** The tracked files in a project's language. */
export async function sourceFiles(project: Project): Promise<string[]> {
  return (await trackedFiles(project)).filter((path) => SOURCE_FILES[project.language].test(path));
}

/** The files with no extension whose first line says that they are in a project's language. */
export async function scripts(project: Project): Promise<string[]> {
  const firstLine = FIRST_LINES[project.language];
  return (await trackedFiles(project)).filter((path) => {
    const file = join(project.path, path);
    return !extname(path) && Deno.lstatSync(file).isFile &&
      firstLine?.test(Deno.readTextFileSync(file));
  });
}
