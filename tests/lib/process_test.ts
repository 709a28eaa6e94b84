import { assertEquals } from "@std/assert";
import { until } from "../../src/lib/async.ts";
import { runProcessTree } from "../../src/lib/process.ts";
import { needs } from "../support/needs.ts";
import { exec } from "../support/scratch.ts";

const env = { PATH: Deno.env.get("PATH") };

async function isAlive(pid) {
  return /^\s*[^Z\s]/.test((await exec("ps", ["-o", "stat=", "-p", String(pid)], { env })).stdout);
}

needs("ps")(
  "runProcessTree() ends the daemons that its program started, and no others",
  async () => {
    await using earlier = new Deno.Command("sleep", { args: ["60"], detached: true }).spawn();
    const daemon =
      `const daemon = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"],
    { detached: true, stdio: "ignore", env: process.platform === "linux" ? {} : process.env });
    daemon.unref(); process.stdout.write(String(daemon.pid));`;
    let pid = "";
    const end = await runProcessTree(["node", "-e", daemon], {
      cwd: "/",
      env,
      onOutput: (text) => pid += text,
    });
    assertEquals([end.exitCode, /^\d+$/.test(pid)], [0, true]);
    assertEquals(await until(async () => !await isAlive(pid), { patienceMs: 10_000 }), true);
    assertEquals(await isAlive(earlier.pid), true);
  },
);
