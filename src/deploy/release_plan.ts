import { join, posix } from "node:path";
import { readProjectText, realPathWithin } from "../lib/files.ts";
import { parseManifest } from "../lib/manifests.ts";
import type { Environment } from "../secrets/mod.ts";
import type { Stack } from "../core/project/stack.ts";

/** One command of a plan. A step with a `gate` waits for the user's yes. */
export interface Step {
  id: string;
  run: string;
  /** The folder to run it in, where that is not the root. */
  cwd?: string;
  why: string;
  gate?: string;
}

/** What a plan is made from. */
export interface PlanFacts {
  root: string;
  stack: Stack;
  /** Whether the vault holds values, which the commands then need in their environment. */
  hasVault: boolean;
  /** Whether any key has a value for one environment alone, so that commands must name theirs. */
  variesByEnvironment: boolean;
  /** What is planned for. Database steps are for the last. */
  environments: Environment[];
}

/** A variable that the app needs, its key in the vault, and the environments that have one value. */
export interface Mirrored {
  name: string;
  key: string;
  environments: Environment[];
}

/** The folder that holds `supabase/`, if one does. */
export function supabaseHome({ root, stack }: PlanFacts): string | undefined {
  return [".", ...stack.packages.map(({ folder }) => folder)]
    .find((folder) => realPathWithin(root, join(folder, "supabase")));
}

/** Supabase's steps. Its CLI goes to the local database unless told otherwise. */
export function supabaseSteps(facts: PlanFacts, projectRef?: string): Step[] {
  const folder = supabaseHome(facts) ?? ".";
  const step = stepMaker(facts, folder);
  const isSetUp = ["toml", "json", "jsonc"]
    .some((ending) => realPathWithin(facts.root, join(folder, `supabase/config.${ending}`)));
  const isOld = [folder, "."].map((home) => supabaseMajor(facts.root, home)).find(Boolean)! < 3;
  const remote = isOld ? "--linked" : "--remote";
  // A push would also replace the hosted Vault's secrets with those of the local config.
  const push = `supabase db push ${remote}${isOld ? "" : " --skip-vault"}`;
  return [
    ...isSetUp ? [] : [step("db-init", "supabase init", "Create the supabase folder")],
    step(
      "db-link",
      `supabase link${projectRef ? ` --project-ref ${projectRef}` : ""}`,
      "Choose the hosted project",
    ),
    step("db-diff", `supabase migration list ${remote}`, "Compare local and applied migrations"),
    step("db-dry-run", `${push} --dry-run`, "List what would be applied"),
    step(
      "db-push",
      push,
      "Apply the pending migrations",
      `Changes the hosted database${
        isOld ? " and the Vault secrets in its config" : ""
      }: show the user the dry run and its SQL first`,
    ),
    step(
      "db-types",
      `supabase gen types --lang typescript ${remote}`,
      "Print types for the new schema, to save over the project's",
    ),
  ];
}

/** The major version of the CLI that a package pins. Without one, `npx` runs the newest. */
function supabaseMajor(root: string, folder: string): number | undefined {
  const { dependencies, devDependencies } = parseManifest(
    readProjectText(root, join(folder, "package.json")),
  );
  const range = Object({ ...dependencies ?? {}, ...devDependencies ?? {} }).supabase;
  return Number(/^[~^=]?(\d+)/.exec(range)?.[1]) || undefined;
}

/** The steps of each package that uses Prisma or Drizzle. */
export function ormSteps(facts: PlanFacts): Step[] {
  const gate =
    "Changes the database at DATABASE_URL: show the user which that is, and the SQL, first";
  return ormPackages(facts).flatMap(({ folder, orm }) => {
    const step = stepMaker(facts, folder);
    return orm === "prisma"
      ? [
        step(
          "db-prisma-status",
          "prisma migrate status",
          "List pending migrations; exits with 1 if there are any",
        ),
        step("db-prisma", "prisma migrate deploy", "Apply the pending migrations", gate),
      ]
      : [
        step("db-drizzle-generate", "drizzle-kit generate", "Write SQL for the schema's changes"),
        step("db-drizzle-check", "drizzle-kit check", "Check that the migrations are consistent"),
        step("db-drizzle", "drizzle-kit migrate", "Apply the pending migrations", gate),
      ];
  });
}

/** The packages whose ORM has a plan. Where some hold a schema, those that only query are left out. */
export function ormPackages({ root, stack }: PlanFacts): Stack["packages"] {
  const users = stack.packages.filter(({ orm }) => orm === "prisma" || orm === "drizzle");
  const marks = ["prisma", "prisma.config.ts", "drizzle.config.ts", "drizzle.config.js"];
  const owners = users.filter(({ folder }) =>
    marks.some((mark) => realPathWithin(root, posix.join(folder, mark)))
  );
  return owners.length > 0 ? owners : users.slice(0, 1);
}

/** Vercel's steps. */
export function vercelSteps(
  facts: PlanFacts,
  isLinked: boolean,
  mirrored: Mirrored[],
): Step[] {
  const step = stepMaker(facts, ".");
  const previewStep = stepMaker(facts, ".", "preview");
  const push: Step = {
    id: "deploy-env-push",
    run: mirrored.map(({ name, key, environments }) =>
      `${execOf(facts, environments.at(-1)!)} --stdin ${key} -- ${
        runnerOf(facts)
      } vercel env add ${name} ${environments.toReversed()}`
    ).join("\n"),
    why: "Give Vercel the variables that the app reads; skip the lines of those it has",
    gate: `Sets variables for ${
      facts.environments.join(" and ")
    }: ask the user whether these are their values`,
  };
  return [
    ...isLinked ? [] : [
      step(
        "deploy-link",
        "vercel link",
        "Choose the Vercel project; the user answers its questions",
      ),
    ],
    ...mirrored.length > 0 ? [push] : [],
    ...facts.environments.includes("preview")
      ? [
        previewStep(
          "deploy-pull",
          "vercel pull --yes --environment=preview",
          "Fetch the project's settings",
        ),
        previewStep("deploy-build", "vercel build", "Build as Vercel would"),
        previewStep(
          "deploy-preview",
          "vercel deploy --prebuilt --target=preview",
          "Deploy that build as a preview",
        ),
      ]
      : [],
    ...facts.environments.includes("production")
      ? [step(
        "deploy-prod",
        "vercel deploy --prod",
        "Build with production's variables and go live",
        "Replaces the live site: show the user the preview first",
      )]
      : [],
  ];
}

function execOf({ variesByEnvironment }: PlanFacts, environment: Environment): string {
  return `graphyloop secrets exec${variesByEnvironment ? ` --env ${environment}` : ""}`;
}

function stepMaker(facts: PlanFacts, folder: string, environment = facts.environments.at(-1)!) {
  const start = `${facts.hasVault ? `${execOf(facts, environment)} -- ` : ""}${runnerOf(facts)}`;
  const cwd = folder === "." ? undefined : folder;
  return (id: string, command: string, why: string, gate?: string): Step => (
    { id, run: `${start} ${command}`, cwd, why, gate }
  );
}

// `pnpm dlx` and `yarn dlx` would pass over the version that the project has installed.
function runnerOf({ stack }: PlanFacts): string {
  return stack.packageManager === "bun" ? "bunx" : "npx";
}
