import { assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { BIN, exec, scratch } from "../support/scratch.ts";

const FORMAT_1 = gunzipSync(
  Deno.readFileSync(new URL("../fixtures/formats/state-1.db.gz", import.meta.url)),
);

/** Makes the state folder read-only, and returns how to run a command that must respect that. */
async function freeze({ root, dir, env }) {
  const state = join(root, ".git/graphyloop");
  const temporary = join(dir, "tmp");
  await Deno.mkdir(temporary);
  await exec("chmod", ["-R", "a-w", state], { env });
  // Modes bind root only once it has given up overriding them.
  const [program, ...first] = Deno.uid() === 0
    ? ["setpriv", "--bounding-set=-dac_override", BIN]
    : [BIN];
  return {
    async run(...args) {
      const options = { cwd: root, env: { ...env, TMPDIR: temporary } };
      const { stdout, stderr } = await exec(program, [...first, ...args], options);
      assertEquals([...Deno.readDirSync(temporary)], []);
      return stdout + stderr;
    },
    [Symbol.asyncDispose]: () => exec("chmod", ["-R", "u+w", state], { env }),
  };
}

const options = { ignore: Deno.build.os === "windows" };

Deno.test(
  "read-only state is read with its log, even without the log's index",
  options,
  async () => {
    await using project = await scratch();
    await project.cli(["memory", "store", "Jobs run on Redis"]);
    await Deno.remove(join(project.root, ".git/graphyloop/state.db-shm"));
    await using frozen = await freeze(project);
    for (const command of [["search", "jobs"], ["list"], ["export"]]) {
      assertStringIncludes(await frozen.run("memory", ...command), "Jobs run on Redis");
    }
    assertStringIncludes(await frozen.run("memory", "store", "Would be lost"), "read-only");
  },
);

Deno.test("read-only state of an older format, without a log, is read", options, async () => {
  await using project = await scratch({ "a.ts": "export function alpha() {}\n" });
  await project.write({ ".git/graphyloop/.gitignore": "*\n" });
  await Deno.writeFile(join(project.root, ".git/graphyloop/state.db"), FORMAT_1);
  await using frozen = await freeze(project);
  assertStringIncludes(await frozen.run("memory", "search", "postgres"), "Jobs run on Postgres");
  assertStringIncludes(await frozen.run("run", "list"), "Fix a");
  assertStringIncludes(await frozen.run("audit", "list"), "approval");
  assertStringIncludes(await frozen.run("context", "alpha"), "function alpha");
});
