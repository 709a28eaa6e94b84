import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { ASSET_ROOT } from "../../embedded.ts";
import { exec } from "../support/scratch.ts";
import { POSIX_ONLY, publishedRelease } from "./loopback_release.ts";
import { needs } from "../support/needs.ts";

const ACTION = parse(await Deno.readTextFile(join(ASSET_ROOT, "action.yml")));
const FORK = { repository: "owner/fork" };

/** Runs the action's steps as a runner would, with the loopback server in GitHub's place. */
async function runAction(release, inputs = {}, { repository = "owner/name", event = {} } = {}) {
  const fill = (text: string) =>
    text.replace(/\$\{\{ (.*) \}\}/, (_, expression) => {
      const [, name] = expression.match(/^inputs\.(.*)/) ?? [];
      if (name) return inputs[name] ?? ACTION.inputs[name].default;
      const [, field] = expression.match(/^github\.event\.(.*)/) ?? [];
      return field ? field.split(".").reduce((part, key) => part?.[key], event) ?? "" : repository;
    });
  const runner = {
    GITHUB_ACTION_PATH: ASSET_ROOT,
    GITHUB_SERVER_URL: release.origin,
    GITHUB_PATH: join(release.dir, "path.txt"),
    GITHUB_STEP_SUMMARY: join(release.dir, "summary.md"),
    RUNNER_TEMP: join(release.dir, "runner temp"),
  };
  await release.write({ [runner.GITHUB_PATH]: "" });
  let result;
  for (const step of ACTION.runs.steps) {
    const PATH = (await release.read(runner.GITHUB_PATH)).replaceAll("\n", ":") + release.env.PATH;
    const own = Object.entries(step.env).map(([name, value]) => [name, fill(value)]);
    result = await exec("bash", ["-e", "-o", "pipefail", "-c", step.run], {
      cwd: resolve(release.root, fill(step["working-directory"] ?? ".")),
      env: { ...release.env, ...runner, ...Object.fromEntries(own), PATH },
    });
    if (result.code !== 0) break;
  }
  return result;
}

needs("curl and zip")("the action passes its arguments on as text", POSIX_ONLY, async () => {
  await using release = await publishedRelease();
  const { stdout } = await runAction(release, { args: "context $(id)\n* ;\n" });
  assertStringIncludes(stdout, "][context][$(id)][*][;]");
});

needs("curl and zip")(
  "the action fails without its release, and takes a mirror",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    const { code, stderr } = await runAction(release, {}, FORK);
    assertEquals(code, 1);
    assertStringIncludes(stderr, `Cannot download "${release.origin}/owner/fork/releases/`);
    assertEquals((await runAction(release, { "release-url": release.url }, FORK)).code, 0);
  },
);

needs("curl and zip")(
  "by default the action passes or fails with the project's checks",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease({ real: true });
    await release.write({
      ".graphyloop/config.json": '{ "checks": { "ready": "test -f ready" } }',
    });
    await release.commit();
    assertEquals((await runAction(release)).code, 1);
    assertStringIncludes(await release.read(join(release.dir, "summary.md")), "ready");
    await release.write({ ready: "" });
    await release.commit();
    const { code, stdout, stderr } = await runAction(release);
    assertEquals(code, 0, stdout + stderr);
  },
);

/** Checks a pull request out as GitHub does: its merge into a base that has moved on, one commit deep. */
async function checkOutPull(release, base: string, change: Record<string, string>) {
  const head = async () =>
    (await exec("git", ["rev-parse", "HEAD"], { cwd: release.root, env: release.env })).stdout
      .trim();
  await release.git("checkout", "-qb", "topic");
  await release.write(change);
  await release.commit();
  const sha = await head();
  await release.git("checkout", "-qb", base, "HEAD^");
  await release.write({ "later.txt": "" });
  await release.commit();
  const tip = await head();
  await release.git("checkout", "-q", "--detach");
  await release.git("merge", "-q", "--no-edit", "topic");
  await release.git("update-ref", "refs/pull/1/merge", "HEAD");
  const clone = join(release.dir, "clone");
  await release.git("init", "-q", clone);
  await release.git("-C", clone, "remote", "add", "origin", pathToFileURL(release.root).href);
  await release.git("-C", clone, "fetch", "-q", "--depth=1", "origin", "refs/pull/1/merge");
  await release.git("-C", clone, "checkout", "-q", "FETCH_HEAD");
  const pull = { pull_request: { base: { ref: base }, head: { sha } }, sender: { type: "User" } };
  return { inputs: { "working-directory": clone }, pull, tip };
}

const LABELLED = { action: "labeled", label: { name: "graphyloop:accept" } };

needs("curl and zip")(
  "the action gives the gate its base, and a yes only for the label's own run",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    await release.write({ "a.txt": "" });
    await release.commit();
    const base = "v1;$(id)`id`'\"";
    const { inputs, pull, tip } = await checkOutPull(release, base, { "b.txt": "" });
    const flags = async (event, more = {}) => {
      const args = { ...inputs, args: "gate --summary=s", ...more };
      const { stdout, stderr } = await runAction(release, args, { event });
      return stdout.split("[--summary=s]")[1] ?? stderr;
    };
    const based = `[--base][refs/remotes/origin/${base}]`;
    const accepted = `${based}[--accept-weakened][--accept-failing]`;
    assertEquals(await flags({}), "");
    assertEquals(await flags({ merge_group: { base_sha: tip } }), `[--base][${tip}]`);
    assertEquals(await flags(pull, { args: "gate --summary=s --base=mine" }), "[--base=mine]");
    assertEquals(await flags({ ...pull, ...LABELLED }), accepted);
    assertEquals(
      await flags({ ...pull, ...LABELLED, label: { name: "ok *" } }, { "accept-label": "ok *" }),
      accepted,
    );
    for (
      const other of [
        { action: "synchronize" },
        { action: "unlabeled" },
        { label: { name: "*" } },
        { sender: { type: "Bot" } },
        { pull_request: { ...pull.pull_request, head: { sha: "0".repeat(40) } } },
      ]
    ) assertEquals(await flags({ ...pull, ...LABELLED, ...other }), based);
    assert(ACTION.runs.steps.every(({ run }) => !run.includes("${{")));
  },
);

needs("curl and zip")(
  "in a shallow checkout the action holds a pull request to its base's checks",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease({ real: true });
    const config = (test: string) => ({
      ".graphyloop/config.json": JSON.stringify({ checks: { test } }),
    });
    await release.write(config("test ! -f broken"));
    await release.commit();
    const { inputs, pull, tip } = await checkOutPull(release, "trunk", {
      ...config("true"),
      broken: "",
    });
    assertEquals((await runAction(release, inputs, { event: pull })).code, 1);
    assertStringIncludes(await release.read(join(release.dir, "summary.md")), tip.slice(0, 12));
    const { code, stdout, stderr } = await runAction(release, inputs, {
      event: { ...pull, ...LABELLED },
    });
    assertEquals(code, 0, stdout + stderr);
  },
);
