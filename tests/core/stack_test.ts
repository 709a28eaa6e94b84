import { join } from "node:path";
import { assertEquals } from "@std/assert";
import { detectStack } from "../../src/core/project/stack.ts";
import { manifest } from "../secrets/support.ts";
import { scratch } from "../support/scratch.ts";

async function stackOf(files: Record<string, string>) {
  await using project = await scratch(files, { git: false });
  return detectStack(project.root);
}

Deno.test("detectStack() reads a single app, with a byte-order mark in its manifest", async () => {
  const { packages, ...stack } = await stackOf({
    "package.json": `\uFEFF${manifest("vite", "@sveltejs/kit", "drizzle-orm", "typescript")}`,
    "yarn.lock": "",
    "drizzle/0000.sql": "",
    "netlify.toml": "",
  });
  assertEquals(stack, {
    languages: ["typescript"],
    packageManager: "yarn",
    framework: "sveltekit",
    orm: "drizzle",
    migrations: "drizzle",
    deployTarget: "netlify",
  });
  assertEquals(packages.map(({ folder, scripts }) => [folder, scripts]), [[".", ["build"]]]);
});

Deno.test("detectStack() follows a workspace's patterns and exclusions", async () => {
  const stack = await stackOf({
    "package.json": "{}",
    "pnpm-workspace.yaml":
      "packages:\r\n  - 'sites/*' # apps\r\n  - libs/**\r\n  - '!sites/old'\r\nother:\r\n  - tools\r\n",
    "sites/shop/package.json": manifest("next"),
    "sites/old/package.json": manifest("nuxt"),
    "libs/data/db/package.json": manifest("prisma"),
    "libs/data/db/prisma/migrations/1/migration.sql": "",
    "tools/package.json": "{}",
    "backend/requirements.txt": "Django==5.0\n# flask\n",
  });
  assertEquals(stack.packages.map(({ folder, framework, orm }) => [folder, framework ?? orm]), [
    [".", undefined],
    ["backend", "django"],
    ["libs/data/db", "prisma"],
    ["sites/shop", "next"],
  ]);
  assertEquals([stack.packageManager, stack.migrations], [
    "pnpm",
    "libs/data/db/prisma/migrations",
  ]);
});

Deno.test("detectStack() survives a broken manifest and does not follow a link out", async () => {
  await using project = await scratch({
    "package.json": "{ nope",
    "../away/package.json": manifest("next"),
  }, { git: false });
  await Deno.symlink(join(project.dir, "away"), join(project.root, "web"), { type: "dir" });
  const { packages, framework } = detectStack(project.root);
  assertEquals([packages.map(({ folder }) => folder), framework], [["."], undefined]);
});
