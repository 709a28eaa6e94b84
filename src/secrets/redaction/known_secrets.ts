import type { Location } from "../../core/project/location.ts";
import { legacySecrets } from "../../takeover/mod.ts";
import { isFoundSecret, isInheritedSecret, isStoredSecret, kindOf } from "../classify.ts";
import { findEnvFiles, isVariableName, secretsInFiles } from "../env/files.ts";
import { findSecretFiles } from "../env/search.ts";
import type { Secret } from "./value_matcher.ts";
import { currentValues, idFile, openVault, rememberedValues, vaultPath } from "../vault.ts";

/**
 * Every value that must not be stored or shown: those of the vault, GraphyLoop 0.4's file, the env
 * files and our environment. `beforeLooking` is told each path whose change could change them.
 */
export function knownSecrets(
  location: Location,
  beforeLooking = (_path: string) => {},
  files = findSecretFiles(location),
): Secret[] {
  const { root } = location;
  beforeLooking(idFile(location));
  const path = vaultPath(location);
  if (path) beforeLooking(path);
  // A copy of a project cannot use the original's values, but its files may well hold them.
  const stored = rememberedValues(openVault(location)?.contents);

  const found = secretsInFiles(location, files, beforeLooking);
  const earlier = legacySecrets(root, beforeLooking);
  return [
    ...[...stored, ...earlier].filter(({ key, value }) => isStoredSecret(key, value)),
    ...found,
    ...inheritedSecrets(),
  ].map((secret) => isVariableName(secret.key) ? secret : { ...secret, key: "SECRET" });
}

/** The secrets in our own environment. */
export function inheritedSecrets(): Secret[] {
  return Object.entries(Deno.env.toObject()).map(([key, value]) => ({ key, value }))
    .filter(({ key, value }) => isInheritedSecret(key, value));
}

/** The names of the project's secret keys, in its vault and its env files. */
export function secretKeyNames(location: Location): string[] {
  const stored = currentValues(openVault(location)?.contents)
    .filter(({ key, value }) => kindOf(key, value) !== "public");
  const found = findEnvFiles(location.root).flatMap(({ variables }) => variables)
    .filter(({ key, value }) => kindOf(key, value) === "secret" || isFoundSecret(key, value));
  const names = [...stored.map(({ key }) => key), ...found.map(({ key }) => key)];
  return [...new Set(names.filter(isVariableName))];
}
