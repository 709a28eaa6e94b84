import { join, posix } from "node:path";
import { realPathWithin } from "../lib/files.ts";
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
}

/** The folder that holds `supabase/`, if one does. */
export function supabaseHome({ root, stack }: PlanFacts): string | undefined {
  return [".", ...stack.packages.map(({ folder }) => folder)]
    .find((folder) => realPathWithin(root, join(folder, "supabase")));
}

/** Supabase's steps. Its CLI goes to the local database unless told `--linked`. */
export function supabaseSteps(facts: PlanFacts, projectRef?: string): Step[] {
  const folder = supabaseHome(facts) ?? ".";
  const step = stepMaker(facts, folder);
  const isSetUp = ["toml", "json", "jsonc"]
    .some((ending) => realPathWithin(facts.root, join(folder, `supabase/config.${ending}`)));
  return [
    ...isSetUp ? [] : [step("db-init", "supabase init", "Create the supabase folder")],
    step(
      "db-link",
      `supabase link${projectRef ? ` --project-ref ${projectRef}` : ""}`,
      "Choose the hosted project",
    ),
    step("db-diff", "supabase migration list --linked", "Compare local and applied migrations"),
    step("db-dry-run", "supabase db push --linked --dry-run", "List what would be applied"),
    step(
      "db-push",
      "supabase db push --linked",
      "Apply the pending migrations",
      "Changes the hosted database: show the user the dry run and its SQL first",
    ),
    step(
      "db-types",
      "supabase gen types --lang typescript --linked",
      "Print types for the new schema, to save over the project's",
    ),
  ];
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

/** Vercel's steps. `mirrored` gives, for each variable that the app needs, its key in the vault. */
export function vercelSteps(
  facts: PlanFacts,
  isLinked: boolean,
  mirrored: Map<string, string>,
): Step[] {
  const step = stepMaker(facts, ".");
  const push: Step = {
    id: "deploy-env-push",
    run: [...mirrored].map(([name, key]) =>
      `graphyloop secrets exec --stdin ${key} -- ${
        runnerOf(facts)
      } vercel env add ${name} production,preview`
    ).join("\n"),
    why: "Give Vercel the variables that the app reads; skip the lines of those it has",
    gate: "Sets production variables: ask the user whether these are production's values",
  };
  return [
    ...isLinked ? [] : [
      step(
        "deploy-link",
        "vercel link",
        "Choose the Vercel project; the user answers its questions",
      ),
    ],
    ...mirrored.size > 0 ? [push] : [],
    step("deploy-pull", "vercel pull --yes --environment=preview", "Fetch the project's settings"),
    step("deploy-build", "vercel build", "Build as Vercel would"),
    step(
      "deploy-preview",
      "vercel deploy --prebuilt --target=preview",
      "Deploy that build as a preview",
    ),
    step(
      "deploy-prod",
      "vercel deploy --prod",
      "Build with production's variables and go live",
      "Replaces the live site: show the user the preview first",
    ),
  ];
}

function stepMaker(facts: PlanFacts, folder: string) {
  const start = `${facts.hasVault ? "graphyloop secrets exec -- " : ""}${runnerOf(facts)}`;
  const cwd = folder === "." ? undefined : folder;
  return (id: string, command: string, why: string, gate?: string): Step => (
    { id, run: `${start} ${command}`, cwd, why, gate }
  );
}

// `pnpm dlx` and `yarn dlx` would pass over the version that the project has installed.
function runnerOf({ stack }: PlanFacts): string {
  return stack.packageManager === "bun" ? "bunx" : "npx";
}
