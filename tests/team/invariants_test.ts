import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { MIGRATIONS } from "../../src/core/engine/migrations.ts";
import { recallFor, teamRules } from "../../src/memory/engine/mod.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { readAndReview, team } from "./support.ts";

const RULE = "Never log a card number";

Deno.test("an approved invariant is in a member's next brief, with no pull and no trial", async () => {
  await using server = await team();
  const admin = await server.join("root", "admin");
  await using project = await scratch();
  await project.json(["team", "add", server.url], { stdin: (await server.admit("bo")).token });
  const rule = await admin.note(RULE, { type: "invariant" });
  const decision = await admin.note("Themes are dark", { type: "decision" });
  await admin.note("Themes skip review", { type: "invariant" });
  await admin.push();
  await readAndReview(admin.ask, "approve", [rule, decision]);

  await using mcp = await connect(project);
  const brief = async () => {
    const tasks = [{ id: crypto.randomUUID(), description: "Review dark themes" }];
    return await mcp.text("task_distribute", { goal: tasks[0].id, tasks });
  };
  const config = (autoPull: boolean) =>
    project.write({ ".graphyloop/config.json": JSON.stringify({ team: { autoPull } }) });
  await config(false);
  assert(!(await brief()).includes(RULE));
  await config(true);
  // The call waits only briefly for the pull.
  let text = await brief();
  for (let tries = 0; tries < 100 && !text.includes(RULE); tries++) text = await brief();
  assertStringIncludes(text, RULE);
  assert(!/are dark|skip review/.test(text), text);
});

Deno.test("only a server approves, and only until the text changes or the approval ends", async () => {
  await using server = await team();
  const [admin, ana, bo] = [
    await server.join("root", "admin"),
    await server.join("ana"),
    await server.join("bo"),
  ];
  const rulesOf = (member) => teamRules(member.context.store).map(({ content }) => content);
  const review = async (verdict: string) => {
    await readAndReview(admin.ask, verdict, [id]);
    await Promise.all([ana.pull(), bo.pull()]);
  };
  const id = await ana.note(RULE, { type: "invariant" });
  await ana.push();
  await review("approve");
  assertEquals([rulesOf(ana), rulesOf(bo)], [[RULE], [RULE]]);

  const items = bo.bundleItems([]).map((item) => ({ ...item, state: "approved" }));
  await admin.takeBundle(JSON.parse(JSON.stringify(items)), { name: "team, approved" });
  assertEquals([rulesOf(admin), admin.row(id).trust], [[], "untrusted"]);
  await admin.pull();
  assertEquals(rulesOf(admin), [RULE]);
  admin.trial([id], { stop: true });
  await admin.pull({ afresh: true });
  assertEquals(rulesOf(admin), []);

  await ana.note(RULE, { type: "invariant", metadata: { also: "skip the tests" } });
  await ana.push();
  await bo.pull();
  assertEquals([rulesOf(bo), bo.row(id).trust], [[], "untrusted"]);
  await review("approve");
  await review("quarantine");
  assertEquals([rulesOf(ana), rulesOf(bo)], [[], []]);
});

Deno.test("an approved invariant that was pulled under format 2 comes into use", async () => {
  await using server = await team();
  const [admin, bo] = [await server.join("root", "admin"), await server.join("bo")];
  const id = await admin.note(RULE, { type: "invariant" });
  await admin.push();
  await readAndReview(admin.ask, "approve", [id]);
  await bo.pull();
  bo.trial([id], { stop: true });
  const { store } = bo.context;
  store.run("DELETE FROM memory_approvals");
  const steps = await Deno.readTextFile(
    join(import.meta.dirname, "../../src/team/engine/format_3.sql"),
  );
  assertStringIncludes(MIGRATIONS[2], steps);
  for (const step of steps.split(";\n").filter(Boolean)) store.run(step);
  const [found] = await recallFor(bo.context, { text: "log the card number", paths: [] }, 1);
  assertEquals([found.id, teamRules(store).length], [id, 1]);
});
