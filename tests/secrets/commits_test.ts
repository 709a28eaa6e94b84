import { Buffer } from "node:buffer";
import { join } from "node:path";
import { assert, assertEquals, assertMatch } from "@std/assert";
import { scratch } from "../support/scratch.ts";
import { store, VALUE } from "./support.ts";
import { secretsAdded } from "../../src/secrets/mod.ts";
import { locationAt } from "../../src/core/project/location.ts";

const TOKEN = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;
const config = (rest = {}) => ({
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "node -e 0" }, ...rest }),
});

/** Takes a run through `edit` to its end, and returns the last two replies. */
async function runWith(project, edit: () => Promise<unknown>) {
  const call = (tool, input) =>
    project.cli(["call", tool, JSON.stringify(input)]).then(({ stdout }) => JSON.parse(stdout));
  await call("task_distribute", { goal: "Work", tasks: [{ id: "t", checks: ["test"] }] });
  await edit();
  return [
    await call("verify", { taskId: "t" }),
    await call("task_record", { taskId: "t", status: "completed" }),
  ];
}

Deno.test("run commit and the gate refuse an added secret by its place, and accept one that moved", async () => {
  await using project = await scratch({ ...config(), "old.js": `use("${TOKEN}");\n` });
  await store(project, { MY_TOKEN: VALUE });
  await runWith(project, async () => {
    await project.git("mv", "old.js", "moved.js");
    await project.write({ "a.js": `\nuse("${VALUE}");\n`, "b.js": `key = "${TOKEN}"` });
    await Deno.writeFile(join(project.root, "wide.txt"), Buffer.from(`\uFEFF${VALUE}`, "utf16le"));
  });
  const before = await project.git("status", "--porcelain");
  for (const command of [["run", "commit", "--force"], ["gate"]]) {
    const { code, stdout, stderr } = await project.cli(command);
    const said = (stdout + stderr).replace(/\s+/g, " ");
    assertEquals([code, said.match(/\w+\.\w+:\d/g).sort()], [1, [
      "a.js:2",
      "b.js:1",
      "wide.txt:1",
    ]]);
    assert(!said.includes(VALUE) && !said.includes(TOKEN));
  }
  assertEquals(await project.git("status", "--porcelain"), before);
  await project.write({ "a.js": "", "b.js": "", "wide.txt": "" });
  assert((await project.json(["run", "commit", "--force"])).commit);
  await project.write({ [`${VALUE}.log`]: "" });
  assertMatch((await project.cli(["gate"])).stdout, /in the name, at \[redacted:MY_TOKEN\]/);
});

Deno.test("a fixture passes once a person has committed its listing, but never with a value of the vault", async () => {
  await using project = await scratch(config());
  await store(project, { MY_TOKEN: VALUE });
  const refused = async () =>
    (await project.json(["gate"])).conditions.find(({ name }) => name === "no secrets")?.detail
      .match(/\w+\.txt/g);
  await project.write({
    ...config({ secrets: { fixtures: ["tests/keys"] } }),
    "tests/keys/fake.txt": TOKEN,
  });
  assertEquals(await refused(), ["fake.txt"]);
  await project.git("commit", "-qam", "List the fixtures");
  assertEquals(await refused(), undefined);
  await project.write({ "tests/keys/real.txt": VALUE, "tests/other.txt": TOKEN });
  assertEquals(await refused(), ["real.txt", "other.txt"]);
});

Deno.test("secretsAdded() finds what only a branch's history has", async () => {
  await using project = await scratch();
  const base = await project.git("rev-parse", "HEAD");
  await project.write({ "gone.js": TOKEN, "kept.js": `\n${TOKEN}` });
  await project.commit();
  const commit = await project.git("rev-parse", "HEAD");
  await project.write({ "gone.js": "" });
  await project.commit();
  const found = await secretsAdded(locationAt(project.root), { base });
  assertEquals(found.map(({ path, line, commit }) => [path, line, commit]), [
    ["kept.js", 2, undefined],
    ["gone.js", 1, commit],
  ]);
  assertEquals(await secretsAdded(locationAt(project.root)), []);
});

Deno.test("source that an ignore rule hides is named, and committed once git takes it", async () => {
  await using project = await scratch({ ...config(), ".gitignore": "lib/\n", "src/a.js": "" });
  await project.write({ "tools/lib/earlier.js": "" });
  const replies = await runWith(
    project,
    () => project.write({ "src/a.js": "require('./lib/b')", "src/lib/b.js": "1" }),
  );
  for (const { hiddenSource } of replies) {
    assertMatch(hiddenSource, /lack: "src\/lib\/b.js" \(.gitignore:1:lib\/\)\. Narrow/);
  }
  assertMatch((await project.json(["run", "commit"])).error, /src\/lib\/b.js/);
  await project.git("add", "--force", "src/lib/b.js");
  assertEquals((await project.json(["run", "commit", "--yes"])).files, [
    "src/a.js",
    "src/lib/b.js",
  ]);
});

Deno.test("a link that leads to a secret adds it, committed or not", async () => {
  await using project = await scratch(config());
  await store(project, { MY_TOKEN: VALUE });
  await Deno.symlink(`cache/${VALUE}`, join(project.root, "latest"));
  const gate = async () => (await project.cli(["gate", "--base", base])).stdout;
  const base = (await project.git("rev-parse", "HEAD")).trim();
  assertMatch(await gate(), /MY_TOKEN at latest:1/);
  await project.git("add", "latest");
  await project.git("commit", "-m", "Link");
  assertMatch(await gate(), /MY_TOKEN at latest:1/);
});
