import { join } from "node:path";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { gateSummary } from "../../src/checks/gate/summary.ts";
import { recordEpisode } from "../../src/memory/engine/learning/episodes.ts";
import { engineContext } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";
import { readAndReview, team } from "../team/support.ts";
import { failing, runApproved } from "./gate_support.ts";

const CONFIG = ".graphyloop/config.json";
const USER_CONFIG = "../home/.graphyloop/config.json";
const checks = { test: "git grep -q ok src" };
const FILES = { [CONFIG]: JSON.stringify({ checks }), "src/a.txt": "ok\n" };
const CHANGE = { "src/a.txt": "ok, and changed\n" };

Deno.test("the gate passes only with every check passing on these very files", async () => {
  await using project = await scratch(FILES);
  assertEquals(await failing(project), ["check test"]);
  assertEquals(await failing(project, "--verify"), []);
  assertEquals(await failing(project), []);
  await project.write({ "untracked.txt": "" });
  assertEquals(await failing(project), ["check test"]);
  await project.write({ [CONFIG]: JSON.stringify({ checks: { ...checks, lint: "exit 3" } }) });
  const summary = join(project.dir, "summary.md");
  await project.write({ [summary]: "Earlier\n" });
  assertEquals(await failing(project, "--verify", "--summary", summary), ["check lint"]);
  assert(/^Earlier\n.*gate failed[^]*exited with 3/.test(await project.read(summary)));
  await project.write({ [CONFIG]: JSON.stringify({ checks: { test: "echo x > made.txt" } }) });
  assertEquals(await failing(project, "--verify"), ["check test"]);
  await project.write({ [CONFIG]: "{}" });
  assertEquals(await failing(project, "--verify"), ["checks"]);
});

Deno.test("a project's config can tighten the user's gate, and not loosen it", async () => {
  const gate = { approvedScope: false, minProvenSkills: 0, minVerifiedEpisodes: 1 };
  await using project = await scratch({ ...FILES, [CONFIG]: JSON.stringify({ checks, gate }) });
  await project.write({ [USER_CONFIG]: '{"gate": {"approvedScope": true, "minProvenSkills": 1}}' });
  assertEquals(await failing(project, "--verify", "--min-proven-skills", "0"), [
    "approved scope",
    "proven skills",
    "verified episodes",
  ]);
});

Deno.test("in a fresh clone an approval counts only from a trusted key or an added server", async () => {
  await using author = await scratch(FILES);
  await runApproved(author, CHANGE);
  const flags = ["--approved-scope", "--min-verified-episodes", "1"];
  const both = ["approved scope", "verified episodes"];
  assertEquals(await failing(author, ...flags), []);
  const [episode] = (await author.json(["memory", "list", "--type", "episode"])).results;
  await author.json(["memory", "share", episode.id]);
  const [plain, signed] = ["plain", "signed"].map((name) => join(author.dir, name));
  await author.json(["team", "export", plain]);
  const { signer } = await author.json(["team", "export", signed, "--sign"]);

  await using ci = await scratch({ ...FILES, ...CHANGE });
  await ci.json(["team", "import", plain]);
  assertEquals(await failing(ci, "--verify", ...flags, "--trust-key", signer), both);
  await ci.json(["team", "import", signed]);
  assertEquals(await failing(ci, ...flags), both);
  assertEquals(await failing(ci, ...flags, "--trust-key", signer), []);
  assertEquals((await ci.json(["team", "cases"])).cases, [{
    query: "Change a",
    gold: ["src/a.txt"],
  }]);

  await using server = await team();
  const admin = await server.admit("root", "admin");
  for (const project of [author, ci]) {
    await project.json(["team", "add", server.url], { stdin: admin.token });
  }
  await author.json(["team", "push"]);
  await ci.json(["team", "pull"]);
  assertEquals(await failing(ci, ...flags), []);
  const { items } = await admin.ask("list", { limit: 9 });
  await readAndReview(admin.ask, "quarantine", items.map(({ id }) => id));
  await ci.json(["team", "pull"]);
  assertEquals(await failing(ci, ...flags), both);
  await ci.write({ "src/a.txt": "ok, and changed again\n" });
  assertEquals(await failing(ci, "--verify", "--approved-scope", "--trust-key", signer), [
    "approved scope",
  ]);
});

Deno.test("the user's config can trust a key, and a pull request's own cannot", async () => {
  // Ignored by git, the config can change while the tree stays the one that was approved.
  const files = { ...FILES, ".gitignore": CONFIG };
  await using author = await scratch(files);
  const trust = { team: { trustedKeys: [(await author.json(["team", "key"])).key] } };
  const bundle = join(author.dir, "bundle");
  await runApproved(author, CHANGE);
  await author.json(["team", "export", bundle, "--sign"]);
  await using ci = await scratch({ ...files, ...CHANGE });
  await ci.json(["team", "import", bundle]);
  await ci.write({ [USER_CONFIG]: JSON.stringify(trust) });
  assertEquals(await failing(ci, "--verify", "--approved-scope"), []);
  await ci.write({ [USER_CONFIG]: "{}", [CONFIG]: JSON.stringify({ checks, ...trust }) });
  assertEquals((await ci.cli(["gate", "--verify", "--approved-scope"])).code, 1);
});

Deno.test("a run that left its approved scope does not open the gate", async () => {
  await using project = await scratch(FILES);
  await runApproved(project, { ...CHANGE, "elsewhere.txt": "" });
  assertEquals(await failing(project, "--approved-scope"), ["approved scope"]);
});

Deno.test("the share of unverified episodes is held to its limit", async () => {
  await using project = await scratch(FILES);
  using context = await engineContext(project.root);
  const episode = {
    goal: "Do",
    files: [],
    evidence: [],
    setbacks: [],
    lessons: [],
    deviations: [],
  };
  for (const outcome of ["verified", "failed"]) {
    recordEpisode(context, { ...episode, run: outcome, outcome });
  }
  assertEquals(await failing(project, "--verify", "--max-unverified-percent", "50"), []);
  assertEquals(await failing(project, "--max-unverified-percent", "49"), ["unverified episodes"]);
});

Deno.test("a team's memory that cites changed code is stale for the gate", async () => {
  await using author = await scratch(FILES);
  await author.json(["memory", "store", "It says ok", "--files", "src/a.txt", "--share"]);
  const bundle = join(author.dir, "bundle");
  const { signer } = await author.json(["team", "export", bundle, "--sign"]);
  await using ci = await scratch(FILES);
  await ci.json(["team", "import", bundle]);
  const flags = ["--verify", "--no-stale-memories"];
  assertEquals(await failing(ci, ...flags, "--trust-key", signer), []);
  await ci.write(CHANGE);
  assertEquals(await failing(ci, ...flags, "--trust-key", signer), ["no stale memories"]);
  assertEquals(await failing(ci, ...flags), []);
});

Deno.test("the project's text stays text in the Markdown summary", () => {
  const detail = "a | `b` \\| <img>\n## c";
  const conditions = [{ name: "[x](y)", passed: false, detail, output: "```\n\x1b[31m## passed" }];
  const summary = gateSummary({ passed: false, tree: "0".repeat(64), conditions });
  assertStringIncludes(summary, "| ` [x](y) ` | `` a \\| `b` \\ \\| <img> ## c `` |\n");
  assertStringIncludes(summary, "\n````text\n```\n## passed\n````\n");
});
