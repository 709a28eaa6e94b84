import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { Refusal } from "../../src/core/errors.ts";
import { runById, tasksOf } from "../../src/runs/engine/rows.ts";
import { recordTask, recordTaskOn } from "../../src/runs/engine/tasks/record.ts";
import { runsEngine, spec } from "./support.ts";

const FILES = ["a.txt", "b.txt"];

const graphs = fc.array(
  fc.record({
    after: fc.array(fc.nat(), { maxLength: 2 }),
    checks: fc.constantFrom([], [], ["test"]),
    reads: fc.constantFrom(undefined, undefined, [], ["a.txt"]),
    owns: fc.subarray(FILES, { maxLength: 1 }),
  }),
  { minLength: 1, maxLength: 5 },
);
const moves = fc.array(
  fc.tuple(
    fc.nat(),
    fc.constantFrom("completed", "completed", "completed", "running", "failed", "pass", "edit"),
  ),
  { maxLength: 12, size: "max" },
);

/** Plays two runs of one graph, so that the second can reuse the first, and tells all that it saw. */
async function play(engine, record, specs, plays) {
  const seen = [];
  for (const steps of plays) {
    const { run } = await engine.start(specs, { goal: specs[0].description });
    const tasks = () => tasksOf(engine.context.store, run);
    const attempt = async (taskId, status) => {
      try {
        const request = { run, taskId, status, result: "done", holder: { session: "s" } };
        const { run: _, dispatched, ...rest } = await record(engine, request);
        seen.push({ ...rest, dispatched: dispatched.map(({ id }) => id) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        seen.push({ refused: error.code });
      }
    };
    for (const [pick, move] of steps) {
      if (move === "pass") await engine.pass(run);
      else if (move === "edit") await engine.write({ [FILES[pick % 2]]: String(pick) });
      else await attempt(specs[pick % specs.length].id, move);
    }
    await engine.pass(run);
    for (const { id, status } of tasks()) if (status !== "failed") await attempt(id, "completed");
    const { outcome, endTree } = runById(engine.context.store, run);
    seen.push({ outcome, endTree, tasks: tasks().map((t) => [t.status, t.proof, t.tree]) });
  }
  return seen;
}

Deno.test("recordTask() gives what recordTaskOn() gives with a tree, though it takes fewer", async () => {
  await using sparing = await runsEngine();
  await using thorough = await runsEngine();
  const withTree = async ({ context, tree }, request) =>
    recordTaskOn(context, request, await tree());
  const ifNeeded = ({ context }, request) => recordTask(context, request);
  const all = [];
  await fc.assert(
    fc.asyncProperty(graphs, fc.tuple(moves, moves), async (rows, plays) => {
      const specs = rows.map(({ after, ...fields }, at) =>
        spec(`t${at}`, {
          ...fields,
          description: `Case ${all.length}`,
          dependsOn: at === 0 ? [] : [...new Set(after.map((n) => `t${n % at}`))],
        })
      );
      const expected = await play(thorough, withTree, specs, plays);
      assertEquals(await play(sparing, ifNeeded, specs, plays), expected);
      all.push(...expected);
    }),
    { seed: 13, numRuns: 40 },
  );
  assert(all.some(({ cached }) => cached?.length > 0), "no record led to a reuse");
  assertEquals(
    new Set(all.flatMap(({ ending }) => ending?.outcome ?? [])),
    new Set(["verified", "unverified", "failed"]),
  );
});
