import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { findTask } from "../../src/runs/engine/rows.ts";
import { runsEngine, spec } from "./support.ts";

const chain = (wording = "b") => [
  spec("a", { owns: ["a.txt"], checks: ["test"] }),
  spec("b", { owns: ["b.txt"], checks: ["test"], dependsOn: ["a"], description: wording }),
];

Deno.test("a result is reused exactly when its task, inputs, upstream and outputs are unchanged", async () => {
  const changes = fc.subarray(["a.txt", "b.txt", "input.txt", "wording"]);
  await using engine = await runsEngine();
  let round = 0;
  await fc.assert(
    fc.asyncProperty(changes, fc.boolean(), async (changed, redoneAlike) => {
      const goal = `goal ${round++}`;
      await engine.write({ "a.txt": "", "b.txt": "", "input.txt": "1" });
      const first = await engine.start(chain(), { goal });
      for (const id of ["a", "b"]) {
        await engine.write({ [`${id}.txt`]: "done" });
        await engine.pass(first.run);
        await engine.record(first.run, id, "completed", { result: "same" });
      }
      for (const file of changed.filter((name) => name.endsWith(".txt"))) {
        await engine.write({ [file]: "edited" });
      }

      const { run } = await engine.start(chain(changed.includes("wording") ? "other" : "b"), {
        goal,
      });
      const proofOf = (id) => findTask(engine.context.store, id, run).task.proof;
      const aHolds = !changed.includes("a.txt") && !changed.includes("input.txt");
      assertEquals(proofOf("a") === "cached", aHolds);
      if (!aHolds) {
        await engine.write({ "a.txt": "done" });
        await engine.pass(run);
        await engine.record(run, "a", "completed", { result: redoneAlike ? "same" : "different" });
      }
      const bHolds = changed.every((name) => name === "a.txt") && (aHolds || redoneAlike);
      assertEquals(proofOf("b") === "cached", bHolds);
    }),
    { seed: 7, numRuns: 40 },
  );
});

Deno.test("a failure, a bare report and a gated task are never reused", async () => {
  await using engine = await runsEngine();
  const tasks = [spec("failed", { checks: ["test"] }), spec("reported")];
  const first = await engine.start(tasks);
  await engine.record(first.run, "reported", "completed");
  await engine.record(first.run, "failed", "failed");
  assertEquals((await engine.start(tasks)).cached, []);
});

Deno.test("a task that names what it reads is reused until that changes", async () => {
  await using engine = await runsEngine({ "in.txt": "1", "other.txt": "1" });
  const tasks = [spec("survey", { reads: ["in.txt"] })];
  await engine.record((await engine.start(tasks)).run, "survey", "completed", { result: "found" });
  await engine.write({ "other.txt": "2" });
  assertEquals((await engine.start(tasks)).cached, ["survey"]);
  await engine.write({ "in.txt": "2" });
  assertEquals((await engine.start(tasks)).cached, []);
});
