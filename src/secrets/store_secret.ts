import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project/project.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { importLegacySecrets } from "../takeover/mod.ts";
import { grantsServerAccess, isStoredSecret, KEY_NAME, kindOf, PUBLIC_PREFIX } from "./classify.ts";
import type { Environment } from "./environments.ts";
import { catalogueEntry, providerOf } from "./providers.ts";
import { scrub } from "./redaction/scrub.ts";
import { currentValues, openVault, type StoredValue, updateVault } from "./vault.ts";

/** The longest value, in bytes. */
export const MAX_VALUE_BYTES = 8192;

/** Refuses what is not a key's name, without repeating it: it may be a value in the wrong place. */
export function checkKey(key: string, action: string): void {
  if (KEY_NAME.test(key)) return;
  throw new Refusal(
    "usage",
    `Cannot ${action}: a key is 2 to 64 capitals, digits and underscores, starting with a letter, such as "STRIPE_SECRET_KEY"`,
  );
}

/**
 * Stores a value in the vault, for one environment or else shared, and removes it from all that was
 * stored before.
 */
export async function storeSecret(
  project: Project,
  key: string,
  entry: StoredValue,
  environment?: Environment,
) {
  checkKey(key, "store the secret");
  const { value } = entry;
  const fault = faultOf(key, value);
  if (fault) throw new Refusal("invalid", `Cannot store "${key}": ${fault}`);
  let earlier: StoredValue | undefined;
  let { provider } = entry;
  const { contents } = updateVault(project, (vault) => {
    const values = environment ? vault.environments[environment] ??= {} : vault.values;
    earlier = values[key];
    provider ??= currentValues(vault).find((one) => one.key === key && one.provider)?.provider;
    values[key] = { value };
    for (const all of [vault.values, ...Object.values(vault.environments)]) {
      if (all[key]) all[key].provider = provider;
    }
  });
  const kind = kindOf(key, value);
  const { cleaned, warnings } = await scrubStored(project, { [key]: entry });
  if (kind !== "public" && !isStoredSecret(key, value)) {
    warnings.push("The value is too short or too like a word to be redacted from text");
  }
  if (value !== value.trim()) {
    warnings.push("The value starts or ends with white space, which was kept");
  }
  const apart = Object.entries(contents.environments).filter(([, values]) => values[key]);
  if (!environment && apart.length > 0) {
    warnings.push(`These keep a value of their own: ${apart.map(([name]) => name).join(", ")}`);
  }
  return {
    key,
    env: environment,
    provider: providerOf(key, provider),
    kind,
    masked: "********",
    replaced: earlier !== undefined,
    scrubbed: cleaned,
    warnings,
  };
}

/**
 * Takes a key's value for one environment, or else all its values, out of use. They stay redacted,
 * unless `purge` erases them and the key's earlier values. Env files keep them.
 */
export function forgetSecret(
  project: Project,
  key: string,
  { environment, purge }: { environment?: Environment; purge?: boolean } = {},
): void {
  checkKey(key, "forget the secret");
  const vault = openVault(project);
  const contents = vault?.foreign ? undefined : vault?.contents;
  const keys = environment
    ? Object.keys(contents?.environments[environment] ?? {})
    : [...currentValues(contents), ...purge && contents?.retired || []].map(({ key }) => key);
  if (!keys.includes(key)) {
    const lack = environment ? `has no value of its own for ${environment}` : "is not in the vault";
    throw new Refusal("not-found", `Cannot forget "${key}": it ${lack}${didYouMean(key, keys)}`);
  }
  updateVault(project, ({ values, environments }) => {
    const places = environment
      ? [environments[environment]]
      : [values, ...Object.values(environments)];
    for (const place of places) delete place?.[key];
  });
  if (purge) {
    updateVault(project, (own) => own.retired = own.retired.filter((one) => one.key !== key));
  }
}

/** Gives a copy of a project its own vault with the original's values, and returns their keys. */
export function adoptSecrets(project: Project): string[] {
  if (!openVault(project)?.foreign) {
    throw new Refusal(
      "not-found",
      "Cannot adopt secrets: this project is not a copy of one with a vault, or has its own already",
    );
  }
  const { contents } = updateVault(project, (own, original) => {
    own.values = original?.values ?? own.values;
    own.environments = original?.environments ?? own.environments;
    own.imported = original?.imported ?? own.imported;
  });
  return [...new Set(currentValues(contents).map(({ key }) => key))];
}

/** Takes into the vault those of an earlier tool's values that it has not seen. Returns notices. */
export function importSecrets(project: Project): Promise<string[]> {
  return importLegacySecrets(project.root, async (entries) => {
    const vault = openVault(project);
    if (vault?.foreign) return undefined;
    const usable = entries.filter(({ key, value }) => KEY_NAME.test(key) && !value.includes("\0"));
    if (usable.every(({ key }) => vault?.contents.imported.includes(key))) {
      return { usable: usable.length, warnings: [] };
    }
    const { contents } = updateVault(project, ({ values, imported }) => {
      for (const { key, value } of usable.filter(({ key }) => !imported.includes(key))) {
        values[key] ??= { value };
        imported.push(key);
      }
    });
    return { usable: usable.length, ...await scrubStored(project, contents.values) };
  });
}

function scrubStored(project: Project, values: Record<string, StoredValue>) {
  const secrets = Object.entries(values).map(([key, { value }]) => ({ key, value }));
  return scrub(project, secrets.filter(({ key, value }) => isStoredSecret(key, value)));
}

function faultOf(key: string, value: string): string | undefined {
  if (value.trim() === "") return "the value is empty";
  if (new TextEncoder().encode(value).length > MAX_VALUE_BYTES) {
    return `the value is longer than ${MAX_VALUE_BYTES} bytes`;
  }
  if (/[\0\uFFFD]/.test(value.toWellFormed())) {
    return "the value is not UTF-8 text. Store its base64";
  }
  if (/\[redacted[:\]]/.test(value)) {
    return "the value is a redaction mark, not the secret behind it";
  }
  const reachesBrowser = PUBLIC_PREFIX.test(key) || catalogueEntry(key)?.reader === "browser";
  if (reachesBrowser && grantsServerAccess(value)) {
    return "that key reaches the browser, and the value is a server's credential. Use the public value, or a key without a public prefix";
  }
  return undefined;
}
