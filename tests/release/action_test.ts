import { assertEquals, assertStringIncludes } from "@std/assert";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { ASSET_ROOT } from "../../embedded.ts";
import { exec } from "../support/scratch.ts";
import { POSIX_ONLY, publishedRelease } from "./loopback_release.ts";
import { needs } from "../support/needs.ts";

const ACTION = parse(await Deno.readTextFile(join(ASSET_ROOT, "action.yml")));

/** Runs the action's steps as a runner would, with the loopback server in GitHub's place. */
async function runAction(release, inputs = {}, repository = "owner/name") {
  const fill = (text: string) =>
    text.replace(/\$\{\{ (.*) \}\}/, (_, expression) => {
      const [, name] = expression.match(/^inputs\.(.*)/) ?? [];
      return name ? inputs[name] ?? ACTION.inputs[name].default : repository;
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
    const { code, stderr } = await runAction(release, {}, "owner/fork");
    assertEquals(code, 1);
    assertStringIncludes(stderr, `Cannot download "${release.origin}/owner/fork/releases/`);
    assertEquals((await runAction(release, { "release-url": release.url }, "owner/fork")).code, 0);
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
