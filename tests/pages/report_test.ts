import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { pathToFileURL } from "node:url";
import { exportReport } from "../../src/pages/report/write.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { attempt, viewOf } from "./views.ts";
import { chromiumPath, needs } from "../support/needs.ts";

const HOSTILE = `</script></pre><img src=x onerror="document.title='owned'"> $& "'`;

/** How many pairs of the graph's nodes overlap, and whether the page scrolls sideways. */
function layoutFaults() {
  const boxes = [...document.querySelectorAll(".node rect")].map((r) => r.getBoundingClientRect());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const overlaps = boxes.flatMap((a, at) => boxes.slice(0, at).filter((b) => meet(a, b))).length;
  return { overlaps, overflows: document.documentElement.scrollWidth > innerWidth };
}

needs("Chromium")("the report in a browser", async (t) => {
  const { chromium } = await import("playwright-core");
  await using project = await scratch({
    ".graphyloop/config.json": JSON.stringify({ checks: { test: "git --version" } }),
  });
  await using server = await connect(project);
  await using browser = await chromium.launch({
    executablePath: chromiumPath(),
    env: { ...project.env, XDG_CACHE_HOME: project.home },
  });
  const page = await browser.newPage({ offline: true, viewport: { width: 1240, height: 700 } });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
  const open = (path: string) => page.goto(pathToFileURL(path).href);
  const record = (taskId: string, status: string, more = {}) =>
    server.call("task_record", { taskId, status, ...more });
  const assertTidy = async () => {
    for (const width of [390, 1240]) {
      await page.setViewportSize({ width, height: 700 });
      assertEquals(await page.evaluate(layoutFaults), { overlaps: 0, overflows: false });
    }
  };

  await t.step("shows five tasks with their proof, and keeps their text as text", async () => {
    const after = { plan: [], api: ["plan"], ui: ["plan"], constructor: ["api", "ui"], docs: [] };
    const tasks = Object.entries(after)
      .map(([id, dependsOn]) => ({ id, dependsOn, description: HOSTILE, checks: ["test"] }));
    await server.call("task_distribute", { tasks, goal: HOSTILE });
    const scope = { behavior: HOSTILE, acceptance: [HOSTILE], paths: ["src"], confidence: 1 };
    await server.call("scope_set", scope);
    await project.write({ "stray.txt": "" });
    await record("plan", "running");
    await server.call("verify");
    await record("plan", "completed", { result: HOSTILE });
    await open((await server.call("run_control", { action: "report" })).path);

    assertEquals(await page.textContent("h1"), HOSTILE);
    const count = (selector: string) => page.locator(selector).count();
    assertEquals(await Promise.all([".node", ".edge", ".bar", "img"].map(count)), [5, 4, 2, 0]);
    assertEquals(await page.locator("#critical a").allTextContents(), [
      "plan",
      "api",
      "constructor",
    ]);
    assertStringIncludes(await page.innerText("#files"), "stray.txt outside the scope");
    assertStringIncludes(await page.textContent("#checks"), "git version");
    assert(!(await page.innerText("#figures")).includes("Tokens"));
    await assertTidy();
  });

  await t.step("has a light and a dark look", async () => {
    const brightness = async (colorScheme: string) => {
      await page.emulateMedia({ colorScheme });
      const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      return Number(/\d+/.exec(colour)[0]);
    };
    assert(await brightness("light") > 200 && await brightness("dark") < 50);
  });

  await t.step("follows the run to its end, and keeps what the reader had open", async () => {
    await page.click('.node[href="#task-1"]');
    await page.fill("#filter", "api");
    await record("api", "running");
    await page.waitForSelector(".node.running.selected");
    assertStringIncludes(await page.innerText("#inspector"), "Running");
    assertEquals(await page.inputValue("#filter"), "api");
    for (const id of ["api", "ui", "constructor", "docs"]) await record(id, "completed");
    await page.waitForSelector("#state.verified");
    assertEquals(await page.getAttribute("body", "data-script"), "");
  });

  await t.step("shows 500 tasks apart, and finds the one that failed", async () => {
    const tasks = Array.from({ length: 500 }, (_, n) => ({
      id: `t${n}`,
      description: `Migrate package ${n}`,
      dependsOn: n === 0 ? [] : [`t${Math.floor((n - 1) / 4)}`],
    }));
    await server.call("task_distribute", { tasks, goal: "Migrate" });
    for (let n = 0; n < 7; n++) await record(`t${n}`, "completed");
    await record("t7", "failed", { error: "Type error" });
    await open((await server.call("run_control", { action: "report" })).path);
    assertEquals(await page.locator(".node").count(), 500);
    assertEquals(await page.locator(".node.blocked").count(), 4 + 16 + 31);
    await assertTidy();
    await page.click(".alert a");
    assertStringIncludes(await page.innerText("#inspector"), "Type error");
    await page.fill("#filter", "package 499");
    assertEquals(await page.locator(".task:visible > summary > b").allTextContents(), ["t499"]);
  });

  await t.step(
    "lays out a long chain and unrelated tasks, and adds up reported tokens",
    async () => {
      const usage = { inputTokens: 1000, outputTokens: 200 };
      for (const [length, chained] of [[500, true], [20, true], [20, false], [0, false]] as const) {
        const tasks = Array.from({ length }, (_, n) => ({
          id: `t${n}`,
          dependsOn: chained && n > 0 ? [`t${n - 1}`] : [],
        }));
        const attempts = [1, 2].map((n) => ({ ...attempt(`t${n}`, 0, n), usage }));
        const { path } = await exportReport(
          viewOf(tasks, { attempts }),
          `${project.dir}/page.html`,
        );
        await open(path);
        await assertTidy();
        assertStringIncludes(await page.innerText("#figures"), "2.4K");
      }
    },
  );

  assertEquals(faults, []);
});
