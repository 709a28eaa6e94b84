import { assertEquals, assertMatch } from "@std/assert";
import { join } from "node:path";
import { BIN, exec } from "../support/scratch.ts";
import { assertIntact, assertRefused, inUse, NOTE } from "./support.ts";
import { needs } from "../support/needs.ts";

/** Root may write anything until it gives that right up. */
const OBEYING_MODES = Deno.uid() === 0
  ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
  : ["env"];

Deno.test("without git on PATH, what needs it says so and memory still works", async () => {
  await using project = await inUse();
  const cli = (args: string[]) => project.cli(args, { env: { PATH: project.home } });
  const needing = ["context total", "impact", "plan total", "verify", "secrets sync", "gate"];
  await assertRefused(cli, needing, /Cannot run git.*PATH/);
  assertMatch((await cli(["memory", "search", "jobs"])).stdout, new RegExp(NOTE));
  await assertIntact(project);
});

Deno.test(
  "a read-only project refuses writes by name and loses nothing",
  {
    ignore: Deno.build.os === "windows",
  },
  async () => {
    await using project = await inUse();
    const [program, ...flags] = OBEYING_MODES;
    const cli = (args: string[]) =>
      exec(program, [...flags, BIN, ...args], { cwd: project.root, env: project.env });
    await exec("chmod", ["-R", "a-w", project.root], { env: project.env });
    try {
      const writing = ["memory store more", "run note hello", "verify", "secrets sync"];
      await assertRefused(cli, writing, /readonly|read-only|Permission denied/);
    } finally {
      await exec("chmod", ["-R", "u+w", project.root], { env: project.env });
    }
    await assertIntact(project);
  },
);

needs("the right to mount")("a full disk refuses writes by name and loses nothing", async () => {
  await using project = await inUse();
  await project.cli(["memory", "store", "Written before the disk filled"]);
  await Deno.mkdir(join(project.dir, "disk"));
  // The mount ends with its namespace, so the state is copied back once there is room again.
  const script = `
    mount -t tmpfs -o size=16m tmpfs ../disk && cp -a "$STATE/." ../disk || exit
    mount --bind ../disk "$STATE" || exit
    cat /dev/zero > ../disk/filler 2> /dev/null
    for command in "memory store more" "run note hello" verify "context total"; do
      "$0" $command 2>&1 | tr '\\n' ' '; echo
    done
    umount "$STATE" && rm ../disk/filler "$STATE"/state.db* && cp -a ../disk/. "$STATE"`;
  const { code, stdout, stderr } = await exec("unshare", ["--mount", "sh", "-c", script, BIN], {
    cwd: project.root,
    env: { ...project.env, STATE: project.stateDir },
  });
  assertEquals([code, stderr], [0, ""]);
  const replies = stdout.trimEnd().split("\n");
  assertEquals(replies.length, 4);
  for (const reply of replies) assertMatch(reply, /disk is full|No space left/);
  await assertIntact(project);
  assertEquals((await project.json(["call", "swarm_state"])).memories, 2);
});

needs("faketime")(
  "a clock set back or forward neither hides an edit nor voids evidence",
  async () => {
    await using project = await inUse();
    const at = async (offset: string, ...args: string[]) => {
      const env = { ...project.env, DONT_FAKE_MONOTONIC: "1" };
      return (await exec("faketime", ["-f", offset, BIN, ...args], { cwd: project.root, env }))
        .stdout;
    };
    const complete = ["call", "task_record", '{"taskId":"fix","status":"completed"}'];
    await at("+400d", "index");
    await at("+400d", "verify");
    await project.write({ "src/a.ts": "export function tally() {}\n" });
    assertMatch(await at("-400d", "context", "tally"), /function tally/);
    assertMatch(await at("-400d", ...complete), /needs-evidence/);
    await at("-400d", "verify");
    assertMatch(await at("+400d", ...complete), /"outcome":"verified"/);
    assertEquals((await project.cli(["audit", "verify"])).code, 0);
  },
);
