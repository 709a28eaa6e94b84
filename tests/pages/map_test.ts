import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stronglyConnectedComponents } from "../../src/code/engine/map/cycles.ts";
import { viewsOf } from "../../src/code/engine/map/views.ts";
import { scratch } from "../support/scratch.ts";
import { chromiumPath, needs } from "../support/needs.ts";

const MARKUP = "<img src=x onerror=alert(1)>$&";
const APP = {
  "ui/page.ts": `import "../core/a";\nexport function render() {}`,
  "core/a.ts": `import "./b";\nimport type { Page } from "../ui/page";`,
  "core/b.ts": `import "./a";\nexport const later = () => import("../ui/page");`,
  "core/odd.ts": `class Odd { "</script>${MARKUP}"() {} }`,
};

Deno.test("map reports the cycles that exist as files load, and no others", async () => {
  await using project = await scratch(APP);
  const { path, files, dependencies, cycles } = await project.json(["map"]);
  assertEquals([files, dependencies], [4, 5]);
  assertEquals(cycles.map(({ loop }) => loop.sort()), [["core/a.ts", "core/b.ts"]]);
  assert(!/<img|(src|href)="http/.test(await Deno.readTextFile(path)));
  assertEquals(await project.git("status", "--porcelain"), "");
});

Deno.test("map --output replaces an earlier map but nothing else", async () => {
  await using project = await scratch({ "index.html": "mine" });
  for (const _ of [1, 2]) assert((await project.json(["map", "--output", "out/map.html"])).ok);
  for (const taken of ["index.html", "out"]) {
    assertEquals((await project.json(["map", "--output", taken])).code, "conflict");
  }
  assertEquals(await project.read("index.html"), "mine");
});

needs("Chromium")("in a browser the map drills down, searches, and shows names as text", {
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  await using project = await scratch({ ...APP, "ui/menu.ts": "", "ui/form.ts": "" });
  const { path } = await project.json(["map"]);
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    env: { ...project.env, XDG_CACHE_HOME: join(project.dir, "cache") },
  });
  try {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(pathToFileURL(path).href);
    assertEquals(await page.locator(".card b").allTextContents(), ["ui/", "core/"]);
    await page.locator(".card", { hasText: "core/" }).click();
    await page.getByRole("link", { name: "Open" }).click();
    await page.locator(".card", { hasText: "odd.ts" }).click();
    await page.getByRole("heading", { name: "odd.ts" }).waitFor();
    assertStringIncludes(await page.locator("#panel").innerText(), MARKUP);
    assertEquals(await page.locator("#lines g").count(), 0);
    await page.keyboard.press("/");
    await page.keyboard.type("rend");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "page.ts" }).waitFor();
    assertEquals([faults, await page.locator("img").count()], [[], 0]);
  } finally {
    await browser.close();
  }
});

const GRAPHS = fc.array(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), {
  minLength: 12,
  maxLength: 12,
});

Deno.test("tangles() groups exactly the nodes that reach each other", () => {
  fc.assert(
    fc.property(GRAPHS, (next) => {
      const reach = next.map((targets) => new Set(targets));
      for (const set of reach) {
        for (const node of set) next[node].forEach((target) => set.add(target));
      }
      const groups = stronglyConnectedComponents(next);
      for (const a of next.keys()) {
        for (let b = 0; b < a; b++) {
          const together = groups.some((group) => group.includes(a) && group.includes(b));
          assertEquals(together, reach[a].has(b) && reach[b].has(a));
        }
      }
    }),
    { seed: 1 },
  );
});

Deno.test("every file has a card, and every card of a view one place", () => {
  const folders = fc.array(fc.array(fc.constantFrom("a/", "b/"), { maxLength: 3 }), {
    minLength: 12,
    maxLength: 12,
  });
  fc.assert(
    fc.property(GRAPHS, folders, (next, folders) => {
      const files = next.map((uses, id) => (
        { path: `${folders[id].join("")}${id}.ts`, test: id === 0, symbols: [], uses, guesses: [] }
      ));
      const views = new Map(viewsOf(files, next.map((uses) => new Set(uses))));
      const reached = new Set([""]);
      for (const key of reached) views.get(key)?.cards.forEach((card) => reached.add(card));
      assert(files.every(({ path }) => reached.has(path)));
      for (const { cards, rows, tests, apart } of views.values()) {
        assertEquals([...rows.flat(), ...tests, ...apart].sort((a, b) => a - b), [...cards.keys()]);
      }
    }),
    { seed: 1 },
  );
});
