import { join } from "node:path";
import { ensureStateDir } from "../core/engine/state_files.ts";
import { Refusal } from "../core/errors.ts";
import { userFolder } from "../core/project/home.ts";
import type { Location } from "../core/project/location.ts";
import { settleStateDir } from "../core/project/state_folder.ts";
import { readTextIfPresent, statIfPresent } from "../lib/files.ts";
import { tryJson } from "../lib/json.ts";
import { lockSync } from "../lib/lock.ts";
import { OWNER_ONLY, replaceFile } from "../lib/replace_file.ts";
import { type Environment, ENVIRONMENTS } from "./environments.ts";

const FORMAT = 2;
/** How many replaced and forgotten values stay redacted. The oldest go first. */
const MAX_RETIRED = 500;
const ID = /^[0-9a-f-]{36}$/;

/** A value, and the provider that it was stored under if the catalogue does not know its key. */
export interface StoredValue {
  value: string;
  provider?: string;
}

/** Values by their keys. */
export type StoredValues = Record<string, StoredValue>;

/** A vault's file. */
export interface VaultContents {
  format: number;
  /** The state folder that it belongs to. A rename keeps `identity`, and a copy does not. */
  owner: { path: string; identity: string };
  /** The shared values: each serves every environment that has none of its own. */
  values: StoredValues;
  environments: Partial<Record<Environment, StoredValues>>;
  /** Values that were replaced or forgotten, oldest first. They are redacted and never used. */
  retired: { key: string; value: string }[];
  /** Keys taken from GraphyLoop 0.4's file, so that a forgotten one does not come back. */
  imported: string[];
}

/** The vault that a project's id names. */
export interface Vault {
  path: string;
  contents: VaultContents;
  /** Whether it belongs to the project that this one was copied from. */
  foreign: boolean;
}

/** The folder of all vaults. No engine is granted it. */
export function vaultFolder(): string {
  return join(userFolder(), "vault");
}

/** The file that holds a project's random id. */
export function idFile({ stateDir }: Pick<Location, "stateDir">): string {
  return join(stateDir, "vault-id");
}

/** Where the vault that a project's id names is, if the project has an id. */
export function vaultPath(location: Pick<Location, "stateDir">): string | undefined {
  const id = readTextIfPresent(idFile(location))?.trim() ?? "";
  return ID.test(id) ? join(vaultFolder(), `${id}.json`) : undefined;
}

/** Reads a project's vault, and records where the project is now if it has moved. */
export function openVault(location: Location): Vault | undefined {
  settleStateDir(location);
  const vault = readVault(location);
  if (!vault || vault.foreign || vault.contents.owner.path === location.stateDir) return vault;
  return updateVault(location, () => {});
}

/** The values that a project may use. A copy of a project has none until it adopts them. */
export function storedValues(
  location: Location,
  environment: Environment = "development",
): StoredValues {
  const vault = openVault(location);
  return vault && !vault.foreign ? valuesIn(vault.contents, environment) : {};
}

/** An environment's own values, and the shared values of the other keys. */
export function valuesIn(contents: VaultContents, environment: Environment): StoredValues {
  return { ...contents.values, ...contents.environments[environment] };
}

/** The values that are in use, shared or not. A key may come several times. */
export function currentValues(contents?: VaultContents): ({ key: string } & StoredValue)[] {
  return [contents?.values, ...ENVIRONMENTS.map((name) => contents?.environments[name])]
    .flatMap((values) => Object.entries(values ?? {}))
    .map(([key, entry]) => ({ key, ...entry }));
}

/** Every value that a vault remembers, those that were replaced or forgotten included. */
export function rememberedValues(contents?: VaultContents): { key: string; value: string }[] {
  return [...currentValues(contents), ...contents?.retired ?? []]
    .map(({ key, value }) => ({ key, value }));
}

/**
 * Changes the project's own vault, creating it if need be, alone among all processes. In a copy of
 * a project, `change` also gets the original's vault, which stays as it is. A value that `change`
 * takes out of use is retired.
 */
export function updateVault(
  location: Location,
  change: (contents: VaultContents, original?: VaultContents) => void,
): Vault {
  using _lock = lockVaults();
  settleStateDir(location);
  ensureStateDir(location);
  const found = readVault(location);
  const own = found?.foreign ? undefined : found;
  const owner = { path: location.stateDir, identity: identityOf(location.stateDir) };
  // A copy's files and logs may hold the original's values, whether or not it adopts them.
  const inherited = own ? [] : rememberedValues(found?.contents);
  const empty = { format: FORMAT, values: {}, environments: {}, retired: [], imported: [] };
  const contents: VaultContents = { ...empty, ...own?.contents, owner };
  const before = [...inherited, ...currentValues(contents)];
  change(contents, own ? undefined : found?.contents);
  retire(contents, before);
  const id = crypto.randomUUID();
  const path = own?.path ?? join(vaultFolder(), `${id}.json`);
  writeDurably(path, `${JSON.stringify(contents, null, 2)}\n`);
  if (!own) writeDurably(idFile(location), `${id}\n`);
  return { path, contents, foreign: false };
}

/** Waits until no other process is changing a vault or an env file. */
export function lockVaults(): Disposable {
  return lockSync(join(vaultFolder(), "lock"));
}

/** Under the lock, replaces a file, whole or not at all, with one that only the user can read. */
export function writeDurably(path: string, text: string): void {
  replaceFile(path, text, { mode: OWNER_ONLY, draft: `${path}.draft` });
}

function retire(contents: VaultContents, earlier: VaultContents["retired"]): void {
  const keys = new Map([...contents.retired, ...earlier].map(({ key, value }) => [value, key]));
  for (const { value } of currentValues(contents)) keys.delete(value);
  contents.retired = [...keys].slice(-MAX_RETIRED).map(([value, key]) => ({ key, value }));
}

function readVault(location: Location): Vault | undefined {
  const path = vaultPath(location);
  const text = path && readTextIfPresent(path);
  if (path === undefined || text === undefined) return undefined;
  const contents = parseVault(text, path);
  const { owner } = contents;
  // A move to another drive is a copy whose original is gone.
  const foreign = owner.path !== location.stateDir &&
    owner.identity !== identityOf(location.stateDir) &&
    vaultPath({ stateDir: owner.path }) === path;
  return { path, contents, foreign };
}

function parseVault(text: string, path: string): VaultContents {
  // The parser's own message would quote the file.
  const parsed = tryJson(text) as VaultContents | undefined;
  const contents = parsed?.format === 1
    ? { ...parsed, format: 2, environments: {}, retired: [] }
    : parsed;
  if (contents && contents.format > FORMAT) {
    throw new Refusal(
      "unavailable",
      `Cannot open the vault "${path}": it has format ${contents.format} and this version reads up to ${FORMAT}. Update GraphyLoop`,
    );
  }
  const isWhole = typeof contents?.owner?.path === "string" && Array.isArray(contents.imported) &&
    Array.isArray(contents.retired) &&
    [contents.values, contents.retired, ...Object.values(contents.environments ?? [undefined])]
      .flatMap((values) => Object.values(values ?? [undefined]))
      .every((entry) => typeof entry?.value === "string");
  if (contents && isWhole) return contents;
  throw new Refusal(
    "damaged",
    `Cannot read the vault "${path}": it is damaged and was left as it is. Repair it, or move it aside and store the secrets again`,
  );
}

function identityOf(folder: string): string {
  const info = statIfPresent(folder);
  return `${info?.ino}:${info?.birthtime?.getTime()}`;
}
