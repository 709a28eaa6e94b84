import { assertEquals } from "@std/assert";
import { join, relative } from "node:path";
import { sha256 } from "../../src/lib/hash.ts";
import { eventually, isAlive } from "../crew/support.ts";
import { needs } from "../support/needs.ts";
import { BIN, exec } from "../support/scratch.ts";
import { shop } from "./proof_support.ts";
import { PYTHON_BIN } from "./runners/script_support.ts";

/** Every file and link of a project with its mode and bytes, git's own too, but for our state. */
function contentsOf(root: string, folder = root): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory, isSymlink }) => {
    const path = join(folder, name);
    if (/^\.git[\\/]graphyloop/.test(relative(root, path))) return [];
    if (isDirectory) return [path, ...contentsOf(root, path)];
    const content = isSymlink ? Deno.readLinkSync(path) : sha256(Deno.readFileSync(path));
    return `${path} ${Deno.lstatSync(path).mode} ${content}`;
  }).sort();
}

/**
 * Raises a rate from 20 to 25 in the code and its test, kills a verify while a copy runs, and
 * verifies again. While `HOLD` exists, the test writes its process id there from a copy, and waits.
 */
async function assertComparedUntouched(project, files: Record<string, string>, test: string) {
  const [code, testFile] = Object.values(files);
  const replace = async (path: string, from: string, to: string) =>
    project.write({ [path]: (await project.read(path)).replace(from, to) });
  await project.commit();
  await project.write({ [code]: "stashed" });
  await project.git("stash");
  await replace(code, "20", "25");
  await project.git("add", code);
  await replace(testFile, "== 20", "== 25");
  const hold = join(project.dir, "hold");
  Object.assign(project.env, { HOLD: hold, ORIGINAL: project.root, TMPDIR: project.dir });
  await project.write({ "notes.txt": "untracked", [hold]: "" });
  const before = contentsOf(project.root);

  const verify = new Deno.Command(BIN, {
    ...{ args: ["verify"], cwd: project.root, env: project.env, clearEnv: true },
    ...{ stdin: "null", stdout: "null", stderr: "null" },
  }).spawn();
  await eventually(() => project.read(hold));
  verify.kill("SIGKILL");
  await verify.status;
  const held = await project.read(hold);
  await eventually(() => !isAlive(held));
  await Deno.remove(hold);
  assertEquals(contentsOf(project.root), before);
  assertEquals((await project.json(["gate"])).passed, false);

  // Had the copy run the original's code, the new test would pass on both trees.
  await project.verifies(true, { changedExpectations: [test] });
  assertEquals(contentsOf(project.root), before);
  await replace(testFile, "== 25", "> 0");
  await project.verifies(false, { weakened: [test] });
}

const POSIX_ONLY = { ignore: Deno.build.os === "windows" };
const checkedBy = (test: string) => ({
  ".graphyloop/config.json": JSON.stringify({ checks: { test } }),
});

Deno.test("an npm workspace is compared, and untouched after a kill", POSIX_ONLY, async () => {
  const files = { code: "packages/tax/index.js", test: "packages/cart/rate.test.mjs" };
  await using project = await shop(20, {
    ...checkedBy("npm test --workspaces --if-present"),
    ".gitignore": "node_modules\n",
    "package.json": '{"workspaces":["packages/*"]}',
    "packages/tax/package.json": '{"name":"@shop/tax","version":"1.0.0","type":"module"}',
    "packages/cart/package.json": '{"name":"cart","scripts":{"test":"node --test"}}',
    [files.code]: "export const rate = 20;\n",
    [files.test]: `import assert from "node:assert";
import fs from "node:fs";
import { test } from "node:test";
import { rate } from "@shop/tax";
test("rate", async () => {
  if (fs.existsSync(process.env.HOLD) && !process.cwd().startsWith(process.env.ORIGINAL)) {
    fs.writeFileSync(process.env.HOLD, String(process.pid));
    await new Promise((resolve) => setTimeout(resolve, 600_000));
  }
  assert(rate == 20);
});
`,
  });
  await project.git("rm", "-rq", "src", "test");
  project.env.npm_config_update_notifier = "false";
  const options = { cwd: project.root, env: project.env };
  const { code, stderr } = await exec("npm", ["install", "--offline", "--no-audit"], options);
  assertEquals(code, 0, stderr);
  await assertComparedUntouched(project, files, "rate");
});

needs("pytest")(
  "an editable install is compared, and untouched after a kill",
  POSIX_ONLY,
  async () => {
    const files = { code: "src/shop/__init__.py", test: "tests/test_rate.py" };
    await using project = await shop(20, {
      ...checkedBy(".venv/bin/python -B -m pytest -p no:cacheprovider"),
      ".gitignore": ".venv\n*.egg-info\n",
      "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
      [files.code]: "RATE = 20\n",
      [files.test]: `import os, pathlib, time, shop
def test_rate():
    hold = pathlib.Path(os.environ["HOLD"])
    if hold.exists() and os.getcwd() != os.environ["ORIGINAL"]:
        hold.write_text(str(os.getpid()))
        time.sleep(600)
    assert shop.RATE == 20
`,
    });
    await project.git("rm", "-rq", "package.json", "src/cart.js", "test");
    // The installer and pytest are borrowed, so that nothing is fetched.
    const setUp = `"${PYTHON_BIN}/python" -m venv --without-pip .venv &&
    echo "${PYTHON_BIN}"/../lib/*/site-packages > "$(echo .venv/lib/*/site-packages)/tools.pth" &&
    .venv/bin/python -m pip install -q --no-build-isolation --no-deps --no-index -e .`;
    const { code, stderr } = await exec("sh", ["-c", setUp], {
      cwd: project.root,
      env: project.env,
    });
    assertEquals(code, 0, stderr);
    await assertComparedUntouched(project, files, "test_rate");
  },
);
