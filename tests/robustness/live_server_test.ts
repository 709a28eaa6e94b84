import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { exec, scratch } from "../support/scratch.ts";

const FILES = {
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "true" } }),
  "a.ts": "export function alpha() {}\n",
};
const ignore = Deno.build.os === "windows";

Deno.test("a server goes on when the user's cache is deleted", { ignore }, async () => {
  await using project = await scratch(FILES);
  const cache = join(project.dir, "cache");
  await Deno.mkdir(cache);
  await using mcp = await connect(project, { env: { XDG_CACHE_HOME: cache } });
  await mcp.call("memory_store", { content: "Jobs run on Redis" });
  await Deno.remove(cache, { recursive: true });
  assertStringIncludes(await mcp.text("code_context", { query: "alpha" }), "function alpha");
  assert((await mcp.call("verify")).passed);
});

for (const fate of ["deleted", "moved aside"]) {
  Deno.test(
    `a server works in a fresh clone where its project was ${fate}`,
    { ignore },
    async () => {
      await using project = await scratch(FILES);
      await project.git("clone", "-q", ".", "../origin");
      await using mcp = await connect(project);
      await mcp.call("memory_store", { content: "In the old clone" });
      await mcp.call("verify");
      if (fate === "deleted") await Deno.remove(project.root, { recursive: true });
      else await Deno.rename(project.root, join(project.dir, "old"));
      await exec("git", ["clone", "-q", "origin", project.root], {
        cwd: project.dir,
        env: project.env,
      });
      await project.cli(["memory", "store", "First in the new clone"]);
      await mcp.call("memory_store", { content: "Second in the new clone" });
      assert((await mcp.call("verify")).passed);
      const { results } = await project.json(["memory", "search", "clone"]);
      assertEquals(results.map(({ content }) => content).sort(), [
        "First in the new clone",
        "Second in the new clone",
      ]);
      assert((await project.json(["gate"])).passed);
    },
  );
}
