import { assert, assertEquals, assertMatch } from "@std/assert";
import { join } from "node:path";
import { succeed } from "./support/expectations.ts";
import { CLIENTS, rig } from "./support/rig.ts";

const FILES = {
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "node --test" } }),
  "src/price.js": "exports.price = (n) => Math.floor(n);\n",
  "src/price.test.js": `require("node:test")("rounds", () => {
  require("node:assert").equal(require("./price.js").price(1.5), 2);
});\n`,
  "src/notes.md": "Mine\n",
};
const FIX = "sed -i s/floor/round/ src/price.js";
const TRUST = [
  "--dangerously-bypass-hook-trust",
  ...["verify", "run_control"]
    .flatMap((tool) => ["-c", `mcp_servers.graphyloop.tools.${tool}.approval_mode="approve"`]),
];

for (const client of Object.values(CLIENTS)) {
  const args = client.id === "codex" ? TRUST : [];

  Deno.test(`${client.id} fixes a bug with no run, and the next conversation to read it is told`, async () => {
    await using project = await rig(client, FILES);
    await succeed(project, "install", "--harness", client.id);
    await project.converse(client, [
      client.shell("node --test"),
      client.shell(FIX),
      client.shell("node --test"),
    ], { prompt: "Prices lose half a cent at checkout", args });

    const { requests } = await project.converse(client, [
      client.read(join(project.root, "src/price.js")),
    ], { prompt: "What does this do?", args });
    assert(!requests[0].text.includes("half a cent"));
    assertMatch(
      requests.at(-1).text,
      /half a cent at checkout.*node --test.* failed.*It passed once src\/price\.js had changed/s,
    );
  });

  Deno.test(`${client.id} commits what it wrote by tool and by shell, and not the user's edit`, async () => {
    await using project = await rig(client, FILES);
    await succeed(project, "install", "--harness", client.id);
    // Some clients keep git's variables from their servers.
    await project.git("config", "user.name", "Test");
    await project.git("config", "user.email", "test@example.com");
    const tasks = [{ id: "fix", description: "Round", owns: ["src"], checks: ["test"] }];
    const { results } = await project.converse(client, [
      client.call("task_distribute", { tasks, goal: "Round" }),
      client.write(join(project.root, "src/new.js"), "exports.made = 1;\n"),
      () => {
        Deno.writeTextFileSync(join(project.root, "src/notes.md"), "Mine, edited\n");
        return client.shell(`${FIX} && echo made > src/made.txt && exit 3`);
      },
      client.call("verify", { taskId: "fix" }),
      client.call("task_record", { taskId: "fix", status: "completed" }),
      client.call("run_control", { action: "commit" }),
    ], { args });
    assertEquals(
      await project.git("show", "--name-only", "--format="),
      "src/made.txt\nsrc/new.js\nsrc/price.js",
      results.join("\n"),
    );
    assertEquals(await project.git("status", "--porcelain"), "M src/notes.md");
  });
}
