import { assert, assertEquals } from "@std/assert";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { jwt, manifest, VALUE } from "../secrets/support.ts";

const brief = (findings) =>
  findings.map(({ code, key, file }) => [code, key, file].filter(Boolean).join(" "));

Deno.test("preflight reads fresh state, gates each destructive step and changes nothing", async () => {
  await using project = await scratch({
    "package.json": '{"dependencies":{"next":"*","@supabase/ssr":"*"}}',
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
    "missing-secret VERCEL_TOKEN",
  ]);
  assert(brief(warnings).includes("credential-in-tracked-file notes.md:1"));
});
