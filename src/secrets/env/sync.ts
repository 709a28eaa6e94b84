import { basename, dirname, join, posix } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { entriesIfPresent, ifPresent, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import type { Location } from "../../core/project/location.ts";
import { detectStack } from "../../core/project/stack.ts";
import { isIgnored, isTracked } from "../../lib/git.ts";
import { OWNER_ONLY, replaceFile, writeRefusal } from "../../lib/replace_file.ts";
import { decodeForEditing } from "../../lib/text/decode.ts";
import { type Environment, environmentOfFile } from "../environments.ts";
import { grantsServerAccess, kindOf, PUBLIC_PREFIX } from "../classify.ts";
import { isVariableName, secretsAmong } from "./files.ts";
import { appendLines, assign, beforeExpansion, parseEnv, quoteValue } from "./syntax.ts";
import { chooseTarget, type EnvTarget, resolveLink } from "./target.ts";
import { CATALOGUE, catalogueEntry, providerOf } from "../providers.ts";
import { checkProvider } from "../key_status.ts";
import { lockVaults, type StoredValue, storedValues, vaultPath, writeDurably } from "../vault.ts";

/** How many earlier texts of a project's env files are kept. */
const MAX_BACKUPS = 100;
const DRAFTS = ".graphyloop-draft";

/** Options of {@linkcode syncEnv}. */
export interface SyncOptions {
  target?: string;
  /** Only these providers' keys, those of their command lines included. */
  providers?: string[];
  /** Replace values that differ from the vault's. */
  force?: boolean;
  /** Whose values to write. By default the file's name says, or else it is development. */
  environment?: Environment;
}

/** What a sync did, by the names of variables. */
export interface SyncResult {
  file: string;
  wrote: boolean;
  added: string[];
  updated: string[];
  /** Variables whose value differs from the vault's. While there are any, nothing is changed. */
  conflicts: string[];
  skipped: { key: string; reason: string }[];
  /** How many variables already had the vault's value. */
  unchanged: number;
  /** Each of these is a path, present only if that file was written. */
  backup?: string;
  example?: string;
  gitignore?: string;
}

/** Writes the vault's values to the env file that the project's framework reads. */
export async function syncEnv(
  location: Location,
  { target: typed, providers = [], force = false, environment }: SyncOptions = {},
): Promise<SyncResult> {
  const { root } = location;
  const target = chooseTarget(root, detectStack(root), typed, environment);
  const { path } = target;
  const named = environmentOfFile(path);
  const stored = storedValues(location, environment ?? (named === "test" ? undefined : named));
  const { wanted, skipped } = selectVariables(stored, providers, target);
  if (isTracked(root, path)) {
    throw new Refusal(
      "denied",
      `Cannot write "${path}": git tracks it. Run "git rm --cached ${path}", or pass another "target"`,
    );
  }
  const compare = () => compareWithFile(readExactly(root, path), wanted, target, force);
  const { conflicts, unchanged } = compare();
  const untouched = { file: path, wrote: false, added: [], updated: [], skipped, unchanged };
  if (conflicts.length > 0 || wanted.size === 0) return { ...untouched, conflicts };
  const gitignore = await ensureIgnored(root, path);

  // Read again under the lock: another sync may have written while git was being asked.
  using _lock = lockVaults();
  removeDrafts(join(root, path));
  const { text, changes, ...outcome } = compare();
  if (outcome.conflicts.length > 0) {
    return { ...untouched, conflicts: outcome.conflicts, gitignore };
  }
  const wrote = changes.size > 0;
  const edited = assign(text, changes);
  // First, so that a template that cannot be edited stops the sync before the env file changes.
  const example = refreshExample(location, posix.dirname(path), edited, wanted);
  const backup = wrote && text ? backUp(location, path, text) : undefined;
  if (wrote) writePrivately(join(root, path), edited);
  return { ...untouched, ...outcome, wrote, backup, example, gitignore };
}

/** The variables to write, each with its value, and the keys that are left out. */
export function selectVariables(
  stored: Record<string, StoredValue>,
  providers: string[],
  { prefix, dialect }: Omit<EnvTarget, "path">,
) {
  const known = [...CATALOGUE, ...Object.values(stored)].flatMap(({ provider }) => provider ?? []);
  for (const provider of providers) {
    checkProvider(provider, "write the env file", ["all", ...known]);
  }
  const wanted = new Map<string, string>();
  const skipped: SyncResult["skipped"] = [];
  for (const [key, { value, provider }] of Object.entries(stored)) {
    const isNamed = providers.includes("all") || providers.includes(providerOf(key, provider));
    if (providers.length > 0 && !isNamed) continue;
    const { reader, alsoNamed } = catalogueEntry(key) ?? {};
    const skip = (reason: string) => skipped.push({ key, reason });
    if (reader === "tooling" && !isNamed) {
      skip('only a command line reads it; name its provider in "providers" to write it');
    } else if (PUBLIC_PREFIX.test(key) && kindOf(key, value) === "secret") {
      skip("its prefix would send a secret to the browser; store it without the prefix");
    } else if (quoteValue(value, dialect) === undefined) {
      skip("no quoting brings its value through this file's loader; store its base64");
    } else {
      wanted.set(key, value);
      if (alsoNamed && !stored[alsoNamed]) wanted.set(alsoNamed, value);
      const hasAlias = prefix && reader === "browser" && !grantsServerAccess(value);
      if (hasAlias && !stored[prefix + key]) wanted.set(prefix + key, value);
    }
  }
  return { wanted, skipped };
}

function compareWithFile(
  text: string,
  wanted: Map<string, string>,
  { dialect }: EnvTarget,
  force: boolean,
) {
  const current = new Map(parseEnv(text).map(({ key, value }) => [key, value]));
  const changes = new Map<string, string>();
  const [added, updated, conflicts] = [[], [], []] as [string[], string[], string[]];
  for (const [key, value] of wanted) {
    const old = current.get(key);
    if (old === beforeExpansion(value, dialect)) continue;
    changes.set(key, quoteValue(value, dialect)!);
    // The same value with a bare `$` is no conflict: the loader would have mangled it.
    if (old === undefined) added.push(key);
    else (force || old === "" || old === value ? updated : conflicts).push(key);
  }
  return { text, changes, added, updated, conflicts, unchanged: wanted.size - changes.size };
}

/** A file's text with its byte-order mark, so that writing it back loses nothing. */
function readExactly(root: string, path: string): string {
  return ifPresent(() => decodeForEditing(Deno.readFileSync(join(root, path)), path)) ?? "";
}

async function ensureIgnored(root: string, path: string): Promise<string | undefined> {
  const ignored = await isIgnored(root, path);
  if (ignored) return undefined;
  // The last line of the nearest file outranks every other rule.
  const rules = posix.join(posix.dirname(path), ".gitignore");
  if (resolveLink(root, rules) === rules) {
    const text = readExactly(root, rules);
    if (ignored === undefined && text.split(/\r?\n/).includes(basename(path))) return undefined;
    {
      using _lock = lockVaults();
      replaceUnseen(join(root, rules), appendLines(readExactly(root, rules), [basename(path)]));
    }
    if (await isIgnored(root, path) !== false) return rules;
  }
  throw new Refusal(
    "denied",
    `Cannot write "${path}": git does not ignore it, and "${rules}" cannot make it. Add it to ".git/info/exclude"`,
  );
}

function backUp(location: Location, path: string, text: string): string {
  const folder = vaultPath(location)!.replace(/\.json$/, ".backups");
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stamp = new Date().toISOString().replace(/\D/g, "");
  const backup = join(folder, `${stamp}-${path.replaceAll("/", "_")}`);
  writeDurably(backup, text);
  const names = entriesIfPresent(folder).map(({ name }) => name).filter((name) =>
    /^\d{17}-/.test(name)
  );
  for (const name of names.sort().slice(0, -MAX_BACKUPS)) Deno.removeSync(join(folder, name));
  return backup;
}

function writePrivately(file: string, text: string): void {
  const isNew = !statIfPresent(file);
  if (!isNew && Deno.build.os !== "windows") Deno.chmodSync(file, OWNER_ONLY);
  replaceUnseen(file, text, isNew ? OWNER_ONLY : undefined);
}

/**
 * Replaces a file by way of a folder that ignores itself. A draft must be on the file's own disk,
 * and one that a kill left beside the file would hold values under a name that git takes.
 */
function replaceUnseen(file: string, text: string, mode?: number): void {
  const folder = join(dirname(file), DRAFTS);
  removeDrafts(file);
  try {
    Deno.mkdirSync(folder, { mode: 0o700 });
    Deno.writeTextFileSync(join(folder, ".gitignore"), "*\n");
    replaceFile(file, text, { mode, draft: join(folder, ".env") });
  } catch (error) {
    throw error instanceof Refusal ? error : writeRefusal(file, error);
  } finally {
    removeDrafts(file);
  }
}

function removeDrafts(file: string): void {
  const folder = join(dirname(file), DRAFTS);
  // The draft goes before the rule that hides it.
  if (ifPresent(() => Deno.lstatSync(folder))?.isDirectory) removeIfPresent(join(folder, ".env"));
  removeIfPresent(folder, { recursive: true });
}

/** Lists the env file's names in `.env.example`, and empties any secret that is written there. */
function refreshExample(
  location: Location,
  folder: string,
  env: string,
  wanted: Map<string, string>,
) {
  const path = posix.join(folder, ".env.example");
  // A link may lead to the env file itself.
  if (resolveLink(location.root, path) !== path) return undefined;
  const text = readExactly(location.root, path);
  const listed = parseEnv(text);
  const variables = [...parseEnv(env), ...[...wanted].map(([key, value]) => ({ key, value }))];
  const secrets = secretsAmong(variables, listed);
  const leaked = listed.filter((one) => secrets.some(({ value }) => value === one.value));
  const missing = variables.filter(({ key }) =>
    (wanted.has(key) || isVariableName(key)) && !listed.some((one) => one.key === key)
  );
  const edited = assign(text, new Map([...leaked, ...missing].map(({ key }) => [key, ""])));
  if (edited === text) return undefined;
  if (leaked.length > 0) backUp(location, path, text);
  replaceUnseen(join(location.root, path), edited);
  return path;
}
