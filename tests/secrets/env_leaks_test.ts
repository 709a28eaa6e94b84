import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { parse } from "dotenv";
import * as fc from "fast-check";
import { locationAt } from "../../src/core/project/location.ts";
import { possibleValues } from "../../src/secrets/env/readings.ts";
import { findSecrets, redactorFor } from "../../src/secrets/mod.ts";
import { connect } from "../support/mcp.ts";
import { needs } from "../support/needs.ts";
import { exec, scratch } from "../support/scratch.ts";
import { assignments, ENCODINGS } from "./env_dialects.ts";
import { filesHolding, manifest, VALUE } from "./support.ts";

const PRINTING = {
  ".gitignore": "*env*\n",
  ".graphyloop/config.json": JSON.stringify({ checks: { show: "node ../show.cjs" } }),
};
const show = (text: string, first = "") => ({
  "../show.cjs": `${first}; console.log(${JSON.stringify(text)}); process.exitCode = 1`,
});

function save(project, path: string, bytes: Uint8Array) {
  Deno.mkdirSync(dirname(join(project.root, path)), { recursive: true });
  Deno.writeFileSync(join(project.root, path), bytes);
}

Deno.test("no value of an env file, in any dialect or encoding, is in a reply or a stored byte", async () => {
  await using project = await scratch(PRINTING);
  await using mcp = await connect(project);
  const files = fc.record({
    lines: fc.array(fc.tuple(fc.constantFrom("", "", "# ", "#"), assignments), {
      minLength: 8,
      maxLength: 8,
    }),
    folder: fc.constantFrom(".", "api", ".devcontainer", "a/b/.c/d/e"),
    name: fc.constantFrom(".env", ".env.production", ".env_local", ".flaskenv", "prod.env"),
  });
  const encodings = Object.entries(ENCODINGS);
  const samples = await fc.sample(files, { seed: 14, numRuns: 21, unbiased: true });
  for (const [at, { lines, folder, name }] of samples.entries()) {
    const [encoding, encode] = encodings[at % encodings.length];
    const text = lines.map(([mark, { line }]) => `${line.replace(/^/gm, mark)}\n`).join("");
    save(project, `${folder}/${name}`, encode(text));
    const printed = lines.map(([, { value }]) => `login failed for ${value}`).join("\n");
    await project.write(show(printed));
    const { id } = await mcp.call("memory_store", { content: `round${at} ${printed}` });
    const replies = [
      await mcp.text("verify"),
      await mcp.text("memory_search", { query: `round${at}` }),
    ];
    assertStringIncludes(replies[1], id);
    for (const reply of replies) assertStringIncludes(reply, "login failed for [redacted:");
    for (const half of lines.flatMap(([, { halves }]) => halves)) {
      assert(!replies.join().includes(half), `${half} of this ${encoding} file leaked:\n${text}`);
      assertEquals(filesHolding(join(project.root, ".git", "graphyloop"), half), []);
    }
  }
});

Deno.test("possibleValues() includes what each dialect means", async () => {
  await fc.assert(
    fc.property(assignments, ({ line, name, whole, reader }) => {
      if (reader === "dotenv") assertEquals(parse(line)[name], whole);
      assert(possibleValues(line).some(({ key, value }) => key === name && value === whole));
    }),
    { seed: 14, numRuns: 2000 },
  );
});

needs("sh")("a shell takes from the shell dialects what they mean", async () => {
  const cases = await fc.sample(assignments.filter(({ reader }) => reader === "shell"), {
    seed: 14,
    numRuns: 300,
  });
  const script = cases.map(({ line, name }) => `${line}\nprintf '%s\\n' "$${name}"\n`).join("");
  const { stdout } = await exec("/bin/sh", [], { stdin: script });
  assertEquals(stdout.split("\n").slice(0, -1), cases.map(({ whole }) => whole));
});

/** What becomes of a text in a project with these files. */
async function redacted(files: Record<string, string | Uint8Array>, text: string) {
  await using project = await scratch({}, { git: false, name: "ferries" });
  for (const [path, content] of Object.entries(files)) save(project, path, Buffer.from(content));
  return redactorFor(locationAt(project.root))(text).replace(/\[redacted:\w+\]/g, "§");
}

Deno.test("words, numbers and parts of settings are hidden where they are secrets", async () => {
  const cases = [
    ["DB_PASSWORD=Correcthorse", "Correcthorse"],
    ["DB_PASSWORD=sunshine", "sunshine"],
    ["DB_PASSWORD=correct horse staple", "correct horse staple"],
    ["DB_PASSWORD=change_4kq9Zx", "change_4kq9Zx"],
    ["DB_PASSWORD=k9#x2", "k9#x2"],
    ["ADMIN_PIN=48291736", "48291736"],
    ["$env:DB_PASSWORD = 'plum-Orchard-8'", "plum-Orchard-8"],
    ["URL=redis://:sunshine@cache:6379", "sunshine"],
    ["URL=mongodb://app:p%40ss/w0rd@a:1,b:2/x", "p@ss/w0rd"],
    ["PG=host=db user=app password=plum8Orchard sslmode=require", "plum8Orchard"],
    ["ODBC=Driver={SQL};Uid=sa;Pwd={plum;8Orchard}", "plum;8Orchard"],
    ["ORACLE=jdbc:oracle:thin:app/plum8Orchard@db:1521/x", "plum8Orchard"],
    ["JAVA_OPTS=-Xmx1g -Ddb.password=plum8Orchard -ea", "plum8Orchard"],
    ['MAIL={"user":"app","password":"plum8Orchard"}', "plum8Orchard"],
    ["BASIC_AUTH=admin:plum8Orchard", "plum8Orchard"],
    [`SENTRY_DSN=https://${VALUE}@o1.sentry.test/2`, VALUE],
    [`HOOK=https://chat.test/hooks/12/${VALUE}?wait=1`, VALUE],
    [`API_KEYS=${VALUE},other4key9here2abc1`, VALUE],
    [`VITE_MAPS_API_KEY=${VALUE}`, VALUE],
    [`A=1 # the old key was ${VALUE}`, VALUE],
    [`# KEY="first\n# ${VALUE}"`, VALUE],
  ];
  for (const [line, secret] of cases) {
    assertEquals(await redacted({ ".env": line }, `tried ${secret}.`), "tried §.", line);
  }
  for (
    const [path, text] of Object.entries({
      ".npmrc": `//registry.test/:_authToken=${VALUE}`,
      "config/secrets.yml": `production:\n  api_key: ${VALUE}`,
      ".envs/.production/.postgres": `POSTGRES_PASSWORD=${VALUE}`,
      "env/production": `API_TOKEN=${VALUE}`,
    })
  ) assertEquals(await redacted({ [path]: text }, VALUE), "§", path);
});

Deno.test("a value of a file that is not UTF-8 is hidden however it is printed", async () => {
  const bytes = Buffer.from("DB_PASSWORD=\xef\xe0\xf0\xee\xeb\xfc77x", "latin1");
  for (const encoding of ["utf-8", "windows-1251", "windows-1252", "gbk"]) {
    const printed = new TextDecoder(encoding).decode(bytes);
    assertEquals(await redacted({ ".env": bytes }, printed), "DB_PASSWORD=§");
  }
  const wide = ENCODINGS["UTF-16LE"](`A_TOKEN=${VALUE}`);
  assertStringIncludes(await redacted({ ".env": wide }, new TextDecoder().decode(wide)), "=\0§");
});

Deno.test("ordinary values of env files stay in text", async () => {
  const settings = {
    ...{ PORT: "543210", NODE_ENV: "production", DB_PASSWORD: "postgres", MAX_TOKENS: "128000" },
    ...{ DB_HOST: "ep-cool-1a2b3c4d.us-east-2.db.test", DB_USER: "harbor", PG_PASSWORD: "harbor" },
    ...{ REDIS_PASSWORD: "ferries", PASSWORD_HASHER: "argon2id", TOKEN_STORE: "redis-cache" },
    ...{ PASSWORD_RESET_SUBJECT: "Reset your password", JWT_SECRET: "changeme", A_PW: "${B_PW}" },
    ...{ API_KEY: "your-api-key-here", DATABASE_URL: "postgres://shop:shop@localhost:5432/shop" },
    ...{ API_URL: "https://api.test/v2/orders?page=1", LISTEN: "0.0.0.0:8080", IMAGE: "node:22" },
  };
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${value}\n`);
  const env = `# Password: ask the team\nSMTP_PW=dragon\n${lines.join("")}`;
  const text = `${Object.values(settings).join(" ")} ask the team, dragonfly src/dragon/dragon.ts`;
  assertEquals(await redacted({ ".env": env }, text), text);
});

Deno.test("each worktree hides the values of every other", async () => {
  await using project = await scratch(PRINTING);
  const linked = join(project.dir, "linked");
  await project.git("worktree", "add", "-q", linked);
  await project.write({
    "api/.env": `A_TOKEN=${VALUE}`,
    "../linked/.env": "B_TOKEN=plum-Orchard-8",
  });
  await project.write(show(`${VALUE} plum-Orchard-8`));
  for (const cwd of [project.root, linked]) {
    const { stdout } = await project.cli(["verify"], { cwd });
    assertStringIncludes(stdout, "[redacted:A_TOKEN] [redacted:B_TOKEN]");
  }
});

Deno.test("a value that reaches an env file after it was stored leaves the state", async () => {
  await using project = await scratch();
  await project.json(["memory", "store", `the login is ${VALUE}`]);
  await project.write({ "api/.env": `DB_PASSWORD=${VALUE}` });
  await project.json(["memory", "list"]);
  assertEquals(filesHolding(project.root, VALUE), ["api/.env"]);
  Deno.removeSync(join(project.root, "api/.env"));
  const { stdout } = await project.cli(["memory", "search", "login"]);
  assertStringIncludes(stdout, "the login is [redacted:DB_PASSWORD]");
});

Deno.test("in a repository of many folders, a far env file is found as soon as it is written", async () => {
  const many = Array.from({ length: 300 }, (_, at) => [`src/${at % 20}/${at}/a.txt`, ""]);
  await using project = await scratch({ ...PRINTING, ...Object.fromEntries(many) });
  await using mcp = await connect(project);
  await mcp.call("memory_store", { content: "the folders have been searched" });
  const writing = `require("fs").writeFileSync("src/9/289/.env", "A_TOKEN=${VALUE}")`;
  await project.write(show(VALUE, writing));
  assertStringIncludes(await mcp.text("verify"), "[redacted:A_TOKEN]");

  // Another process goes on from what the server kept, and one that finds it damaged starts over.
  for (const [at, kept] of [undefined, "{", '{"near":7,"last":{}}'].entries()) {
    for (const name of kept ? ["secret-files.json", "secret-folders.json"] : []) {
      await project.write({ [`.git/graphyloop/${name}`]: kept });
    }
    await project.write({ [`src/${at}/${280 + at}/.env`]: `B_TOKEN=plum-Orchard-${at}` });
    await project.json(["memory", "store", `try${at} plum-Orchard-${at}`]);
    assertStringIncludes(await mcp.text("memory_search", { query: `try${at}` }), ":B_TOKEN]");
  }
});

Deno.test("findSecrets() names the line of each known value and sure shape, and nothing doubtful", async () => {
  const random = "a1B2c3D4e5".repeat(4);
  await using project = await scratch({
    "api/.env": `API_TOKEN=${VALUE}\nDB_PASSWORD=sunshine\nVITE_MAPS_API_KEY=maps${random}`,
    ".env.test": "JWT_SECRET=made-up-4-tests",
  });
  const lines = [
    `const token = "${VALUE}", again = "${VALUE}";`,
    `// sunshine, made-up-4-tests, maps${random}, AKIA${"IOSFODNN7EXAMPLE"}, ghp_${"x".repeat(36)}`,
    'connect({ password: "sunshine" }); const other = { password: "hunter2hunter" };',
    `ghp_${random}`,
    `-----BEGIN ${"PRIVATE KEY"}-----\n${random}${random}`,
  ];
  assertEquals(findSecrets(locationAt(project.root))("a.ts", lines.join("\r\n")), [
    { line: 1, what: "the value of API_TOKEN", key: "API_TOKEN" },
    { line: 3, what: "the value of DB_PASSWORD", key: "DB_PASSWORD" },
    { line: 4, what: "an access token" },
    { line: 5, what: "a private key" },
  ]);
});

Deno.test("preflight finds a tracked env file in UTF-16, and names one that is not text", async () => {
  await using project = await scratch({ "package.json": manifest(), ".gitignore": "old.env\n" });
  save(project, "a/b/.env", ENCODINGS["UTF-16LE"](`DB_PASSWORD=${VALUE}\r\n`));
  save(project, "old.env", ENCODINGS["Latin-1"]("NAME=café"));
  await project.commit();
  const { blockers, warnings } = await project.json(["preflight"]);
  const fileOf = (list, code) => list.find((one) => one.code === code)?.file;
  assertEquals(fileOf(blockers, "secret-in-tracked-file"), "a/b/.env:1");
  assertEquals(fileOf(warnings, "env-not-utf8"), "old.env");
});

Deno.test("a value is hidden as test reports and traces escape it", async () => {
  const printed = [
    "pl&amp;um'/é-8Or",
    "pl&amp;um&apos;/é-8Or",
    "pl&um'/\\u00e9-8Or",
    "pl&um'\\/é-8Or",
    "pl&um\\'/é-8Or",
    "pl&um'\\''/é-8Or",
    Buffer.from("pl&um'/é-8Or").toString("hex"),
  ];
  const files = { ".env": `DB_PASSWORD="pl&um'/é-8Or"` };
  assertEquals(await redacted(files, printed.join(" ")), printed.map(() => "§").join(" "));
});

Deno.test("phrases, worded keys, logins and personal settings files are secret too", async () => {
  const secrets = {
    WALLET_MNEMONIC: "harbor lemon quiet river stone amber",
    SEED_PHRASE: "velvet orbit maple canyon tiger frost",
    ENCRYPTION_KEY: "purple-monkey-dish",
    JWT_KEY: "longlostsigner",
    BASIC_AUTH: "admin:sunflower",
    DB_PASSWORD: "enterprise99",
  };
  await using project = await scratch();
  await project.write({
    ".env": Object.entries({ ...secrets, MAIL_PASSWORD: "changethis", CACHE_KEY: "shop-pages" })
      .map(([key, value]) => `${key}=${value}\n`).join(""),
    ".env.defaults.local": "SMTP_PASSWORD=Kx81mmqz\n",
    "local.settings.json": '{"Values":{"QUEUE_PASSWORD":"Wv52nnrt"}}',
  });
  const values = [...Object.values(secrets), "Kx81mmqz", "Wv52nnrt", "changethis", "shop-pages"];
  await project.cli(["memory", "store", `It printed ${values.join(", ")}`]);
  const { stdout } = await project.cli(["memory", "export"]);
  assertEquals(values.filter((value) => stdout.includes(value)), ["changethis", "shop-pages"]);
});
