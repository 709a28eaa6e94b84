import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { criticalPath } from "../../src/pages/critical_path.ts";
import { drawMermaid } from "../../src/pages/mermaid.ts";
import { taskRowsOf } from "../../src/pages/task_rows.ts";
import { drawRun } from "../../src/pages/terminal/run_outline.ts";
import { fit, widthOf } from "../../src/lib/terminal/layout.ts";
import { duration } from "../../src/pages/words.ts";
import { attempt, START, viewOf } from "./views.ts";

const now = START + 75_000;
const draw = (view, options = {}) =>
  stripVTControlCharacters(drawRun(view, { columns: 72, now, ...options }));

const MIXED = viewOf([
  { id: "review", dependsOn: ["api", "ui"] },
  { id: "schema", status: "completed", proof: "cached" },
  { id: "api", dependsOn: ["schema"], status: "failed", error: "Port in use" },
  { id: "ui", dependsOn: ["schema"], status: "running", startedAt: START + 65_000 },
], {
  attempts: [attempt("api", 0, 3, "failed"), attempt("api", 5, 9, "failed")],
  checks: [{ name: "test", failed: true, reason: "exited with 1" }, {
    name: "lint",
    reason: "has not run",
  }],
  notes: [
    { task: "ui", topic: "icons", text: "Try SVG" },
    { task: "ui", text: "Dark mode?", answer: "Yes" },
  ],
});

Deno.test("drawRun() shows standings, retries, cache hits, dependencies and notes", () => {
  assertEquals(draw(MIXED).split("\n").slice(3), [
    "≡ 1 cached  ● 1 running  ⊘ 1 blocked  ✗ 1 failed",
    "",
    "Step 1 1/1",
    "└─ ≡ schema  Do it  cached  chadi-backend",
    "Step 2 0/2",
    "├─ ✗ api     Do it   ↻1 7s  chadi-backend  ← schema",
    "│  └─ Port in use",
    "└─ ● ui      Do it     10s  chadi-backend  ← schema",
    "   ├─ Q: Dark mode?",
    "   │  └─ A: Yes",
    "   └─ Side topic: icons",
    "      └─ Try SVG",
    "Step 3 0/1",
    "└─ ⊘ review  Do it          chadi-backend  ← api, ui",
    "",
    "✗ Check test exited with 1",
    "○ Check lint has not run",
  ]);
  assertStringIncludes(draw(MIXED), "1/4 done in 1m 15s");
});

Deno.test("drawRun() outlines a backlog by epic and feature", () => {
  const groups = ["Accounts/Login", "Billing", "Accounts/Login", "Accounts/Reset", undefined];
  const view = viewOf(groups.map((group, at) => ({ id: `t${at}`, group })));
  assertEquals(draw(view, { columns: 24 }).split("\n").slice(5).map((l) => l.split("  Do")[0]), [
    ...["Accounts 0/3", "├─ Login 0/2", "│  ├─ · t0", "│  └─ · t2", "└─ Reset 0/1", "   └─ · t3"],
    ...["Billing 0/1", "└─ · t1   ", "Ungrouped 0/1", "└─ · t4   "],
  ]);
});

Deno.test("drawRun() keeps failed and running tasks when rows are short", () => {
  const tasks = Array.from({ length: 500 }, (_, n) => ({ id: `t${n}`, status: "completed" }));
  Object.assign(tasks[400], { status: "failed", error: "Broke" });
  Object.assign(tasks[450], { status: "running", startedAt: START });
  assertMatch(draw(viewOf(tasks), { rows: 12 }), /✗ t400[^]*● t450[^]*… 49\d more tasks$/);
});

Deno.test("drawRun() stays within any size, and stored text cannot drive the terminal", () => {
  const text = fc.array(fc.constantFrom("word ", "日本語", "👩‍💻", "\n", "\x1b[2J", "\u202e", "é"))
    .map((parts) => parts.join(""));
  const task = fc.record({
    id: text,
    description: text,
    error: text,
    group: fc.option(text, { nil: undefined }),
    status: fc.constantFrom("pending", "failed", "completed"),
  });
  const size = fc.record({
    columns: fc.integer({ min: 24, max: 140 }),
    rows: fc.integer({ min: 1, max: 50 }),
  });
  const fits = fc.property(fc.array(task), text, size, (drafts, note, { columns, rows }) => {
    const tasks = drafts.map((draft, at) => ({ ...draft, id: at + draft.id }));
    const view = viewOf(tasks, {
      notes: [{ task: tasks[0]?.id, topic: note, text: note, answer: note }],
      attempts: tasks.map(({ id }) => attempt(id, 0, 4000, "failed")),
    });
    const lines = draw(view, { columns, rows }).split("\n");
    assert(lines.length <= rows);
    assertEquals(
      lines.filter((line) => widthOf(line) > columns || /[\p{Cc}\u202e]/u.test(line)),
      [],
    );
  });
  fc.assert(fits, { seed: 4, numRuns: 150 });
});

Deno.test("widths count wide characters twice, and times carry over", () => {
  assertEquals([widthOf("日本é👩‍💻"), fit("日本語です", 6)], [7, "日本…"]);
  assertEquals([400, 59_600, 3_600_000, 9e7].map(duration), ["0.4s", "1m 00s", "1h 00m", "1d 01h"]);
});

Deno.test("criticalPath() follows time taken rather than the number of tasks", () => {
  const view = viewOf([
    { id: "a" },
    { id: "b", dependsOn: ["a"] },
    { id: "slow" },
    { id: "end", dependsOn: ["b", "slow"] },
  ], { attempts: [attempt("a", 0, 1), attempt("b", 1, 2), attempt("slow", 0, 5)] });
  const { tasks, durationMs } = criticalPath(taskRowsOf(view, now));
  assertEquals([tasks.map(({ id }) => id), durationMs], [["slow", "end"], 5000]);
});

Deno.test("drawMermaid() draws every edge, and no task's text becomes syntax", () => {
  const hostile = 'x"] --> evil["<img> `a` %%{init}%%\nclick';
  const chart = drawMermaid(viewOf([{ id: "end" }, { id: hostile, dependsOn: ["end"] }]), now);
  assertEquals(chart.match(/.*-->.*/g), ["  t0 --> t1"]);
  assertMatch(chart, /\n {4}t1\["[^"<`%]+<br>Do it"\]:::waiting\n/);
});
