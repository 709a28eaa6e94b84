import { Refusal } from "../core/errors.ts";
import type { Location } from "../core/project/location.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { grantsServerAccess, isFoundSecret, type Kind, kindOf, PUBLIC_PREFIX } from "./classify.ts";
import { findEnvFiles, isVariableName } from "./env/files.ts";
import { type Environment, environmentOfFile, ENVIRONMENTS } from "./environments.ts";
import { CATALOGUE, catalogueEntry, CUSTOM, keyBehind, providerOf } from "./providers.ts";
import { currentValues, openVault, valuesIn, vaultFolder } from "./vault.ts";

/** What may be said about a key. It has no part of the value. */
export interface KeyStatus {
  key: string;
  kind: Kind;
  required: boolean;
  present: boolean;
  /** Where it is set: `environment`, `vault` or an env file. The first is also the `source`. */
  sources: string[];
  source?: string;
  /** The environments for which the vault has a value of their own. */
  environments?: Environment[];
  masked?: string;
  hint?: string;
  warning?: string;
}

/** One provider's keys. */
export interface ProviderStatus {
  provider: string;
  configured: boolean;
  missingRequired: string[];
  keys: KeyStatus[];
}

/** A place that sets variables: our environment, the vault or an env file. */
export interface Source {
  source: string;
  values: Map<string, string>;
}

/** What sets variables for an environment, the strongest first. Without one, every env file counts. */
export function sourcesOf(location: Location, environment?: Environment): Source[] {
  const vault = openVault(location);
  const contents = vault?.foreign ? undefined : vault?.contents;
  const stored = contents ? valuesIn(contents, environment ?? "development") : {};
  // `secrets sync` puts development's own values in a file whose name does not say so.
  const isAnothers = (key: string, value: string) =>
    environment !== undefined &&
    ENVIRONMENTS.some((other) =>
      other !== environment &&
      Object.entries(contents?.environments[other] ?? {}).some(([name, own]) =>
        own.value === value && keyBehind(name) === keyBehind(key)
      )
    );
  const files = findEnvFiles(location.root)
    .filter(({ path }) => !environment || (environmentOfFile(path) ?? environment) === environment);
  const isOwn = ({ path }: { path: string }) => environmentOfFile(path) !== undefined;
  if (environment) files.sort((a, b) => +isOwn(b) - +isOwn(a));
  return [
    { source: "environment", values: new Map(Object.entries(Deno.env.toObject())) },
    {
      source: "vault",
      values: new Map(Object.entries(stored).map(([key, { value }]) => [key, value])),
    },
    ...files.map(({ path, variables }) => ({
      source: path,
      values: new Map(
        variables.map(({ key, value }) => [key, value.replaceAll("\\$", "$")] as const)
          .filter(([key, value]) => environmentOfFile(path) || !isAnothers(key, value)),
      ),
    })),
  ];
}

/** The value that each source gives a key, under any of the names that it goes by. */
export function settingsOf(key: string, sources: Source[]): { source: string; value: string }[] {
  const isAlias = (name: string) =>
    catalogueEntry(key)?.reader === "browser" && name.replace(PUBLIC_PREFIX, "") === key;
  return sources.flatMap(({ source, values }) => {
    const names = [...namesOf(key), ...values.keys().filter(isAlias)];
    const value = names.map((name) => values.get(name)).find(Boolean);
    return value ? [{ source, value }] : [];
  });
}

/** Which keys are set and where, read afresh. `only` narrows it to one provider. */
export function secretsStatus(location: Location, only = "all", environment?: Environment) {
  const vault = openVault(location);
  const contents = vault?.foreign ? undefined : vault?.contents;
  const stored = Object.fromEntries(currentValues(contents).map((entry) => [entry.key, entry]));
  const files = findEnvFiles(location.root);
  const found = files.flatMap(({ variables }) => variables)
    .filter(({ key, value }) => isVariableName(key) && isFoundSecret(key, value))
    .map(({ key }) => key)
    .filter((name) => !CATALOGUE.some(({ key }) => namesOf(key).includes(name)));
  const sources = sourcesOf(location, environment);
  const keys = new Set([
    ...CATALOGUE.map(({ key }) => key),
    ...[...Object.keys(stored), ...found].sort(),
  ]);
  const groups = Map.groupBy(keys, (key) => providerOf(key, stored[key]?.provider));
  checkProvider(only, "show secrets", ["all", ...groups.keys()]);
  const providers = [...groups]
    .filter(([provider]) => only === "all" || provider === only)
    .map(([provider, members]): ProviderStatus => {
      const keys = members.map((key) => {
        const own = ENVIRONMENTS.filter((name) => contents?.environments[name]?.[key]);
        return { ...statusOf(key, sources), environments: own.length > 0 ? own : undefined };
      });
      const missingRequired = keys.filter((key) => key.required && !key.present).map(({ key }) =>
        key
      );
      return { provider, configured: missingRequired.length === 0, missingRequired, keys };
    });
  const notices = vault?.foreign
    ? [
      'This project is a copy, and the vault stayed with the original. To use its secrets here, the user runs "graphyloop secrets adopt"',
    ]
    : [];
  return { storeFile: vault && !vault.foreign ? vault.path : vaultFolder(), providers, notices };
}

/** Refuses a provider that is neither among `known` nor the one of keys without a provider. */
export function checkProvider(provider: string, action: string, known: string[]): void {
  if (provider === CUSTOM || known.includes(provider)) return;
  const hint = didYouMean(provider, known) || `: choose ${[...new Set(known)].join(", ")}`;
  throw new Refusal("usage", `Cannot ${action}: unknown provider "${provider}"${hint}`);
}

function namesOf(key: string): string[] {
  const alsoNamed = catalogueEntry(key)?.alsoNamed;
  return alsoNamed ? [key, alsoNamed] : [key];
}

function statusOf(key: string, sources: Source[]): KeyStatus {
  const entry = catalogueEntry(key);
  const settings = settingsOf(key, sources);
  const [first] = settings;
  const differing = settings.find(({ source, value }) =>
    value !== first!.value && environmentOfFile(source) === environmentOfFile(first!.source)
  );
  const misplaced = entry?.kind === "public" &&
    settings.find(({ value }) => grantsServerAccess(value));
  return {
    key,
    kind: kindOf(key, first?.value),
    required: entry?.required ?? false,
    present: first !== undefined,
    source: first?.source,
    sources: settings.map(({ source }) => source),
    masked: first && "********",
    hint: first ? undefined : entry?.hint,
    warning: misplaced
      ? `${misplaced.source} gives this public key a server's credential`
      : differing && `${first!.source} and ${differing.source} have different values`,
  };
}
