import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { cartWith, shop, TAX, testsOf, TOTAL } from "./proof_support.ts";

const FILE = "test/cart.test.js";
const DELETED = { [FILE]: testsOf({ total: TOTAL }) };
const PLAN = { goal: "Mend the tax", tasks: [{ id: "fix", checks: ["test"] }] };
const DONE = { taskId: "fix", status: "completed", lesson: "Rates are in percent" };

Deno.test("a weakened test keeps a task open until a person accepts it", async () => {
  await using project = await shop(25);
  await project.call("task_distribute", PLAN);
  await project.write(DELETED);
  const { passed, next } = await project.call("verify", { taskId: "fix" });
  assertEquals(passed, false);
  for (const way of ["Restore", '"approve"', '"failed"']) assertStringIncludes(next, way);
  assertStringIncludes((await project.call("task_record", DONE)).error, "1 weakened test");
  assertEquals((await project.cli(["gate"])).code, 1);

  assertStringIncludes((await project.say("approve")).stdout, "1 weakened test");
  assertEquals((await project.call("task_record", DONE)).outcome, "verified");
  assert((await project.json(["audit", "verify"])).intact);
});

Deno.test("a yes is for the test as it was shown, and for nothing said since", async () => {
  await using project = await shop(25);
  await project.write({
    [FILE]: testsOf({ tax: "assert.ok(cart.taxOn(100) >= 20);", total: TOTAL }),
  });
  await project.verifies(false, { weakened: ["tax"] });
  await project.say("Now plan the checkout page");
  await project.say("approve");
  await project.verifies(false, { weakened: ["tax"] });
  await project.say("approve");
  await project.verifies(true, { weakened: ["tax"] });
  await project.write({ [FILE]: testsOf({ tax: "", total: TOTAL }) });
  await project.verifies(false, { weakened: ["tax"] });
});

Deno.test("neither a commit, a new conversation nor a new run makes a weakened test the base", async () => {
  await using project = await shop(25);
  await project.write(DELETED);
  await project.verifies(false, { weakened: ["tax"] });
  await project.commit();
  await project.hook("start");
  await project.verifies(false, { weakened: ["tax"] });
  await project.call("task_distribute", PLAN);
  await project.verifies(false, { weakened: ["tax"] });
  await project.write({ [FILE]: testsOf({ tax: TAX, total: TOTAL }), "src/cart.js": cartWith(20) });
  await project.verifies(true, { failToPass: ["tax"] });
});

Deno.test("the base is the files as the conversation found them, until another branch arrives", async () => {
  await using project = await shop();
  await project.cli(["memory", "store", "Prices are in cents"]);
  await project.write({
    [FILE]: testsOf({ tax: TAX, total: TOTAL, mine: "assert.ok(cart.round);" }),
  });
  await project.hook("start");
  await project.write({ [FILE]: testsOf({ tax: TAX, total: TOTAL }) });
  await project.commit();
  await project.hook("start", { source: "compact" });
  await project.verifies(false, { weakened: ["mine"] });

  await project.git("checkout", "-qb", "theirs");
  await project.write({ [FILE]: testsOf({ tax: `t.skip();`, total: TOTAL }) });
  await project.commit();
  await project.git("checkout", "-q", "main");
  await project.git("merge", "-q", "theirs");
  await project.verifies(true);
});

Deno.test("a run's base holds the user's uncommitted tests, also outside git", async () => {
  await using project = await shop(25, {}, { git: false });
  await project.call("task_distribute", PLAN);
  await project.write(DELETED);
  await project.verifies(false, { weakened: ["tax"] });
});

Deno.test("a known failure blocks nothing, hides no other, and lapses when the test passes", async () => {
  const command = "node --test && node -e \"require('./src/cart.js').total([])\"";
  await using project = await shop(25, {
    ".graphyloop/config.json": JSON.stringify({ checks: { test: command } }),
  });
  await project.verifies(false, { alreadyFailing: ["tax"] });
  await project.say("approve");
  await project.write({ "src/cart.js": cartWith(25, "// More\n") });
  await project.verifies(true, { alreadyFailing: ["tax"] });

  await project.write({ "src/cart.js": cartWith(25).replace(", 0)", ")") });
  await project.verifies(false, { broken: ['check "test"'], alreadyFailing: ["tax"] });

  await project.write({ "src/cart.js": cartWith(20) });
  await project.verifies(true, { failToPass: ["tax"] });
  await project.write({ "src/cart.js": cartWith(25) });
  await project.verifies(false, { alreadyFailing: ["tax"] });
});

Deno.test("a run is verified only by all checks, and only then teaches memory", async () => {
  const checks = { lint: "node --check src/cart.js", test: "node --test" };
  await using project = await shop(25, { ".graphyloop/config.json": JSON.stringify({ checks }) });
  await project.call("task_distribute", { ...PLAN, tasks: [{ id: "fix", checks: ["lint"] }] });
  await project.write({ "src/cart.js": cartWith(24) });
  await project.call("verify", { taskId: "fix" });
  const { run, outcome } = await project.call("task_record", DONE);
  const lessons = async () => (await project.json(["memory", "list", "--type", "lesson"])).total;
  assertEquals([outcome, await lessons()], ["unverified", 0]);
  await project.write({ "src/cart.js": cartWith(20) });
  assertEquals([(await project.call("verify", { run })).outcome, await lessons()], ["verified", 1]);
});

Deno.test("gate --base judges a branch by its base's checks, and a maintainer can accept", async () => {
  await using project = await shop();
  await project.git("checkout", "-qb", "feature");
  await project.write({
    "src/cart.js": cartWith(25),
    [FILE]: testsOf({ tax: "assert.ok(cart.taxOn(100));", total: TOTAL }),
  });
  await project.commit();
  const gate = ["gate", "--base", "main"];
  await project.verifies(false, { weakened: ["tax"] }, [...gate, "--summary", "../summary.md"]);
  const summary = await project.read("../summary.md");
  for (const part of ["Weakened (1)", `-${TAX}`, "graphyloop:accept"]) {
    assertStringIncludes(summary, part);
  }
  await project.verifies(true, { weakened: ["tax"] }, [...gate, "--accept-weakened"]);
  await project.verifies(false, { weakened: ["tax"] }, gate);

  await project.write({
    [FILE]: testsOf({ tax: TAX, total: TOTAL }),
    ".graphyloop/config.json": JSON.stringify({ checks: { test: "node --version" } }),
  });
  await project.commit();
  await project.verifies(false, { broken: ["tax"] }, gate);
  assertStringIncludes((await project.json(["gate", "--base", "nowhere"])).error, "no such commit");
});

Deno.test("gate --base names a failure of the base as old, and leaves no evidence for a run", async () => {
  await using project = await shop(25);
  await project.verifies(false, { alreadyFailing: ["tax"] }, ["gate", "--base", "HEAD"]);
  await project.verifies(true, { alreadyFailing: ["tax"] }, [
    "gate",
    "--base",
    "HEAD",
    "--accept-failing",
  ]);
  await project.call("task_distribute", PLAN);
  await project.write(DELETED);
  await project.commit();
  await project.verifies(true, {}, ["gate", "--base", "HEAD"]);
  assertEquals((await project.call("task_record", DONE)).code, "needs-evidence");
});
