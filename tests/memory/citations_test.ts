import { assertEquals, assertRejects } from "@std/assert";
import * as fc from "fast-check";
import { capture } from "../../src/memory/engine/citations/capture.ts";
import { checkMemories } from "../../src/memory/engine/citations/check.ts";
import { Judge } from "../../src/memory/engine/citations/judge.ts";
import { tidy } from "../../src/memory/engine/tidy.ts";
import { scratch } from "../support/scratch.ts";
import { memoryProject } from "./support.ts";

const TOTAL = `function total(items) {
  const prices = items.map((item) => item.price * item.quantity);
  const sum = prices.reduce((left, right) => left + right, 0);
  return Math.round(sum);
}
`;
const OTHER = `function label(item) {\n  return item.name.toUpperCase();\n}\n`;
const CART = `${TOTAL}\n${OTHER}`;

/** Cites `references`, applies `edits` (null deletes), and gives each one's state and new place. */
async function after(files, references: string[], edits) {
  await using project = await scratch(files, { git: false });
  const citations = await Promise.all(references.map((one) => capture(project.root, one)));
  for (const [path, text] of Object.entries(edits)) {
    await (text === null
      ? Deno.remove(`${project.root}/${path}`)
      : project.write({ [path]: text }));
  }
  const { files: judged } = await new Judge(project.root).all(citations);
  return judged.map(({ state, now }) => now ? `${state} ${now}` : state);
}

const CASES = {
  "nothing changed": [{}, "fresh", "fresh", "fresh"],
  "the file was saved with a BOM and CRLF": [
    { "cart.js": `\ufeff${CART.replaceAll("\n", "\r\n")}` },
    "fresh",
    "fresh",
    "fresh",
  ],
  "a formatter changed the indent": [
    { "cart.js": CART.replaceAll("  ", "\t") },
    "fresh",
    "fresh",
    "fresh",
  ],
  "other code changed": [{ "cart.js": CART.replace("Upper", "Lower") }, "stale", "fresh", "fresh"],
  "the code changed": [{ "cart.js": CART.replace("round", "floor") }, "stale", "stale", "stale"],
  "the code moved down": [
    { "cart.js": `${OTHER}\n${TOTAL}` },
    "stale",
    "relocated cart.js:6-8",
    "fresh",
  ],
  "the function was renamed": [
    { "cart.js": CART.replace("total", "amount") },
    "stale",
    "fresh",
    "relocated cart.js#amount",
  ],
  "the function moved to another file": [
    { "cart.js": OTHER, "sum.js": `export ${TOTAL}` },
    "stale",
    "relocated sum.js:2-4",
    "relocated sum.js#total",
  ],
  "the file was renamed": [
    { "cart.js": null, "lib/basket.ts": CART },
    "relocated lib/basket.ts",
    "relocated lib/basket.ts:2-4",
    "relocated lib/basket.ts#total",
  ],
  "the file was renamed and the code changed": [
    { "cart.js": null, "basket.js": CART.replace("round", "floor") },
    "stale basket.js",
    "stale basket.js",
    "stale basket.js",
  ],
  "the function was deleted": [{ "cart.js": OTHER }, "stale", "stale", "missing"],
  "the file was deleted": [{ "cart.js": null }, "missing", "missing", "missing"],
};

for (const [change, [edits, ...states]] of Object.entries(CASES)) {
  Deno.test(`a file, a span and a symbol are judged rightly when ${change}`, async () => {
    const references = ["cart.js", "cart.js:2-4", "cart.js#total"];
    assertEquals(await after({ "cart.js": CART }, references, edits), states);
  });
}

Deno.test("an edited span is not mistaken for its untouched twin", async () => {
  const twins = (second) => `a()\nb()\nretry(3)\nc()\nd()\nretry(${second})\ne()\n`;
  const states = await after({ "a.js": twins(3) }, ["a.js:3", "a.js:6"], { "a.js": twins(5) });
  assertEquals(states, ["fresh", "stale"]);
});

Deno.test("a deleted function is not mistaken for a look-alike that was there before", async () => {
  const twin = TOTAL.replace("total", "subtotal");
  assertEquals(await after({ "a.js": TOTAL + twin }, ["a.js#total"], { "a.js": twin }), [
    "missing",
  ]);
});

Deno.test("in Python a changed indent, or a line added at the end, changes a function", async () => {
  const code = "def pay(order):\n    if order.due:\n        charge(order)\n        mail(order)\n";
  for (const edited of [code.replace("    mail", "mail"), `${code}    log(order)\n`]) {
    assertEquals(await after({ "a.py": code }, ["a.py#pay"], { "a.py": edited }), ["stale"]);
  }
});

Deno.test("an edited method is not mistaken for the same method of another class", async () => {
  const method = (name, limit) =>
    `class ${name} {\n  // Tries\n  run() {\n    retry(${limit});\n  }\n}\n`;
  const [before, edited] = [3, 5].map((limit) => method("A", limit) + method("B", 3));
  const states = await after({ "a.js": before }, ["a.js#A.run", "a.js#B.run"], { "a.js": edited });
  assertEquals(states, ["stale", "fresh"]);
});

Deno.test("symbols are cited in other languages, methods by their type", async () => {
  const files = {
    "a.go": "package a\n\nfunc (c *Cart) Total() int {\n\treturn 1\n}\n",
    "a.rs": "struct Cart;\nimpl Cart {\n    fn total(&self) -> u8 {\n        1\n    }\n}\n",
    "A.java": "class Cart {\n  int total() {\n    return 1;\n  }\n}\n",
  };
  const references = ["a.go#Cart.Total", "a.rs#Cart::total", "A.java#total"];
  const edited = (change) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));
  assertEquals(await after(files, references, edited((text) => `${text}// End\n`)), [
    "fresh",
    "fresh",
    "fresh",
  ]);
  assertEquals(await after(files, references, edited((text) => text.replace("1", "2"))), [
    "stale",
    "stale",
    "stale",
  ]);
});

Deno.test("a citation may be written as other tools print it", async () => {
  await using memory = await memoryProject({ "a.py": "class Cart:\n    def total(self): ...\n" });
  await memory.store("Totals are cents", {
    files: ["a.py:Cart.total", "a.py::Cart", "a.py:L1-L2"],
  });
  const [{ files }] = await memory.search("cents");
  assertEquals(files.map(({ cites }) => cites), ["a.py#Cart.total", "a.py#Cart", "a.py:1-2"]);
});

Deno.test("any edit inside a span is flagged, and none outside it", async () => {
  await using project = await scratch({}, { git: false });
  const lines = Array.from({ length: 30 }, (_, at) => `step(${at});`);
  await project.write({ "a.js": lines.join("\n") });
  const citation = await capture(project.root, "a.js:11-20");
  await fc.assert(
    fc.asyncProperty(
      fc.nat(29),
      fc.constantFrom([], ["other();"], ["x();", "y();"]),
      async (at, put) => {
        await project.write({ "a.js": lines.toSpliced(at, 1, ...put).join("\n") });
        const { stale } = await new Judge(project.root).all([citation]);
        assertEquals(stale, at >= 10 && at < 20);
      },
    ),
    { seed: 1 },
  );
});

Deno.test("a citation that points nowhere is refused by its cause, and nothing is stored", async () => {
  const both = "class A { run() {} }\nclass B { run() {} }\n\n";
  await using memory = await memoryProject({ "a.js": both, "a.txt": "x", ".env": "KEY=1" });
  await Deno.writeTextFile(`${memory.dir}/outside.js`, TOTAL);
  await Deno.symlink(`${memory.dir}/outside.js`, `${memory.root}/link.js`);
  const refusals = {
    "b.js": "no such file",
    "link.js": "no such file",
    "../outside.js": "inside the project",
    "a.js:2-9": "has 3 lines",
    "a.js:2-1": "count upwards",
    "a.js:3": "blank",
    "a.js#run": '"A.run", "B.run"',
    "a.js#A.ran": 'did you mean "A.run"',
    "a.txt#x": "not parsed",
    ".env:1": "by its path alone",
  };
  for (const [reference, cause] of Object.entries(refusals)) {
    await assertRejects(() => memory.store("Note", { files: [reference] }), Error, cause);
  }
  assertEquals(await memory.search("note"), []);
});

Deno.test("a stale hit is marked and ranks lower, until it is confirmed", async () => {
  await using memory = await memoryProject({ "jobs.ts": "redis();\n", "mail.ts": "redis();\n" });
  const mail = await memory.store("The outgoing mail queue runs on Redis", { files: ["mail.ts"] });
  const jobs = await memory.store("Jobs run on Redis", { files: ["jobs.ts"] });
  const hits = async () => (await memory.search("redis")).map(({ id, stale }) => [id, stale]);
  assertEquals(await hits(), [[jobs, false], [mail, false]]);
  await memory.write({ "jobs.ts": "other();\n" });
  assertEquals(await hits(), [[mail, false], [jobs, true]]);
  await memory.store("Jobs run on Redis");
  assertEquals(await hits(), [[mail, false], [jobs, true]]);
  await memory.store("Jobs run on Redis", { files: ["jobs.ts"] });
  assertEquals(await hits(), [[jobs, false], [mail, false]]);
});

Deno.test("stated imports and dependencies are worked out afresh", async () => {
  await using memory = await memoryProject({
    "src/a.ts": 'import { z } from "zod/v4";\nimport "./db/index.js";\n',
    "app/main.py": "from .models import user\n",
    "package.json": '{ "name": "react", "devDependencies": { "zod": "4" } }',
    "Cargo.toml": '[dependencies]\nserde_json = "1"\n# tokio = "1"\n',
  });
  const statements = {
    "src/a.ts imports zod": false,
    "src/a.ts imports src/db/index.ts": false,
    "src/a.ts imports zo": true,
    "Note that `src/a.ts` imports `pg` for jobs": true,
    "src/a.ts imports everything lazily": false,
    "The build breaks if src/a.ts imports `pg`": false,
    "app/main.py imports app/models/user.py": false,
    "package.json depends on zod": false,
    "package.json depends on react": true,
    "Cargo.toml depends on serde_json": false,
    "Cargo.toml depends on tokio": true,
  };
  for (const content of Object.keys(statements)) await memory.store(content);
  const judged = async () =>
    Object.fromEntries(
      (await memory.search("imports depends", { limit: 50 })).map((
        hit,
      ) => [hit.content, hit.stale]),
    );
  assertEquals(await judged(), statements);
  await memory.write({ "package.json": '{ "dependencies": { "react": "19" } }' });
  const flipped = { "package.json depends on zod": true, "package.json depends on react": false };
  assertEquals(await judged(), { ...statements, ...flipped });
});

Deno.test("tidy follows moves, merges restatements, backfills and retires, but not in a dry run", async () => {
  await using memory = await memoryProject({ "cart.js": CART, "old.js": "legacy();\n" });
  const moved = await memory.store("Totals are rounded", { files: ["cart.js#total"] });
  const restated = await memory.store("totals are  rounded.");
  await memory.store("Limit is x < 5");
  await memory.store("Limit is x > 5");
  const dead = await memory.store("The shim is slow", { files: ["old.js"] });
  await memory.store("The shim is never loaded twice", { type: "invariant", files: ["old.js"] });
  const vague = await memory.store("Always be careful", { type: "lesson" });
  const bare = await memory.store("Labels come from basket.js, not nowhere.js");
  await memory.git("mv", "cart.js", "basket.js");
  await memory.git("rm", "-q", "old.js");

  const steps = async (dryRun) =>
    (await tidy(memory.context, { dryRun })).map((s) => [s.id, s.action]);
  const expected = [[moved, "relocated"], [dead, "retired"], [vague, "retired"], [
    bare,
    "backfilled",
  ], [restated, "merged"]];
  assertEquals(await steps(true), expected);
  assertEquals(await steps(false), expected);
  assertEquals(await steps(false), []);
  const { counts } = await checkMemories(memory.context);
  assertEquals(counts, { fresh: 2, relocated: 0, stale: 0, missing: 1, refuted: 0 });
});
