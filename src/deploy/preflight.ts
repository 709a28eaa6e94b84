import type { Location } from "../core/project/location.ts";
import { detectStack } from "../core/project/stack.ts";
import { realPathWithin } from "../lib/files.ts";
import {
  applications,
  type Exposure,
  type Exposures,
  findEnvFiles,
  findExposure,
  type KeyStatus,
  publicPrefix,
  secretsStatus,
  selectVariables,
  type StoredValue,
  storedValues,
} from "../secrets/mod.ts";
import {
  ormPackages,
  ormSteps,
  type PlanFacts,
  type Step,
  supabaseHome,
  supabaseSteps,
  vercelSteps,
} from "./release_plan.ts";

/** A long list of findings says no more than its start, and a model pays for all of it. */
const MAX_FINDINGS = 20;

interface Inspection extends PlanFacts, Exposures {
  stored: Record<string, StoredValue>;
  keys: KeyStatus[];
}

/** Checks readiness for a database change or a deploy, and plans it. It executes nothing. */
export async function preflight(location: Location, target: "all" | "db" | "deploy") {
  const { root } = location;
  const stack = detectStack(root);
  const stored = storedValues(location);
  const { providers } = secretsStatus(location);
  const inspection: Inspection = {
    root,
    stack,
    stored,
    hasVault: Object.keys(stored).length > 0,
    keys: providers.flatMap(({ keys }) => keys),
    ...await findExposure(location),
  };
  const mirrored = target === "db" ? new Map<string, string>() : runtimeVariables(inspection);
  const plan = [
    ...target === "deploy" ? [] : planDatabase(inspection),
    ...target === "db" ? [] : planDeploy(inspection, mirrored),
  ];
  const { languages: _, packages: __, ...summary } = stack;
  return {
    ok: inspection.blockers.length === 0,
    stack: summary,
    secrets: providers.map(({ keys: _, ...provider }) => provider),
    blockers: capped(inspection.blockers),
    warnings: capped(inspection.warnings),
    plan,
    runtimeKeysToMirrorInVercel: [...mirrored.keys()],
  };
}

function planDatabase(inspection: Inspection): Step[] {
  const { stack, keys, warnings } = inspection;
  const warn = (code: string, fix: string, key?: string) =>
    warnings.push({ target: "db", code, key, fix });
  const hasOrm = ormPackages(inspection).length > 0;
  const hasClient = stack.packages.some(({ supabase }) => supabase);
  const usesSupabase = hasClient || supabaseHome(inspection) !== undefined ||
    isPresent(keys, "SUPABASE_URL") || !(stack.orm || stack.migrations);
  if (hasOrm && !isPresent(keys, "SUPABASE_DB_URL")) {
    inspection.blockers.push(missing("db", usesSupabase ? "SUPABASE_DB_URL" : "DATABASE_URL"));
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
  requireKeys(inspection, "db", "SUPABASE_");
  if (!isPresent(keys, "SUPABASE_ACCESS_TOKEN")) {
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

function planDeploy(inspection: Inspection, mirrored: Map<string, string>): Step[] {
  const { root, stack, keys, blockers, warnings } = inspection;
  const isScripted = stack.languages.length === 0 ||
    stack.languages.some((name) => name.endsWith("script"));
  const scripts = stack.packages.flatMap(({ scripts }) => scripts);
  if (isScripted && !scripts.some((name) => /^(?:vercel-)?build$/.test(name))) {
    const fix = 'Add a "build" script to package.json';
    blockers.push({ target: "deploy", code: "no-build-script", fix });
  }
  if (stack.deployTarget && stack.deployTarget !== "vercel") {
    const fix =
      `The project is set up for ${stack.deployTarget}, and only Vercel has a plan: follow the project's own procedure, a preview first`;
    warnings.push({ target: "deploy", code: "non-vercel-target", fix });
    if (!isPresent(keys, "VERCEL_TOKEN")) return [];
  }
  requireKeys(inspection, "deploy", "VERCEL_");
  const isLinked = (isPresent(keys, "VERCEL_ORG_ID") && isPresent(keys, "VERCEL_PROJECT_ID")) ||
    [".vercel/project.json", ".vercel/repo.json"].some((file) => realPathWithin(root, file));
  if (!isLinked) {
    const fix =
      "No Vercel project is linked yet. A new project's first deploy may go to production, so ask before making one";
    warnings.push({ target: "deploy", code: "vercel-unlinked", fix });
  }
  return vercelSteps(inspection, isLinked, mirrored);
}

/** The variables that `env_sync` would write, each with its key in the vault. */
function runtimeVariables({ root, stack, stored }: Inspection): Map<string, string> {
  const prefix = publicPrefix(applications(root, stack)[0]?.framework);
  const { wanted } = selectVariables(stored, [], { prefix, dialect: "dotenv" });
  const keyOf = (value: string) => Object.keys(stored).find((key) => stored[key]!.value === value)!;
  return new Map([...wanted].map(([name, value]) => [name, stored[name] ? name : keyOf(value)]));
}

/** The project's reference, which is public. Only its exact form may go into a command. */
function projectRef({ root, stored }: Inspection): string | undefined {
  const variables = [
    ...Object.entries(stored).map(([key, { value }]) => ({ key, value })),
    ...findEnvFiles(root).flatMap(({ variables }) => variables),
  ];
  const find = (name: string, form: RegExp) =>
    form.exec(variables.find(({ key }) => key.endsWith(name))?.value ?? "")?.[1];
  return find("SUPABASE_PROJECT_REF", /^([a-z0-9]{20})$/) ??
    find("SUPABASE_URL", /^https:\/\/([a-z0-9]{20})\.supabase\.co\/?$/);
}

function requireKeys(
  { keys, blockers }: Inspection,
  target: Exposure["target"],
  start: string,
): void {
  for (const { key, required, present } of keys) {
    if (required && !present && key.startsWith(start)) blockers.push(missing(target, key));
  }
}

function missing(target: Exposure["target"], key: string): Exposure {
  return {
    target,
    code: "missing-secret",
    key,
    fix: `The user runs "graphyloop secrets set ${key}"`,
  };
}

function isPresent(keys: KeyStatus[], name: string): boolean {
  return keys.some(({ key, present }) => key === name && present);
}

function capped(findings: Exposure[]): Exposure[] {
  if (findings.length <= MAX_FINDINGS) return findings;
  const fix = `${findings.length - MAX_FINDINGS} more are not shown: clear these and check again`;
  return [...findings.slice(0, MAX_FINDINGS), { target: "all", code: "more", fix }];
}
