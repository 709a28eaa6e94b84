import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { coveredBy } from "../../src/lib/globs.ts";
import { OwnedPaths } from "../../src/runs/engine/tasks/ownership.ts";
import { readGoal } from "../../src/runs/engine/planning/reading/goal.ts";
import { riskOf } from "../../src/runs/engine/risk.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

const GO_SERVICE = {
  "go.mod": "module shop\n",
  "README.md": "# Shop\nWe recieve orders.\n",
  "cmd/shop/main.go": "package main\nfunc main() {}\n",
  "internal/handlers/orders.go": "package handlers\nfunc CreateOrder() {}\n",
  "internal/store/orders.go": "package store\nfunc SaveOrder() {}\n",
  "internal/mail/send.go": "package mail\nfunc Send() {}\n",
};
const MONOREPO = {
  "package.json": '{"workspaces":["apps/*","packages/*"],"scripts":{"test":"turbo test"}}',
  "apps/web/package.json": '{"dependencies":{"next":"15"}}',
  "apps/web/app/cart/page.tsx": "export default function CartPage() {}\n",
  "apps/web/app/api/cart/route.ts": "export function getCart() {}\n",
  "apps/admin/package.json": '{"dependencies":{"vite":"6"}}',
  "apps/admin/src/Users.tsx": "export function Users() {}\n",
  "packages/db/package.json": "{}",
  "packages/db/src/cart.ts": "export const cartTable = {};\n",
};

function ownerOf(plan, file: string) {
  return plan.tasks.find(({ wave, owns }) => wave === 1 && coveredBy(owns)(file))?.lane;
}

async function assertRunnable(mcp, plan) {
  for (const { taskIds } of plan.waves) {
    const held = new OwnedPaths();
    for (const { id, owns } of plan.tasks.filter((task) => taskIds.includes(task.id))) {
      assertEquals(held.clash(owns), undefined);
      held.add(id, owns);
    }
  }
  const run = await mcp.call("task_distribute", { tasks: plan.tasks, goal: plan.goal });
  assertEquals(run.tasks, plan.tasks.length);
  return run;
}

Deno.test("plan_feature in a Go service", async (t) => {
  await using project = await scratch(GO_SERVICE);
  await using mcp = await connect(project);

  await t.step("a typo is one task", async () => {
    const { tasks, lane } = await mcp.call("plan_feature", { goal: "Fix the typo in the README" });
    assertEquals([lane, tasks.length, tasks[0].owns], ["trivial", 1, ["README.md"]]);
  });
  await t.step("a feature is a contract, builders on real paths, a join and judges", async () => {
    const plan = await mcp.call("plan_feature", {
      goal: "Add an endpoint to cancel orders and store the reason in the database",
    });
    assertEquals(plan.waves.map(({ name }) => name), [
      "contract",
      "build",
      "integration",
      "verify",
    ]);
    assertEquals(ownerOf(plan, "internal/handlers/cancel.go"), "backend");
    assertEquals(ownerOf(plan, "internal/store/orders.go"), "data");
    assertEquals(ownerOf(plan, "internal/mail/send.go"), undefined);
    assertEquals(plan.guessed, ["size", "lanes"]);
    assertStringIncludes(
      (await assertRunnable(mcp, plan)).assignments[0].prompt,
      "internal/handlers/orders.go",
    );
  });
  await t.step("a file that the goal names is what the builder owns", async () => {
    const { tasks } = await mcp.call("plan_feature", { goal: "Log each order in send.go" });
    assertEquals(tasks[0].owns, ["internal/mail/send.go", "internal/mail/send_test.go"]);
  });
  await t.step("a goal in another language is planned from the lanes given", async () => {
    const plan = await mcp.call("plan_feature", {
      goal: "添加取消订单功能",
      lanes: ["backend", "data"],
      size: "standard",
    });
    assertEquals([plan.guessed, plan.shape], [[], "two-lane"]);
    await assertRunnable(mcp, plan);
  });
  await t.step(
    "sensitive work waits for a person even if only its tasks are passed on",
    async () => {
      const plan = await mcp.call("plan_feature", { goal: "Add password login" });
      assertEquals((await assertRunnable(mcp, plan)).state, "awaiting approval");
    },
  );
});

Deno.test("plan_feature in a monorepo keeps to the packages that the goal is about", async () => {
  await using project = await scratch(MONOREPO);
  await using mcp = await connect(project);
  const plan = await mcp.call("plan_feature", {
    goal: "Add coupons to the cart page, API and schema",
    maxParallel: "2",
  });
  const files = [
    "apps/web/app/cart/page.tsx",
    "apps/web/app/api/cart/route.ts",
    "packages/db/src/cart.ts",
    "apps/admin/src/Users.tsx",
  ];
  assertEquals(files.map((file) => ownerOf(plan, file)), [
    "frontend",
    "backend",
    "data",
    undefined,
  ]);
  await assertRunnable(mcp, plan);
  const { unblocked } = await mcp.call("task_record", {
    taskId: "w0-contract",
    status: "completed",
  });
  assertEquals(unblocked.length, 2);
});

Deno.test("plan_feature in an empty repository says that it guessed, and deploys only when asked", async () => {
  await using project = await scratch();
  await using mcp = await connect(project);
  const goal = "Build a full-stack todo app";
  const plan = await mcp.call("plan_feature", { goal });
  assertStringIncludes(plan.notes.join(), "paths are guessed");
  assert(plan.tasks.every(({ gate }) => !gate));
  await assertRunnable(mcp, plan);
  assert((await mcp.call("plan_feature", { goal, includeDeploy: true })).tasks.at(-1).gate);
});

Deno.test("plan_feature gives each builder the files that its framework requires", async () => {
  await using next = await scratch({
    "package.json": '{"dependencies":{"next":"15","prisma":"6"}}',
    "prisma/schema.prisma": "model Order { id Int @id }\n",
    "src/app/page.tsx": "export default function Home() {}\n",
    "src/app/api/orders/route.ts": "export function GET() {}\n",
    "src/lib/orders.ts": "export function listOrders() {}\n",
  });
  const plan = await next.json([
    "plan",
    "Add a wishlist with a database table, API route and page",
  ]);
  const files = [
    "prisma/schema.prisma",
    "src/app/api/wishlist/route.ts",
    "src/app/wishlist/page.tsx",
  ];
  assertEquals(files.map((file) => ownerOf(plan, file)), ["data", "backend", "frontend"]);

  await using django = await scratch({
    "manage.py": "",
    "orders/models.py": "class Order: pass\n",
    "orders/views.py": "def order_list(): pass\n",
    "blog/models.py": "class Post: pass\n",
  });
  const { tasks } = await django.json(["plan", "Add a discount column to orders"]);
  const owned = coveredBy(tasks.flatMap(({ owns }) => owns));
  assertEquals(["orders/models.py", "orders/migrations/2.py", "blog/models.py"].map(owned), [
    true,
    true,
    false,
  ]);
});

Deno.test("riskOf() reads any language, and asks the paths about a word with two senses", () => {
  const cases = [
    ["Change the password label colour", [], true],
    ["Remove the users table", [], true],
    ["Añade el inicio de sesión con contraseña", [], true],
    ["Zahlungsabwicklung hinzufügen", [], true],
    ["添加头像上传", [], true],
    ["パスワードの再設定を追加", [], true],
    ["Korjaa virhe", ["app/(login)/actions.ts"], true],
    ["Allow attachments", ["components/chat.tsx"], true],
    ["Allow attachments", ["src/**"], true],
    ["Allow attachments", [], true],
    ["Limit binary attachments", ["packages/parser/lib/binary.ts", "test/parser.js"], false],
    ["Update Next.js to version 15", [], false],
    ["Fix a typo on the login page", ["app/login/page.tsx"], false],
  ];
  assertEquals(cases.map(([goal, paths]) => [goal, paths, riskOf(goal, paths).heavy]), cases);
});

Deno.test("readGoal() reads a deploy only where one is asked for", () => {
  const deploys = [
    "Sort orders, ship date first",
    "Add search and deploy",
    "Add search, do not deploy",
  ];
  assertEquals(deploys.map((goal) => readGoal(goal, {}).deploy), [false, true, false]);
});
