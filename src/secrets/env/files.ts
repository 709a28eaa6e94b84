import { join, posix } from "node:path";
import { isEnvFileName } from "../../lib/env_files.ts";
import { ifReadable } from "../../lib/files.ts";
import { workspaceFolders } from "../../core/project/stack.ts";
import { looksRandom } from "../../lib/text/credentials.ts";
import { isFoundSecret, KEY_NAME, kindOf, looksMadeUp } from "../classify.ts";
import { parseEnv } from "./syntax.ts";

const TEMPLATE = /\b(?:example|sample|template|tmpl|dist|defaults?|schema)\b/i;
const USUAL_TEMPLATES = [".env.example", ".env.sample", ".env.template"];
/** Far above any real env file. A Python environment or a dump may have the same name. */
const MAX_BYTES = 1 << 20;

/** A name and its value. */
export interface Variable {
  key: string;
  value: string;
}

/** An env file of the project, by its path from the root. */
export interface EnvFile {
  path: string;
  /** In the order of the file, a key's earlier values included. */
  variables: Variable[];
  /** Those of `variables` that must not be shown. */
  secrets: Variable[];
}

/** Whether an env file's name says that it is meant to be committed, like `.env.example`. */
export function isTemplateName(name: string): boolean {
  return TEMPLATE.test(name);
}

/** Whether a name may be shown: a stray line of base64 also parses as a name and `=`. */
export function isVariableName(key: string): boolean {
  return KEY_NAME.test(key) && !looksRandom(key);
}

/**
 * The env files, templates aside, of the root, its packages and the folders directly below it.
 * `beforeLooking` is told each path whose change could change the answer. What we may not read,
 * the project's checks, which run as the same user, cannot print either.
 */
export function findEnvFiles(root: string, beforeLooking = (_path: string) => {}): EnvFile[] {
  const entriesOf = (folder: string) => {
    beforeLooking(join(root, folder));
    return ifReadable(() => [...Deno.readDirSync(join(root, folder))]) ?? [];
  };
  const top = entriesOf(".");
  const plain = top
    .filter(({ name, isDirectory }) => isDirectory && name[0] !== "." && name !== "node_modules")
    .map(({ name }) => name);
  // Any of these may be a huge folder of data, so they are asked for the usual names, not listed.
  const usual = plain.flatMap((folder) => {
    beforeLooking(join(root, folder));
    return [`${folder}/.env`, `${folder}/.env.local`];
  });
  for (const { name } of top) {
    if (/^(?:package\.json|pnpm-workspace\.yaml)$/.test(name)) beforeLooking(join(root, name));
  }
  const packages = (ifReadable(() => workspaceFolders(root)) ?? [])
    .filter((folder) => plain.includes(folder.split("/")[0]!));
  const listed = [".", ...packages].flatMap((folder) =>
    (folder === "." ? top : entriesOf(folder))
      .filter(({ name }) => isEnvFileName(name) && !isTemplateName(name))
      .map(({ name }) => posix.join(folder, name))
      .sort(byPrecedence)
  );
  const read = (path: string) => {
    // A link out of the project is followed: worktrees often share one file, and programs load it.
    const absolute = join(root, path);
    const info = ifReadable(() => Deno.statSync(absolute));
    if (!info?.isFile || info.size > MAX_BYTES) return undefined;
    beforeLooking(absolute);
    return parseEnv(ifReadable(() => Deno.readTextFileSync(absolute)) ?? "");
  };
  return [...new Set([...listed, ...usual])].flatMap((path) => {
    const variables = read(path);
    if (!variables) return [];
    const examples = USUAL_TEMPLATES.flatMap((name) =>
      read(posix.join(posix.dirname(path), name)) ?? []
    );
    return { path, variables, secrets: secretsAmong(variables, examples) };
  });
}

/** The secrets of an env file, less defaults: plain words that its template or a setting also has. */
export function secretsAmong(variables: Variable[], examples: Variable[]): Variable[] {
  const settings = variables.filter(({ key, value }) => kindOf(key, value) === "public");
  const shown = new Set([...examples, ...settings].map(({ value }) => value));
  return variables.filter(({ key, value }) =>
    isFoundSecret(key, value) && !(shown.has(value) && looksMadeUp(value))
  );
}

function byPrecedence(a: string, b: string): number {
  const rank = (path: string) => (path.endsWith(".local") ? 0 : 2) + +path.endsWith(".env");
  return rank(a) - rank(b) || a.length - b.length || (a < b ? -1 : 1);
}
