import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { Refusal } from "../../src/core/errors.ts";
import { coveredBy, normalisePattern } from "../../src/lib/globs.ts";
import { OwnedPaths } from "../../src/runs/engine/tasks/ownership.ts";
import { recordTaskOn } from "../../src/runs/engine/tasks/record.ts";
import { retryTasksOn } from "../../src/runs/engine/tasks/retry.ts";
import { runById, tasksOf } from "../../src/runs/engine/rows.ts";
import { runsEngine, spec } from "./support.ts";

const PATTERNS = [
  "src",
  "src/a.ts",
  "src/api/**",
  "src/*.ts",
  "**/*.css",
  "docs/{x,y}.md",
  "docs/y.md",
  "app/[id]",
];
const FILES = [
  "src/a.ts",
  "src/b.ts",
  "src/api/c.ts",
  "src/api/s.css",
  "docs/x.md",
  "docs/y.md",
  "app/[id]/p.css",
];

function shareAFile(a: string[], b: string[]): boolean {
  return FILES.some((file) => coveredBy(a)(file) && coveredBy(b)(file));
}

const graphs = fc.array(
  fc.record({
    after: fc.array(fc.nat(), { maxLength: 2 }),
    nextWave: fc.integer({ min: 0, max: 4 }),
    owns: fc.subarray(PATTERNS, { maxLength: 2 }),
  }),
  { minLength: 1, maxLength: 9 },
).map((rows) => {
  let wave = 0;
  return rows.map(({ after, nextWave, owns }, at) =>
    spec(`t${at}`, {
      owns,
      wave: wave += Number(nextWave === 0),
      dependsOn: at === 0 ? [] : after.map((n) => `t${n % at}`),
    })
  );
});
const moves = fc.array(
  fc.tuple(
    fc.nat(),
    fc.constantFrom("running", "running", "completed", "completed", "failed", "retry"),
  ),
  { maxLength: 40, size: "max" },
);

Deno.test("no task starts before its dependencies and no two owners overlap, whatever is asked", async () => {
  await using engine = await runsEngine();
  const { context } = engine;
  const tree = await engine.tree();
  let goal = 0;
  await fc.assert(
    fc.asyncProperty(graphs, moves, async (specs, steps) => {
      const { run } = await engine.start(specs, { goal: `g${goal++}` });
      const record = (taskId, status) =>
        recordTaskOn(context, { run, taskId, status, holder: { session: "s" } }, tree);
      const retry = (force) =>
        retryTasksOn(context, { run, deadPids: [], abandonedAfterMs: 1e9, force }, tree);
      const check = () => {
        const tasks = tasksOf(context.store, run);
        const active = tasks.filter((t) =>
          t.status === "running" || (t.status === "pending" && t.dispatched)
        );
        for (const task of [...active, ...tasks.filter((t) => t.status === "completed")]) {
          const before = tasks.filter((t) => task.dependsOn.includes(t.id) || t.wave < task.wave);
          assert(before.every((t) => t.status === "completed"), `${task.id} went too early`);
        }
        for (const a of active) {
          for (const b of active) assert(a === b || !shareAFile(a.owns, b.owns));
        }
        assert(
          active.length > 0 !== Boolean(runById(context.store, run).outcome),
          "stuck, or ended early",
        );
        return active;
      };
      for (const [pick, move] of steps) {
        try {
          if (move === "retry") retry(false);
          else record(specs[pick % specs.length].id, move);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
        check();
      }
      retry(true);
      for (let active = check(); active.length > 0; active = check()) {
        record(active[0].id, "completed");
      }
      assert(tasksOf(context.store, run).every((task) => task.status === "completed"));
    }),
    { seed: 4, numRuns: 60 },
  );
});

Deno.test("OwnedPaths finds every clash that a real file shows", () => {
  for (const a of PATTERNS) {
    for (const b of PATTERNS.filter((other) => shareAFile([a], [other]))) {
      const held = new OwnedPaths();
      held.add("a", [a]);
      assertEquals(held.clash([b]), "a", `${a} and ${b}`);
    }
  }
});

Deno.test("OwnedPaths lets paths that only look alike run together", () => {
  const pairs = [["src/api", "src/api2"], ["src/*.ts", "src/*.css"], ["**/*.test.ts", "src/a.ts"], [
    "app/[id]",
    "app/i",
  ]];
  for (const [a, b] of pairs) {
    const held = new OwnedPaths();
    held.add("a", [a]);
    assertEquals(held.clash([b]), undefined, `${a} and ${b}`);
  }
});

Deno.test("normalisePattern() reads paths as people type them, and refuses one outside", () => {
  const typed = ["./src/", "src\\", "/srv/app/src", "lib/../src"];
  assertEquals(typed.map((path) => normalisePattern("/srv/app", path)), [
    "src",
    "src",
    "src",
    "src",
  ]);
  assertThrows(() => normalisePattern("/srv/app", "../other"), Refusal, "outside the project");
});
