import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { hooked, SCOPE, TASK } from "./support.ts";

/** A conversation that began with /grind and has started a run of its own. */
async function grinding(project, id = "one") {
  const window = project.window(id);
  await window.say("/grind make it pass");
  await window.call("task_distribute", { tasks: [TASK], goal: id });
  return window;
}

Deno.test("the loop holds a project's first /grind until its files are verified", async () => {
  await using project = await hooked();
  const window = await grinding(project);
  const reason = await window.stop();
  assertStringIncludes(reason, 'finish "fix"');
  await window.say(reason);
  await project.write({ "src/fixed": "1" });
  await window.call("verify", { taskId: "fix" });
  const { run, outcome } = await window.call("task_record", { taskId: "fix", status: "completed" });
  assertEquals(outcome, "verified");

  await project.write({ "src/fixed": "2" });
  await project.commit();
  assertStringIncludes(await window.stop(), 'ran before "src/fixed" changed');
  await window.call("verify", { run });
  assertEquals(await window.stop(), undefined);
  await project.write({ "src/fixed": "3" });
  assertEquals(await window.stop(), undefined);
});

Deno.test("the loop lets go", async (t) => {
  await using project = await hooked();

  await t.step("of a question, and holds again only once the answer led to work", async () => {
    const window = await grinding(project, "question");
    const asking = { last_assistant_message: "The deploy needs a login. Can you sign in?" };
    assertEquals(await window.stop(asking), undefined);
    await window.say("Done, go on");
    await window.call("task_record", { taskId: "fix", status: "running" });
    assert(await window.stop());
    await window.call("run_control", { action: "note", text: "Which account?" });
    assertEquals(await window.stop(), undefined);
    await window.say("Lass es bleiben");
    assertEquals(await window.stop(), undefined);
  });

  await t.step("at the third stop with nothing changed, and says so", async () => {
    const window = await grinding(project, "stalled");
    assert(await window.stop() && await window.stop());
    const { decision, systemMessage } = await window.send("stop");
    assertEquals(decision, undefined);
    assertStringIncludes(systemMessage, "nothing changed");
  });

  await t.step("sooner when the harness says that it was already held", async () => {
    const window = await grinding(project, "prolonged");
    assert(await window.stop());
    assertEquals(await window.stop({ stop_hook_active: true }), undefined);
  });

  await t.step("after a cancel, even one that names the command", async () => {
    const window = await grinding(project, "cancelled");
    await window.say("cancel /grind");
    assertEquals(await window.stop(), undefined);
  });

  await t.step("of other windows, subagents, and runs begun without the command", async () => {
    const window = await grinding(project, "owner");
    const other = project.window("other");
    await other.say("/grind");
    await other.call("run_control", { action: "show" });
    assertEquals(await other.stop(), undefined);
    await other.call("task_record", { taskId: "fix", status: "running" });
    assertEquals(await other.stop(), undefined);
    assertEquals(await window.stop({ agent_id: "a1" }), undefined);
    assertEquals(await window.stop({ background_tasks: [{ type: "subagent" }] }), undefined);
    assert(await window.stop());
  });

  await t.step("while it waits for approval, and holds again after it", async () => {
    const window = await grinding(project, "approval");
    await window.call("scope_set", { ...SCOPE, confidence: 0.2 });
    assertEquals(await window.stop(), undefined);
    await window.say("approve");
    assert(await window.stop());
  });

  await t.step("of a run that failed, or was handed off", async () => {
    const failing = await grinding(project, "failed");
    await failing.call("task_record", { taskId: "fix", status: "failed", error: "Needs a login" });
    assertEquals(await failing.stop(), undefined);
    const leaving = await grinding(project, "handoff");
    await leaving.call("run_control", { action: "handoff" });
    assertEquals(await leaving.stop(), undefined);
  });

  await t.step("below the harness's own limit, however much changes", async () => {
    const window = await grinding(project, "busy");
    let holds = 0;
    while (holds < 9 && await window.stop()) await project.write({ "src/try": `${holds++}` });
    assertEquals(holds, 7);
  });
});

Deno.test("the loop lets go of a finished run that no check could verify", async () => {
  await using project = await hooked({ checks: {} });
  const window = project.window();
  await window.say("/graph tidy");
  await window.call("task_distribute", { tasks: [{ id: "a", description: "Tidy" }] });
  assert(await window.stop());
  await window.call("task_record", { taskId: "a", status: "completed" });
  assertEquals(await window.stop(), undefined);
});
