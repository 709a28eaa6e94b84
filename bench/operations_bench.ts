// Every everyday operation, through the CLI and over MCP, on a small and a ten times larger
// project. Both are real packages that nothing was tuned to. Peak memory needs GNU time.
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { connect } from "../tests/support/mcp.ts";
import { BIN, exec, scratch } from "../tests/support/scratch.ts";
import { installPeer, median, printTable, time } from "./measure.ts";

const ROUNDS = 5;
const SIZES = [
  { spec: "undici@7.2.0", folders: ["lib"], target: "lib/core/util.js", memories: 200, tasks: 50 },
  {
    spec: "three@0.170.0",
    folders: ["src", "examples/jsm"],
    target: "src/math/Vector3.js",
    memories: 2000,
    tasks: 500,
  },
];
const QUERY = "cancel a pending request when it times out";

/** A command line, the tool that does the same, or both. `n` counts the calls. */
type Case = [label: string, cli?: (n: number) => string[], tool?: (n: number) => [string, object]];

function casesFor(target: string): Case[] {
  const output = (name: string) => ["--output", `../${name}.html`];
  const record = (n: number) => ({ taskId: `t${n}`, status: "completed" });
  return [
    ["--version", () => ["--version"]],
    ["status", () => ["status"], () => ["swarm_state", {}]],
    ["index, no change", () => ["index"]],
    ["context", () => ["context", QUERY], () => ["code_context", { query: QUERY }]],
    ["impact", () => ["impact", target], () => ["code_impact", { targets: [target] }]],
    ["map", () => ["map", ...output("map")]],
    ["plan", () => ["plan", QUERY], () => ["plan_feature", { goal: QUERY }]],
    [
      "task record",
      (n) => ["call", "task_record", JSON.stringify(record(n))],
      (n) => ["task_record", record(n)],
    ],
    ["scope show", () => ["scope", "show"]],
    ["verify, empty check", () => ["verify", "--fresh"], () => ["verify", { fresh: true }]],
    ["verify, reused", () => ["verify"], () => ["verify", {}]],
    ["gate", () => ["gate"]],
    ["audit verify", () => ["audit", "verify"]],
    ["run show", () => ["run", "show"], () => ["run_control", { action: "show" }]],
    ["run report", () => ["run", "report", ...output("report")]],
    ["run resume", () => ["run", "resume"], () => ["run_control", { action: "resume" }]],
    [
      "memory store",
      (n) => ["memory", "store", `note ${n}`],
      (n) => ["memory_store", { content: `note ${n}` }],
    ],
    ["memory search", () => ["memory", "search", QUERY], () => ["memory_search", { query: QUERY }]],
    ["memory check", () => ["memory", "check"]],
    ["memory export", () => ["memory", "export"]],
    ["skills status", () => ["skills", "status"], () => ["skills_status", {}]],
    ["secrets status", () => ["secrets", "status"], () => ["secrets_status", {}]],
    ["preflight", () => ["preflight"], () => ["preflight", {}]],
  ];
}

const rows = new Map<string, (string | number)[]>();
for (const { spec, folders, target, memories, tasks } of SIZES) {
  await using project = await scratch({ ".graphyloop/config.json": '{"checks":{"test":"true"}}' });
  const source = join(await installPeer(spec), spec.split("@")[0]);
  for (const folder of folders) {
    await cp(join(source, folder), join(project.root, folder), { recursive: true });
  }
  await project.commit();
  const files = (await project.git("ls-files")).split("\n");
  console.log(`${spec}: ${files.length} files, ${memories} memories, ${tasks} tasks\n`);
  await project.cli(["index"]);
  await using mcp = await connect(project);
  for (let n = 0; n < memories; n++) {
    const file = files[n % files.length];
    await mcp.call("memory_store", {
      content: `Request ${n} changed how ${file} waits`,
      files: [file],
    });
  }
  const chain = Array.from(
    { length: tasks },
    (_, n) => ({ id: `t${n}`, dependsOn: n ? [`t${n - 1}`] : [] }),
  );
  await mcp.call("task_distribute", { tasks: chain });

  for (const [label, cli, tool] of casesFor(target)) {
    let calls = 0;
    let peakKb = 0;
    const sample = async (action: () => Promise<void>) => {
      const samples = [];
      for (let round = 0; round <= ROUNDS; round++) samples.push(await time(action));
      return median(samples.slice(1));
    };
    const viaCli = await sample(async () => {
      const args = ["-f", "%M", BIN, ...cli!(calls++)];
      const { code, stderr } = await exec("/usr/bin/time", args, {
        cwd: project.root,
        env: project.env,
      });
      // Preflight exits with 1 to say that it found blockers.
      if (code !== 0 && label !== "preflight") throw new Error(`${label}: ${stderr}`);
      peakKb = Math.max(peakKb, Number(stderr.trim().split("\n").at(-1)));
    });
    const viaMcp = !tool ? "" : await sample(async () => {
      const [name, args] = tool(calls++);
      const { isError, content } = await mcp.client.callTool({ name, arguments: args });
      if (isError) throw new Error(`${label}: ${content[0].text}`);
    });
    rows.set(label, [...rows.get(label) ?? [label], viaCli, Math.round(peakKb / 1024), viaMcp]);
  }
}
const columns = ["Small", "Large"].flatMap((size) => [`${size}: CLI, ms`, "peak MB", "MCP, ms"]);
printTable(["Operation", ...columns], [...rows.values()]);
