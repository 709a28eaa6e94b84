import { join, posix } from "node:path";
import { readProjectText, realPathWithin, statIfPresent } from "../../lib/files.ts";
import { nameMatches } from "../../lib/globs.ts";
import { parseManifest, workspaceMembers } from "../../lib/manifests.ts";

// The first row that a package's dependencies match wins, so Vite follows all that build on it.
const FRAMEWORKS = [
  ["next", "next"],
  ["nuxt", "nuxt"],
  ["sveltekit", "@sveltejs/kit"],
  ["remix", "@remix-run/react"],
  ["remix", "@react-router/dev"],
  ["astro", "astro"],
  ["expo", "expo"],
  ["vite", "vite"],
  ["nest", "@nestjs/core"],
  ["express", "express"],
  ["fastify", "fastify"],
  ["hono", "hono"],
  ["django", "django"],
  ["fastapi", "fastapi"],
  ["flask", "flask"],
  ["rails", "rails"],
  ["laravel", "laravel/framework"],
] as const;

const ORMS = [
  ["prisma", "prisma"],
  ["prisma", "@prisma/client"],
  ["drizzle", "drizzle-orm"],
  ["drizzle", "drizzle-kit"],
  ["typeorm", "typeorm"],
  ["sequelize", "sequelize"],
  ["sqlalchemy", "sqlalchemy"],
] as const;

/** Files that make a folder a package, and its language. */
const MANIFESTS = [
  ["typescript", "tsconfig.json"],
  ["typescript", "deno.json"],
  ["typescript", "deno.jsonc"],
  ["javascript", "package.json"],
  ["python", "pyproject.toml"],
  ["python", "requirements.txt"],
  ["python", "setup.py"],
  ["go", "go.mod"],
  ["rust", "Cargo.toml"],
  ["java", "pom.xml"],
  ["java", "build.gradle"],
  ["kotlin", "build.gradle.kts"],
  ["ruby", "Gemfile"],
  ["php", "composer.json"],
  ["swift", "Package.swift"],
  ["cpp", "CMakeLists.txt"],
] as const;

const PACKAGE_MANAGERS = [
  ["pnpm", "pnpm-lock.yaml"],
  ["pnpm", "pnpm-workspace.yaml"],
  ["yarn", "yarn.lock"],
  ["bun", "bun.lock"],
  ["bun", "bun.lockb"],
  ["npm", "package-lock.json"],
  ["deno", "deno.lock"],
  ["deno", "deno.json"],
  ["npm", "package.json"],
  ["uv", "uv.lock"],
  ["poetry", "poetry.lock"],
  ["pip", "requirements.txt"],
  ["pip", "pyproject.toml"],
  ["cargo", "Cargo.toml"],
  ["go", "go.mod"],
  ["bundler", "Gemfile"],
  ["composer", "composer.json"],
] as const;

const DEPLOY_TARGETS = [
  ["vercel", "vercel.json"],
  ["vercel", ".vercel"],
  ["netlify", "netlify.toml"],
  ["cloudflare", "wrangler.toml"],
  ["cloudflare", "wrangler.jsonc"],
  ["fly", "fly.toml"],
  ["docker", "Dockerfile"],
] as const;

const MIGRATION_FOLDERS = [
  "supabase/migrations",
  "prisma/migrations",
  "drizzle",
  "migrations",
  "db/migrations",
  "db/migrate",
  "database/migrations",
  "alembic/versions",
];

const WORKSPACE_FILES = [
  "package.json",
  "pnpm-workspace.yaml",
  "deno.json",
  "Cargo.toml",
  "pyproject.toml",
  "go.work",
];

/** Where packages usually sit in a repository that declares no workspace. */
const USUAL_PACKAGES =
  "apps/* packages/* services/* crates/* frontend backend client server web api".split(" ");

/** One folder with a manifest of its own. */
export interface StackPackage {
  /** From the project's root, with `/`. The root itself is ".". */
  folder: string;
  name?: string;
  languages: (typeof MANIFESTS)[number][0][];
  framework?: (typeof FRAMEWORKS)[number][0];
  orm?: (typeof ORMS)[number][0];
  /** Whether it depends on a Supabase client. */
  supabase: boolean;
  /** The names of its package.json scripts. */
  scripts: string[];
}

/** What a project is built with. `framework` and `orm` are those of the first package with one. */
export type Stack = ReturnType<typeof detectStack>;

/** Reads the stack from manifests and lock files. */
export function detectStack(root: string) {
  const folders = new Set([".", ...workspaceFolders(root)]);
  const packages = [...folders].flatMap((folder) => readPackage(root, folder) ?? []);
  const homes = [...new Set([".", ...packages.map(({ folder }) => folder)])];
  const marked = <Name>(table: readonly (readonly [Name, string])[]) =>
    homes.values()
      .map((home) => table.find(([, file]) => realPathWithin(root, join(home, file)))?.[0])
      .find(Boolean);
  const declared =
    String(parseManifest(readProjectText(root, "package.json")).packageManager).split("@")[0];
  return {
    languages: [...new Set(packages.flatMap(({ languages }) => languages))],
    packageManager: PACKAGE_MANAGERS.find(([name]) => name === declared)?.[0] ??
      marked(PACKAGE_MANAGERS),
    framework: packages.find(({ framework }) => framework)?.framework,
    orm: packages.find(({ orm }) => orm)?.orm,
    /** The root first, if it is a package. */
    packages,
    /** The folder of migrations, from the project's root. */
    migrations: MIGRATION_FOLDERS.flatMap((folder) => homes.map((home) => posix.join(home, folder)))
      .find((path) => realFolder(root, path)),
    deployTarget: marked(DEPLOY_TARGETS),
  };
}

function readPackage(root: string, folder: string): StackPackage | undefined {
  const found = MANIFESTS.filter(([, file]) => realPathWithin(root, join(folder, file)));
  if (found.length === 0) return undefined;
  const manifest = parseManifest(readProjectText(root, join(folder, "package.json")));
  const dependencies = new Set([
    ...Object.keys({ ...manifest.dependencies ?? {}, ...manifest.devDependencies ?? {} }),
    // In these languages a dependency's name as a word of the manifest is evidence enough.
    ...found.filter(([language]) => ["python", "ruby", "php"].includes(language))
      .map(([, file]) => readProjectText(root, join(folder, file))?.replace(/#.*/g, "") ?? "")
      .flatMap((text) => text.toLowerCase().split(/[^\w/-]+/)),
  ]);
  const languages = new Set(found.map(([language]) => language));
  if (dependencies.has("typescript")) languages.add("typescript");
  if (languages.has("typescript")) languages.delete("javascript");
  return {
    folder,
    name: typeof manifest.name === "string" ? manifest.name : undefined,
    languages: [...languages],
    framework: FRAMEWORKS.find(([, dependency]) => dependencies.has(dependency))?.[0],
    orm: ORMS.find(([, dependency]) => dependencies.has(dependency))?.[0],
    supabase: dependencies.values().some((name) => name.includes("supabase")),
    scripts: Object.keys(manifest.scripts ?? {}),
  };
}

/** The folders that may hold packages: those that a workspace lists, and the usual ones. */
export function workspaceFolders(root: string, { listedOnly = false } = {}): string[] {
  const patterns = [
    ...listedOnly ? [] : USUAL_PACKAGES,
    ...WORKSPACE_FILES.flatMap((name) => workspaceMembers(name, readProjectText(root, name))),
  ];
  const matching = (pattern: string) => expand(root, ".", posix.normalize(pattern).split("/"));
  const excluded = new Set(
    patterns.filter((pattern) => pattern[0] === "!").flatMap((p) => matching(p.slice(1))),
  );
  return patterns.flatMap(matching).filter((folder) => !excluded.has(folder)).sort();
}

function expand(root: string, folder: string, [segment, ...rest]: string[]): string[] {
  if (!segment) return [folder];
  if (!segment.includes("*")) return expand(root, posix.join(folder, segment), rest);
  const real = realFolder(root, folder);
  const children = (real ? [...Deno.readDirSync(real)] : [])
    .filter(({ isDirectory, name }) => isDirectory && name[0] !== "." && name !== "node_modules")
    .filter(({ name }) => nameMatches(segment, name));
  // `**` is read as one or two levels: deeper manifests are fixtures and build output.
  const depths = segment === "**" ? [rest, ["*", ...rest]] : [rest];
  return children.flatMap(({ name }) =>
    depths.flatMap((below) => expand(root, posix.join(folder, name), below))
  );
}

function realFolder(root: string, path: string): string | undefined {
  const real = realPathWithin(root, path);
  return real && statIfPresent(real)?.isDirectory ? real : undefined;
}
