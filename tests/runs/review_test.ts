import { assertEquals, assertStringIncludes } from "@std/assert";
import { statusOf } from "../../src/runs/engine/tasks/reviews.ts";
import { cartWith, shop, TAX, testsOf, TOTAL } from "../checks/proof_support.ts";
import { scratch } from "../support/scratch.ts";

Deno.test("statusOf() takes the gravest status that an answer states, and none from a sentence", () => {
  for (
    const [answer, status] of [
      ["pass\n\nNo defects", "pass"],
      ["1. **Pass**. Each criterion is met", "pass"],
      ["I reviewed the diff.\n\nVerdict: fix\n\nInjection at a.js:1", "fix"],
      ["## Review\n\n**fix**: injection at a.js:1", "fix"],
      ["## Verdict\n\nPass", "pass"],
      ["FAIL: injection at a.js:1", "fix"],
      ["pass on style. Overall verdict: fix", "fix"],
      ["I could not finish this task. Status: blocked. Only a note was added.", "blocked"],
      ["done\n\n```yaml\nstatus: blocked\n```", "done"],
      ["Fix applied to the parser", undefined],
      ["Failed logins are now counted", undefined],
      ["pass the token to the client, or it breaks", undefined],
      ["I could not read the files, so I reviewed nothing.", undefined],
      ["Added the column status: blocked or open", undefined],
    ]
  ) assertEquals(statusOf(answer), status, answer);
});

Deno.test("a review gets the diff, the criteria and the proof, and counts only with a pass", async () => {
  await using project = await shop();
  const tasks = [{ id: "build" }, { id: "review", agent: "chadi-reviewer", dependsOn: ["build"] }];
  const { run } = await project.call("task_distribute", { goal: "Raise the tax", tasks });
  await project.call("scope_set", {
    run,
    behavior: "Tax is 25",
    acceptance: ["100 pays 25"],
    paths: ["src", "test"],
    confidence: 1,
  });
  await project.write({
    "src/cart.js": cartWith(25),
    "test/cart.test.js": testsOf({ tax: TAX.replace("20", "25"), total: TOTAL }),
  });
  await project.call("verify");
  const record = (taskId, result) =>
    project.call("task_record", { taskId, status: "completed", result });
  assertStringIncludes(
    (await record("build", "I ran out of time. Status: blocked")).error,
    "says blocked",
  );
  await record("build", "done");

  const { brief } = await project.call("task_record", { taskId: "review", status: "running" });
  for (
    const part of [
      "100 pays 25",
      "+  return amount * 25",
      'changedExpectations: "test/cart.test.js > tax"',
      "Look at",
    ]
  ) {
    assertStringIncludes(brief, part);
  }
  assertStringIncludes(
    (await record("review", "Looked at it.\n\nVerdict: fix")).error,
    "found defects",
  );
  assertStringIncludes(
    (await record("review", "I could not read the files")).error,
    "ask it again",
  );
  assertStringIncludes((await record("review", "Seems fine")).error, "the task has failed");
  await project.call("run_control", { action: "retry" });
  assertEquals((await record("review", "pass")).outcome, "verified");
});

Deno.test("the goal and the paths make a run heavy, whatever lane is given", async () => {
  for (
    const [goal, task, state] of [
      ["Add Stripe checkout", {}, "awaiting approval"],
      ["Tidy the helpers", { owns: ["src/auth/session.ts"] }, "awaiting approval"],
      ["Tidy the helpers", { owns: ["src/author.ts", "docs/auth.md"] }, "open"],
      ["Explain how log-in works", { agent: "chadi-explorer" }, "open"],
    ]
  ) {
    await using project = await scratch();
    const request = { goal, lane: "trivial", tasks: [{ id: "t", ...task }] };
    assertEquals(
      (await project.json(["call", "task_distribute", JSON.stringify(request)])).state,
      state,
      goal,
    );
  }
});
