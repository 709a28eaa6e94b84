import { basename, join } from "node:path";
import type { Location } from "../core/project/location.ts";
import { ifPresent } from "../lib/files.ts";
import { git, isIgnored, isTracked } from "../lib/git.ts";
import { redactCredentials } from "../lib/text/credentials.ts";
import { nulSeparated } from "../lib/text/nul_separated.ts";
import {
  grantsServerAccess,
  isFoundSecret,
  isOrdinary,
  kindOf,
  PUBLIC_PREFIX,
} from "./classify.ts";
import { findEnvFiles } from "./env/files.ts";
import { catalogueEntry } from "./providers.ts";
import { knownSecrets } from "./redaction/known_secrets.ts";
import { ValueMatcher } from "./redaction/value_matcher.ts";
import { currentValues, openVault } from "./vault.ts";

/** Larger files are data or bundles. */
const MAX_SCANNED_BYTES = 4 << 20;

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
  const files = findEnvFiles(root);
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
  for (const { path, variables } of location.git ? files : []) {
    if (await isIgnored(root, path) || isTracked(root, path)) continue;
    const holdsSecret = variables.some(({ key, value }) => isFoundSecret(key, value));
    if (!holdsSecret && !path.endsWith(".local")) continue;
    const fix = `Add "${basename(path)}" to .gitignore`;
    findings.blockers.push({ target: "all", code: "env-not-gitignored", file: path, fix });
  }
  // Frameworks expect `.env.test` to be committed, with made-up values.
  const madeUp = files.filter(({ path }) => basename(path) === ".env.test")
    .flatMap(({ variables }) => variables.map(({ value }) => value))
    .filter((value) => !grantsServerAccess(value) && !stored.some((one) => one.value === value));
  const real = secrets.filter(({ value }) => !madeUp.includes(value));
  if (location.git) await scanTrackedFiles(root, new ValueMatcher(real), findings);
  return findings;
}

async function scanTrackedFiles(
  root: string,
  matcher: ValueMatcher,
  { blockers, warnings }: Exposures,
) {
  for (const path of new Set(nulSeparated(await git(root, ["ls-files", "-z"])))) {
    const info = ifPresent(() => Deno.lstatSync(join(root, path)));
    if (!info?.isFile || info.size > MAX_SCANNED_BYTES) continue;
    const text = Deno.readTextFileSync(join(root, path));
    const place = (at: number) => `${path}:${text.slice(0, at).split("\n").length}`;
    const [known] = matcher.find(text);
    if (known) {
      const fix =
        "Git tracks this secret. Take it out of the file, or untrack the file, and rotate it";
      blockers.push({
        target: "all",
        code: "secret-in-tracked-file",
        key: known.key,
        file: place(known.start),
        fix,
      });
      continue;
    }
    const clean = redactCredentials(text);
    if (clean === text) continue;
    let at = 0;
    while (clean[at] === text[at]) at++;
    const fix =
      "This looks like a credential, and git tracks it. If it is real, remove and rotate it";
    warnings.push({ target: "all", code: "credential-in-tracked-file", file: place(at), fix });
  }
}
