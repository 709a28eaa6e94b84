import { basename, join } from "node:path";
import type { Location } from "../core/project/location.ts";
import { ifPresent } from "../lib/files.ts";
import { git, isIgnored, isTracked } from "../lib/git.ts";
import { MAX_BLOB_BYTES } from "../lib/git_blobs.ts";
import { redactCredentials } from "../lib/text/credentials.ts";
import { decodeLossily } from "../lib/text/decode.ts";
import { nulSeparated } from "../lib/text/nul_separated.ts";
import { isOrdinary, kindOf, PUBLIC_PREFIX } from "./classify.ts";
import { allEnvFiles } from "./env/files.ts";
import { catalogueEntry } from "./providers.ts";
import { findSecrets } from "./redaction/find_secrets.ts";
import { knownSecrets } from "./redaction/known_secrets.ts";
import { currentValues, openVault } from "./vault.ts";

/** Larger files are data or bundles, in which only known values are looked for. */
const MAX_SHAPED_BYTES = 4 << 20;

/** Something that stands in the way, or that the user should know first. */
export interface Exposure {
  target: "db" | "deploy" | "all";
  code: string;
  key?: string;
  file?: string;
  fix: string;
}

/** Blockers and warnings. */
export interface Exposures {
  blockers: Exposure[];
  warnings: Exposure[];
}

/** Finds secrets that the browser or git would get. */
export async function findExposure(location: Location): Promise<Exposures> {
  const { root } = location;
  const secrets = knownSecrets(location);
  const files = allEnvFiles(location);
  const findings: Exposures = { blockers: [], warnings: [] };
  const stored = currentValues(openVault(location)?.contents);
  for (const { path, variables } of [{ path: undefined, variables: stored }, ...files]) {
    for (const { key, value } of variables) {
      const isBound = PUBLIC_PREFIX.test(key) || catalogueEntry(key)?.reader === "browser";
      const source = /^\$\{?(\w+)/.exec(value)?.[1];
      const isSecret = kindOf(key, value) === "secret" || (source && kindOf(source) === "secret") ||
        secrets.some((one) => one.value === value && kindOf(one.key, value) === "secret");
      if (!isBound || !isSecret || (!source && isOrdinary(value))) continue;
      const fix =
        "Browsers get this variable. Give the secret a name without a public prefix, and rotate it if it was deployed";
      findings.blockers.push({
        target: "all",
        code: "secret-behind-public-prefix",
        key,
        file: path,
        fix,
      });
    }
  }
  for (const { path } of files.filter(({ isText }) => !isText)) {
    const fix = "Most loaders misread this file, because it is not UTF-8. Save it as UTF-8";
    findings.warnings.push({ target: "all", code: "env-not-utf8", file: path, fix });
  }
  for (const { path, secrets } of location.git ? files : []) {
    if (secrets.every(({ isDoubtful }) => isDoubtful) && !path.endsWith(".local")) continue;
    if (await isIgnored(root, path) || isTracked(root, path)) continue;
    const fix = `Add "${basename(path)}" to .gitignore`;
    findings.blockers.push({ target: "all", code: "env-not-gitignored", file: path, fix });
  }
  if (location.git) await scanTrackedFiles(location, findings);
  return findings;
}

async function scanTrackedFiles(location: Location, { blockers, warnings }: Exposures) {
  const { root } = location;
  const find = findSecrets(location);
  for (const path of new Set(nulSeparated(await git(root, ["ls-files", "-z"])))) {
    const info = ifPresent(() => Deno.lstatSync(join(root, path)));
    if (!info?.isFile || info.size > MAX_BLOB_BYTES) continue;
    const text = decodeLossily(Deno.readFileSync(join(root, path))).replaceAll("\0", "");
    const known = find(path, text).find(({ key }) => key);
    if (known) {
      const fix =
        "Git tracks this secret. Take it out of the file, or untrack the file, and rotate it";
      blockers.push({
        target: "all",
        code: "secret-in-tracked-file",
        key: known.key,
        file: `${path}:${known.line}`,
        fix,
      });
      continue;
    }
    if (info.size > MAX_SHAPED_BYTES) continue;
    const clean = redactCredentials(text, path);
    if (clean === text) continue;
    let at = 0;
    while (clean[at] === text[at]) at++;
    const fix =
      "This looks like a credential, and git tracks it. If it is real, remove and rotate it";
    const file = `${path}:${text.slice(0, at).split("\n").length}`;
    warnings.push({ target: "all", code: "credential-in-tracked-file", file, fix });
  }
}
