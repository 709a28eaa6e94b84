import { assert, assertEquals } from "@std/assert";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { jwt, manifest, store, VALUE } from "../secrets/support.ts";

const brief = (findings) =>
  findings.map(({ code, key, file }) => [code, key, file].filter(Boolean).join(" "));

Deno.test("preflight reads fresh state, gates each destructive step and changes nothing", async () => {
  await using project = await scratch({
    "package.json": '{"dependencies":{"next":"*","@supabase/ssr":"*"}}',
    "vercel.json": "{}",
  });
  await using mcp = await connect(project);
  const before = await mcp.call("preflight");
  assertEquals([before.ok, brief(before.blockers)], [false, [
    "missing-secret SUPABASE_URL",
    "missing-secret SUPABASE_ANON_KEY",
    "no-build-script",
    "missing-secret VERCEL_TOKEN",
  ]]);
  assertEquals((await project.cli(["preflight", "db"])).code, 1);
  assertEquals(await project.git("status", "--porcelain", "--ignored"), "");

  const values = {
    SUPABASE_URL: "https://abcdefghijklmnopqrst.supabase.co",
    SUPABASE_PROJECT_REF: "x; echo no",
    SUPABASE_ANON_KEY: jwt("anon"),
    VERCEL_TOKEN: VALUE,
  };
  for (const [key, value] of Object.entries(values)) await mcp.call("secrets_set", { key, value });
  await project.write({
    "package.json": manifest("next", "@supabase/ssr"),
    "supabase/config.toml": "",
    ".vercel/project.json": "{}",
  });
  await mcp.call("env_sync");
  const { ok, plan, runtimeKeysToMirrorInVercel } = await mcp.call("preflight");
  assert(ok);
  assertEquals(
    plan.map(({ id, gate }) => gate ? `${id}!` : id).join(" "),
    "db-link db-diff db-dry-run db-push! db-types deploy-env-push! deploy-pull deploy-build deploy-preview deploy-prod!",
  );
  assertEquals(
    plan[0].run,
    "graphyloop secrets exec -- npx supabase link --project-ref abcdefghijklmnopqrst",
  );
  assertEquals(runtimeKeysToMirrorInVercel, [
    "SUPABASE_URL",
    "NEXT_PUBLIC_SUPABASE_URL",
    "SUPABASE_ANON_KEY",
    "NEXT_PUBLIC_SUPABASE_ANON_KEY",
  ]);
});

Deno.test("preflight plans for the ORMs and the host that a project really uses", async () => {
  await using project = await scratch({
    "packages/a/package.json": manifest("prisma"),
    "packages/a/prisma/schema.prisma": "",
    "packages/b/package.json": manifest("drizzle-orm"),
    "packages/b/drizzle.config.ts": "",
    "netlify.toml": "",
  });
  const { blockers, warnings, plan } = await project.json(["preflight"]);
  assertEquals(brief(blockers), ["missing-secret DATABASE_URL"]);
  assertEquals(brief(warnings), ["no-migrations", "non-vercel-target"]);
  assertEquals(plan.filter(({ gate }) => gate).map(({ run, cwd }) => [cwd, run]), [
    ["packages/a", "npx prisma migrate deploy"],
    ["packages/b", "npx drizzle-kit migrate"],
  ]);
});

Deno.test("preflight flags a secret behind a public prefix, in a tracked file or not ignored", async () => {
  await using project = await scratch({
    "package.json": manifest("vite"),
    "src/client.ts": `\nconst key = "${VALUE}";`,
    "notes.md": `ghp_${"a1".repeat(18)}`,
    ".env": "PORT=3000\nVITE_MAP_TOKEN=pk.a1b2c3d4e5f6g7h8\nVITE_PASSWORD_HELP=/help/reset\n",
    ".env.test": "JWT_SECRET=made-up-1\n",
  });
  await project.write({
    ".env.local": `API_TOKEN=${VALUE}\nVITE_COPY=${VALUE}\nVITE_LINK=$API_TOKEN\nVITE_DB=${
      jwt("service_role")
    }\nVITE_ANON=${jwt("anon")}\n`,
  });
  const { blockers, warnings } = await project.json(["preflight", "deploy"]);
  assertEquals(brief(blockers), [
    "secret-behind-public-prefix VITE_COPY .env.local",
    "secret-behind-public-prefix VITE_LINK .env.local",
    "secret-behind-public-prefix VITE_DB .env.local",
    "env-not-gitignored .env.local",
    "secret-in-tracked-file API_TOKEN src/client.ts:2",
  ]);
  assert(brief(warnings).includes("credential-in-tracked-file notes.md:1"));
});

Deno.test("preflight asks for the keys of the code and the template, and for no unused provider", async () => {
  await using project = await scratch({
    "package.json": '{"dependencies":{"express":"*"}}',
    "src/app.js": `// process.env.IN_A_COMMENT
      pay(process.env.STRIPE_SECRET_KEY, process.env.NODE_ENV, process.env.VERCEL_URL);
      log(process.env.LOG_LEVEL ?? "info", process.env.SENTRY_DSN, process.env.MAIL_KEY || "");`,
    "src/app.test.js": "process.env.ONLY_IN_TESTS",
    ".gitignore": ".env\n.env.development\n",
    ".env.example":
      "LOG_LEVEL=\nMAIL_KEY=\r\nQUEUE_URL=<url>\nPAGE_SIZE=20\n\n# Optional\nSENTRY_DSN=\nCDN=\n\n# OLD_KEY=\n",
  });
  await project.write({ ".env.development": "QUEUE_URL=amqp://queue\n" });
  const before = await project.json(["preflight"], { env: { VERCEL_TOKEN: VALUE } });
  assertEquals(brief(before.blockers), [
    "missing-secret STRIPE_SECRET_KEY src/app.js:2",
    "missing-secret MAIL_KEY .env.example:2",
    "missing-secret QUEUE_URL .env.example:3",
  ]);
  assertEquals([before.ok, before.plan], [false, []]);
  assert(!/SUPABASE_|VERCEL_TOKEN/.test(JSON.stringify(before)));
  assert((await project.json(["preflight", "db"])).ok);

  await store(project, { STRIPE_SECRET_KEY: VALUE });
  await project.write({ ".env": "MAIL_KEY=mail-key-1\nQUEUE_URL=amqp://queue\n" });
  assert((await project.cli(["preflight"])).stdout.startsWith("Ready"));
});

Deno.test("preflight gives preview and production each its own database", async () => {
  await using project = await scratch({
    "package.json": manifest("next", "prisma"),
    ".vercel/project.json": "{}",
    "app.ts": "process.env.SITE_URL",
  });
  await using mcp = await connect(project);
  const set = (key, value, env?) => mcp.call("secrets_set", { key, value, env });
  const lines = ({ plan }, step) =>
    plan.find(({ id }) => id === step).run.replaceAll("graphyloop secrets exec ", "").split("\n");
  await set("VERCEL_TOKEN", VALUE);
  await set("SITE_URL", "http://localhost:3000");
  await set("DATABASE_URL", "postgres://live/app", "production");
  assertEquals((await mcp.call("preflight")).blockers.map(({ fix }) => fix), [
    'The user runs "graphyloop secrets set DATABASE_URL --env preview"',
  ]);
  assert((await mcp.call("preflight", { env: "production" })).ok);

  await set("DATABASE_URL", "postgres://live/app");
  assert(brief((await mcp.call("preflight")).warnings).includes("shared-database DATABASE_URL"));
  await set("DATABASE_URL", "postgres://trial/app", "preview");
  const result = await mcp.call("preflight");
  assertEquals([result.ok, brief(result.warnings)], [true, [
    "no-migrations",
    "local-value SITE_URL",
  ]]);
  assertEquals(lines(result, "deploy-env-push"), [
    "--env preview --stdin DATABASE_URL -- npx vercel env add DATABASE_URL preview",
    "--env production --stdin DATABASE_URL -- npx vercel env add DATABASE_URL production",
  ]);
  assertEquals(lines(result, "db-prisma"), ["--env production -- npx prisma migrate deploy"]);
  assertEquals(lines(result, "deploy-build"), ["--env preview -- npx vercel build"]);
  const preview = await mcp.call("preflight", { env: "preview" });
  assertEquals(lines(preview, "db-prisma"), ["--env preview -- npx prisma migrate deploy"]);
  assert(!preview.plan.some(({ id }) => id === "deploy-prod"));
});

Deno.test("preflight follows the Supabase CLI and the key names that a project has", async () => {
  await using project = await scratch({
    "package.json": manifest("next", "@supabase/ssr"),
    "db.ts":
      "client(process.env.NEXT_PUBLIC_SUPABASE_URL!, process.env.NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY!)",
  });
  const push = ({ plan }) => plan.find(({ id }) => id === "db-push").run;
  const newest = await project.json(["preflight", "db"]);
  assertEquals(newest.blockers.map(({ key }) => key), [
    "SUPABASE_URL",
    "NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY",
  ]);
  assertEquals(push(newest), "npx supabase db push --remote --skip-vault");
  await project.write({ "package.json": '{"devDependencies":{"supabase":"^2.40.1"}}' });
  assertEquals(push(await project.json(["preflight", "db"])), "npx supabase db push --linked");
});

Deno.test("preflight counts neither a copied stand-in nor another environment's value", async () => {
  const template = "PAY_KEY=your-key-here\nAPP_SECRET=dev-secret\nDATABASE_URL=\n";
  await using project = await scratch({
    ".gitignore": ".env\n",
    ".env.example": template,
    ".env": template,
  });
  await using mcp = await connect(project);
  const value = `postgres://app:${VALUE}@trial/app`;
  await mcp.call("secrets_set", { key: "DATABASE_URL", value, env: "development" });
  assert((await mcp.call("env_sync")).wrote);
  const missing = async (env?) =>
    (await mcp.call("preflight", { env })).blockers.map(({ key }) => key);
  assertEquals(await missing(), ["PAY_KEY", "DATABASE_URL"]);
  assertEquals(await missing("development"), ["PAY_KEY"]);
  assert(!(await project.cli(["secrets", "status"])).stdout.includes("missing"));
  assert((await project.cli(["secrets", "status", "vercel"])).stdout.includes("missing"));
});

Deno.test("preflight names a key that Vercel would not get, and a secret in a large file", async () => {
  await using project = await scratch({
    ".gitignore": ".env\n",
    ".env": "SITE_TITLE=Shop\n",
    "app.ts": "use(process.env.SITE_TITLE, process.env.PAY_KEY)",
    "vercel.json": "{}",
    "dump.sql": `${"-- a row\n".repeat(500_000)}${VALUE}\n`,
  });
  await store(project, { PAY_KEY: VALUE });
  const { blockers, warnings } = await project.json(["preflight", "deploy"]);
  assertEquals(brief(warnings), ["vercel-unlinked", "not-sent SITE_TITLE"]);
  assert(brief(blockers).includes("secret-in-tracked-file PAY_KEY dump.sql:500001"));
});
