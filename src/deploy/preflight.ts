import type { Location } from "../core/project/location.ts";
import { detectStack } from "../core/project/stack.ts";
import { realPathWithin } from "../lib/files.ts";
import {
  applications,
  CATALOGUE,
  type Environment,
  type Exposure,
  type Exposures,
  findExposure,
  keyBehind,
  publicPrefix,
  secretsStatus,
  selectVariables,
  settingsOf,
  type Source,
  sourcesOf,
  type StoredValues,
  storedValues,
} from "../secrets/mod.ts";
import {
  type Mirrored,
  ormPackages,
  ormSteps,
  type PlanFacts,
  type Step,
  supabaseHome,
  supabaseSteps,
  vercelSteps,
} from "./release_plan.ts";
import { type UsedKey, usedKeys } from "./used_keys.ts";

/** A long list of findings says no more than its start, and a model pays for all of it. */
const MAX_FINDINGS = 20;
const DATABASE_KEY =
  /(?:^|_)(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?|SUPABASE|DIRECT_URL)(?:_|$)/;
const ON_THIS_MACHINE = /(?:^|\/\/|@)(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;

/** What one environment has. */
interface Setting {
  name: Environment;
  stored: StoredValues;
  sources: Source[];
}

interface Inspection extends PlanFacts, Exposures {
  /** The environments in question. The last is the one whose database the plan changes. */
  settings: Setting[];
  used: UsedKey[];
  /** The providers that the project uses. */
  providers: Set<string>;
}

/** Checks readiness for a database change or a deploy, and plans it. It executes nothing. */
export async function preflight(
  location: Location,
  target: "all" | "db" | "deploy",
  environment?: Environment,
) {
  const { root } = location;
  const stack = detectStack(root);
  const usual: Environment[] = target === "db" ? ["production"] : ["preview", "production"];
  const used = await usedKeys(location);
  const settings = (environment ? [environment] : usual).map((name) => ({
    name,
    stored: storedValues(location, name),
    sources: sourcesOf(location, name).map((source) => withoutStandIns(source, used)),
  }));
  const { providers } = secretsStatus(location, "all", settings.at(-1)!.name);
  const inspection: Inspection = {
    root,
    stack,
    settings,
    environments: settings.map(({ name }) => name),
    hasVault: settings.some(({ stored }) => Object.keys(stored).length > 0),
    variesByEnvironment: providers.some(({ keys }) => keys.some((key) => key.environments)),
    used,
    providers: new Set(),
    ...await findExposure(location),
  };
  const plan = [
    ...target === "deploy" ? [] : planDatabase(inspection),
    ...target === "db" || environment === "development" ? [] : planDeploy(inspection),
  ];
  for (const { key, place, required } of inspection.used) {
    if (required && (target !== "db" || DATABASE_KEY.test(key))) {
      requireKey(inspection, target, key, place);
    }
  }
  const { languages: _, packages: __, ...summary } = stack;
  const isUsed = (provider: string) =>
    inspection.providers.has(provider) || !CATALOGUE.some((entry) => entry.provider === provider);
  const mirrored = inspection.providers.has("vercel") ? runtimeVariables(inspection) : [];
  return {
    ok: inspection.blockers.length === 0,
    stack: summary,
    secrets: providers.filter(({ provider }) => isUsed(provider)).map(({ provider, keys }) => {
      const missingRequired = keys.map(({ key }) => key).filter((key) =>
        isMissing(inspection, key)
      );
      return { provider, configured: missingRequired.length === 0, missingRequired };
    }),
    blockers: capped(inspection.blockers),
    warnings: capped(inspection.warnings),
    plan,
    runtimeKeysToMirrorInVercel: [...new Set(mirrored.map(({ name }) => name))],
  };
}

/** An env file starts as a copy of its template, and what is not yet filled in sets nothing. */
function withoutStandIns({ source, values }: Source, used: UsedKey[]): Source {
  const isStandIn = (name: string, value: string) =>
    used.some(({ key, standIns }) => standIns.includes(value) && key === keyBehind(name));
  if (source === "vault") return { source, values };
  return { source, values: new Map([...values].filter((entry) => !isStandIn(...entry))) };
}

function planDatabase(inspection: Inspection): Step[] {
  const { stack, used, warnings } = inspection;
  const warn = (code: string, fix: string, key?: string) =>
    warnings.push({ target: "db", code, key, fix });
  const hasOrm = ormPackages(inspection).length > 0;
  const hasClient = stack.packages.some(({ supabase }) => supabase);
  const namesSupabase = used.some(({ key, required }) => required && key.includes("SUPABASE_"));
  const usesSupabase = hasClient || namesSupabase || supabaseHome(inspection) !== undefined ||
    isKept(inspection, "SUPABASE_URL");
  if (
    hasOrm &&
    !used.some(({ key }) => DATABASE_KEY.test(key) && /_UR[LI]/.test(key) && key !== "SUPABASE_URL")
  ) {
    requireKey(inspection, "db", "DATABASE_URL");
  }
  if (!usesSupabase && !stack.orm && !stack.migrations) {
    warn(
      "no-database",
      "The project shows no Supabase, ORM or migrations, so there is nothing to plan",
    );
    return [];
  }
  if (!stack.migrations) {
    warn(
      "no-migrations",
      "There is no migrations folder yet: write a migration before applying anything",
    );
  }
  if (!usesSupabase) {
    if (!hasOrm) {
      warn(
        "unknown-migration-tool",
        "Only Supabase, Prisma and Drizzle have a plan: use the project's own commands, a dry run first",
      );
    }
    return ormSteps(inspection);
  }
  inspection.providers.add("supabase");
  // A client needs an address and a key, under the names that the code gives them if it does.
  if (hasClient && !namesSupabase) requireUsualKeys(inspection, "db", "supabase");
  if (!valueOf(inspection.settings.at(-1)!, "SUPABASE_ACCESS_TOKEN")) {
    warn(
      "no-access-token",
      'The user runs "npx supabase login", or stores this key',
      "SUPABASE_ACCESS_TOKEN",
    );
  }
  if (!hasClient) {
    warn(
      "no-supabase-client",
      "No package depends on a Supabase client, such as @supabase/supabase-js",
    );
  }
  if (hasOrm) {
    warn("two-migration-tools", "Apply changes with only the tool that owns the migrations");
  }
  return [...supabaseSteps(inspection, projectRef(inspection)), ...ormSteps(inspection)];
}

function planDeploy(inspection: Inspection): Step[] {
  const { root, stack, blockers, warnings } = inspection;
  const warn = (code: string, fix: string, key?: string) =>
    warnings.push({ target: "deploy", code, key, fix });
  const usesVercel = stack.deployTarget === "vercel" ||
    ["VERCEL_TOKEN", "VERCEL_PROJECT_ID"].some((key) => isKept(inspection, key));
  const isScripted = stack.languages.length === 0 ||
    stack.languages.some((name) => name.endsWith("script"));
  if (
    isScripted && (usesVercel || publicPrefix(stack.framework)) &&
    !stack.packages.some(({ scripts }) => scripts.some((name) => /^(?:vercel-)?build$/.test(name)))
  ) {
    blockers.push({
      target: "deploy",
      code: "no-build-script",
      fix: 'Add a "build" script to package.json',
    });
  }
  if (stack.deployTarget && stack.deployTarget !== "vercel") {
    warn(
      "non-vercel-target",
      `The project is set up for ${stack.deployTarget}, and only Vercel has a plan: follow the project's own procedure, a preview first`,
    );
  } else if (!usesVercel) {
    warn(
      "no-deploy-target",
      'The project is set up for no host. If the user chooses Vercel, they run "npx vercel link"',
    );
  }
  if (!usesVercel) return [];
  inspection.providers.add("vercel");
  requireUsualKeys(inspection, "deploy", "vercel");
  const isLinked =
    ["VERCEL_ORG_ID", "VERCEL_PROJECT_ID"].every((key) =>
      valueOf(inspection.settings.at(-1)!, key)
    ) ||
    [".vercel/project.json", ".vercel/repo.json"].some((file) => realPathWithin(root, file));
  if (!isLinked) {
    warn(
      "vercel-unlinked",
      "No Vercel project is linked yet. A new project's first deploy may go to production, so ask before making one",
    );
  }
  const variables = runtimeVariables(inspection);
  for (const [key, [first, ...others]] of Map.groupBy(variables, ({ key }) => key)) {
    const local = [first!, ...others].find(({ isLocal }) => isLocal);
    const own = (name: string) => `"graphyloop secrets set ${key} --env ${name}"`;
    if (local) {
      const name = local.environments.at(-1)!;
      warn(
        "local-value",
        `It points at this machine, so it is not sent. The user runs ${own(name)}`,
        key,
      );
    } else if (
      first!.environments.length > 1 && DATABASE_KEY.test(key) && /_(?:UR[LI]|HOST)$/.test(key)
    ) {
      warn(
        "shared-database",
        `Previews would change production's data. The user runs ${own("preview")}`,
        key,
      );
    }
  }
  const sent = new Set(variables.map(({ name }) => keyBehind(name)));
  for (const { key, required } of inspection.used) {
    if (required && !sent.has(key) && inspection.settings.some((one) => valueOf(one, key))) {
      warn(
        "not-sent",
        `The plan sends Vercel only the app's keys in the vault. Unless Vercel has this one, the user runs "graphyloop secrets set ${key}"`,
        key,
      );
    }
  }
  return vercelSteps(inspection, isLinked, variables.filter(({ isLocal }) => !isLocal));
}

/** The variables that `env_sync` would write, once for each different value. */
function runtimeVariables(
  { root, stack, settings }: Inspection,
): (Mirrored & { isLocal: boolean })[] {
  const prefix = publicPrefix(applications(root, stack)[0]?.framework);
  const all = settings.flatMap(({ name: environment, stored }) => {
    const { wanted } = selectVariables(stored, [], { prefix, dialect: "dotenv" });
    const keyOf = (value: string) =>
      Object.keys(stored).find((key) => stored[key]!.value === value)!;
    return [...wanted].map(([name, value]) => (
      { name, value, environment, key: stored[name] ? name : keyOf(value) }
    ));
  });
  return [...Map.groupBy(all, ({ name, value }) => `${name}=${value}`).values()].map((same) => {
    const { name, key, value } = same.at(-1)!;
    const environments = same.map(({ environment }) => environment);
    return { name, key, environments, isLocal: ON_THIS_MACHINE.test(value) };
  });
}

/** The project's reference, which is public. Only its exact form may go into a command. */
function projectRef({ settings }: Inspection): string | undefined {
  const sources = settings.at(-1)!.sources.filter(({ source }) => source !== "environment");
  return sources.values().map((source) => {
    const find = (key: string, form: RegExp) =>
      form.exec(settingsOf(key, [source])[0]?.value ?? "")?.[1];
    // The address comes first: it is what the app uses, and may be this environment's own.
    return find("SUPABASE_URL", /^https:\/\/([a-z0-9]{20})\.supabase\.co\/?$/) ??
      find("SUPABASE_PROJECT_REF", /^([a-z0-9]{20})$/);
  }).find(Boolean);
}

function requireUsualKeys(inspection: Inspection, target: Exposure["target"], name: string): void {
  for (const { key, provider, required } of CATALOGUE) {
    if (required && provider === name) requireKey(inspection, target, key);
  }
}

function requireKey(
  inspection: Inspection,
  target: Exposure["target"],
  key: string,
  file?: string,
): void {
  const { settings, blockers, variesByEnvironment } = inspection;
  const lacking = settings.filter((setting) => !valueOf(setting, key));
  if (lacking.length === 0 || isMissing(inspection, key)) return;
  const flag = variesByEnvironment && lacking.length === 1 ? ` --env ${lacking[0]!.name}` : "";
  const fix = `The user runs "graphyloop secrets set ${key}${flag}"`;
  blockers.push({ target, code: "missing-secret", key, file, fix });
}

function isMissing({ blockers }: Inspection, name: string): boolean {
  return blockers.some(({ code, key }) => code === "missing-secret" && key === name);
}

function valueOf({ sources }: Setting, key: string): string | undefined {
  const other = CATALOGUE.find(({ alsoNamed }) => alsoNamed === key)?.key;
  return settingsOf(other ?? key, sources)[0]?.value;
}

/** Whether the project itself has a key. One in the user's shell says nothing about this project. */
function isKept({ settings }: Inspection, key: string): boolean {
  return settings.some(({ sources }) =>
    settingsOf(key, sources).some(({ source }) => source !== "environment")
  );
}

function capped(findings: Exposure[]): Exposure[] {
  if (findings.length <= MAX_FINDINGS) return findings;
  const fix = `${findings.length - MAX_FINDINGS} more are not shown: clear these and check again`;
  return [...findings.slice(0, MAX_FINDINGS), { target: "all", code: "more", fix }];
}
