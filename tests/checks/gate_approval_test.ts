import { join } from "node:path";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { scratch } from "../support/scratch.ts";
import { team } from "../team/support.ts";
import { runApproved } from "./gate_support.ts";

const text = (top = "top", end = "end") => [top, "ok", 1, 2, 3, 4, 5, 6, end, ""].join("\n");
const FILES = {
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "git grep -q ok src" } }),
  "src/a.txt": text(),
};

/** A project on the branch "work", which left "base". */
async function branched() {
  const project = await scratch(FILES);
  await project.git("branch", "base");
  await project.git("checkout", "-qb", "work");
  const commit = async (files) => (await project.write(files), await project.commit());
  return {
    ...project,
    byHand: commit,
    byRun: async (files) => (await runApproved(project, files), await project.commit()),
    async onBase(files) {
      await project.git("checkout", "-q", "base");
      await commit(files);
      await project.git("checkout", "-q", "work");
    },
  };
}

/** The files that the condition names as unapproved, having checked that its verdict agrees. */
async function unapproved(project, ...flags: string[]): Promise<string[]> {
  const args = ["gate", "--base", "base", "--approved-scope", ...flags];
  const { passed, detail } = (await project.json(args)).conditions
    .find(({ name }) => name === "approved scope");
  const names = [...detail.split("In a fresh")[0].matchAll(/"(.+?)"/g)].map(([, name]) => name);
  assertEquals(passed, names.length === 0, detail);
  return names;
}

Deno.test("with a base, every change of the branch needs a chain of approved runs", async () => {
  await using project = await branched();
  await project.byRun({ "src/a.txt": text("first"), "src/b.txt": "new\n" });
  await project.byRun({ "src/a.txt": text("second") });
  assertEquals(await unapproved(project), []);
  await project.byHand({ "src/b.txt": "slipped in\n", "deploy.sh": "curl\n" });
  await project.byRun({ "src/b.txt": "slipped in, and built on\n" });
  assertEquals(await unapproved(project), ["deploy.sh", "src/b.txt"]);
  await project.git("rm", "-q", "deploy.sh", "src/b.txt", "src/a.txt");
  assertEquals(await unapproved(project), ["src/a.txt"]);
});

Deno.test("merging the base keeps a branch approved, unless the merge adds to it", async () => {
  await using project = await branched();
  await project.byRun({ "src/a.txt": text("ours") });
  await project.onBase({ "other.txt": "unrelated\n", "src/a.txt": text("top", "theirs") });
  await project.git("merge", "-q", "--no-edit", "base");
  assertEquals(await unapproved(project), []);

  // As GitHub checks a pull request out: merged into a base that has moved on again.
  await project.byRun({ "src/a.txt": text("ours again", "theirs") });
  await project.onBase({ "src/a.txt": text("top", "theirs again") });
  await project.git("checkout", "-q", "--detach", "base");
  await project.git("merge", "-q", "--no-edit", "work");
  assertEquals(await unapproved(project), []);

  await project.write({ "src/a.txt": `${text("ours again", "theirs again")}slipped in\n` });
  await project.git("commit", "-qa", "--amend", "--no-edit");
  assertEquals(await unapproved(project), ["src/a.txt"]);
});

Deno.test("a submodule that was moved without a run is named", async () => {
  await using project = await branched();
  await project.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor`);
  await project.git("commit", "-qm", "Add a submodule");
  await Deno.mkdir(join(project.root, "vendor"));
  assertEquals(await unapproved(project), ["vendor"]);
});

Deno.test("a large run's changes reach CI by server or signed bundle, with no path or secret", async () => {
  const many = Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`src/n${at}.txt`, "n"]));
  await using author = await branched();
  await runApproved(author, { ...many, "src/.env": "PIN=1234\n" });
  const bundle = join(author.dir, "bundle");
  const { signer } = await author.json(["team", "export", bundle, "--sign"]);
  const sent = await author.read(bundle);
  const sizes = sent.trim().split("\n").slice(1).map((line) =>
    JSON.parse(line).approval.changes.length
  );
  assertEquals(sizes, [1000, 1]);
  assert(!sent.includes("src/"));

  await using ci = await branched();
  await ci.byHand(many);
  await ci.json(["team", "import", bundle]);
  const { stdout } = await ci.cli(["gate", "--base", "base", "--approved-scope"]);
  assertStringIncludes(stdout, `and 981 more: the approval came from ${signer}`);
  assertEquals(await unapproved(ci, "--trust-key", signer), []);

  await using server = await team();
  const { token } = await server.admit("dev");
  for (const [project, action] of [[author, "push"], [ci, "pull"]]) {
    await project.json(["team", "add", server.url], { stdin: token });
    await project.json(["team", action]);
  }
  assertEquals(await unapproved(ci), []);
});
