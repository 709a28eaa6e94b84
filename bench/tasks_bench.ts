// Recording tasks over MCP in small and large runs, with and without checks.
import { connect } from "../tests/support/mcp.ts";
import { scratch } from "../tests/support/scratch.ts";
import { median, printTable, time } from "./measure.ts";

const SAMPLES = 100;
const SHAPES = {
  chain: (n: number) => ({ dependsOn: n > 0 ? [`t${n - 1}`] : [] }),
  "all parallel": () => ({}),
  "waves of 10": (n: number) => ({ wave: Math.floor(n / 10) }),
};

await using project = await scratch();
await using mcp = await connect(project);
let runs = 0;

async function record(run: string, taskId: string, status: string): Promise<number> {
  return await time(async () => {
    const reply = await mcp.call("task_record", { run, taskId, status });
    if (!reply.ok) throw new Error(reply.error);
  });
}

async function measure(size: number, shape: (n: number) => object): Promise<number[]> {
  const [plans, claims, ends]: number[][] = [[], [], []];
  while (ends.length < SAMPLES) {
    const tasks = Array.from(
      { length: size },
      (_, n) => ({ id: `t${n}`, owns: [`src/m${n}/**`], ...shape(n) }),
    );
    let run = "";
    plans.push(
      await time(
        async () => ({ run } = await mcp.call("task_distribute", { goal: `Run ${runs++}`, tasks })),
      ),
    );
    for (const { id } of tasks.slice(0, SAMPLES)) {
      claims.push(await record(run, id, "running"));
      ends.push(await record(run, id, "completed"));
    }
  }
  return [plans, claims, ends].map(median);
}

await measure(1000, SHAPES.chain);
const rows = [];
for (const [name, shape] of Object.entries(SHAPES)) {
  for (const size of [10, 1000, 10_000]) rows.push([name, size, ...await measure(size, shape)]);
}
printTable(["Shape", "Tasks", "Distribute, ms", "Claim, ms", "Complete, ms"], rows);

const treeRows = [];
for (const size of [200, 2000, 20_000]) {
  const files = Array.from(
    { length: size },
    (_, n) => [`src/d${n % 100}/f${n}.ts`, `// ${n}\n`.repeat(400)],
  );
  await using repository = await scratch({
    ...Object.fromEntries(files),
    ".graphyloop/config.json": '{"checks":{"test":"true"}}',
  });
  await using server = await connect(repository);
  const tasks = Array.from({ length: 12 }, (_, n) => ({ id: `t${n}`, checks: ["test"] }));
  // Files this fresh are hashed again on every look, which a real checkout's are not.
  await new Promise((settled) => setTimeout(settled, 3000));
  const first = await time(() => server.call("task_distribute", { tasks }));
  const [verifies, ends]: number[][] = [[], []];
  for (const { id: taskId } of tasks) {
    await repository.write({ "src/d0/f0.ts": taskId });
    verifies.push(await time(() => server.call("verify", { taskId, fresh: true })));
    ends.push(
      await time(async () => {
        const { proof } = await server.call("task_record", { taskId, status: "completed" });
        if (proof !== "verified") throw new Error(`Task ${taskId} was not verified`);
      }),
    );
  }
  treeRows.push([size, first, median(verifies), median(ends)]);
}
printTable([
  "Files",
  "First run starts, ms",
  "Verify of an empty check, ms",
  "Complete with evidence, ms",
], treeRows);
