import { assert, assertEquals, assertMatch } from "@std/assert";
import * as fc from "fast-check";
import { impact } from "../../../src/code/engine/impact/calls.ts";
import { filler, indexed } from "../index/support.ts";
import { answers, assertUsers } from "./answers.ts";

Deno.test("a symbol is found in templates, settings, strings and languages that are not parsed", async () => {
  await assertUsers({
    "app/base_controller.rb": "class BaseController\n  def require_staff; end\nend",
    "app/pay_controller.rb":
      "class PayController < BaseController\n  before_action :require_staff\nend",
    "app/money_helper.rb": "module MoneyHelper\n  def euro(cents); end\nend",
    "views/show.html.erb": "<p><%= euro @bill if paid and not free %></p>",
    "views/new.html.erb": "<p>You can pay in euro or in pounds</p>",
    "Shop/Prices.cs":
      "namespace Shop;\npublic static class Prices { public static int WithVat() => 1; }",
    "Shop/Offer.razor": "@code {\n  int Label => Prices.WithVat();\n}",
    "jobs/tasks.py": "def sweep(): ...\ndef run(): sweep()",
    "serverless.yml": "functions:\n  nightly:\n    handler: jobs.tasks.sweep",
    "ci.yml": "sweep-all: true\n# sweep",
    "patched.py": `patch("jobs.tasks.sweep")`,
    "log.py": `print("could not sweep the queue")`,
    "composables/useBasket.ts": "export function useBasket() {}",
    "pages/checkout.vue": "<script setup>\nconst basket = useBasket();\n</script>",
    "native.c": "int fast_sum(void) { return 0; }",
    "bindings.py": "lib.fast_sum()",
    "src/lib.rs": "pub struct Socket;\nimpl Socket { pub fn linger(&self) {} }",
    "tests/it.rs": "macro_rules! check { ($get:ident) => { open().$get() }; }\ncheck!(linger);",
    "worker.ex": "def go(x), do: x |> fast_sum",
  }, {
    "require_staff": ["app/pay_controller.rb"],
    "euro": ["views/show.html.erb"],
    "Prices.WithVat": ["Shop/Offer.razor"],
    "sweep": ["jobs/tasks.py", "patched.py", "serverless.yml"],
    "useBasket": ["pages/checkout.vue"],
    "linger": ["tests/it.rs"],
    "fast_sum": ["bindings.py", "worker.ex"],
  });
});

Deno.test("uses are found through extensions, export macros, aliases and every kind of source", async () => {
  await assertUsers({
    "Mail.cs":
      "namespace M;\npublic static class Mail { public static void AddMail(this IHost host) {} }",
    "App.cs": "using M;\nclass App { void Start(IHost host) { host.AddMail(); } }",
    "pump.h": "class PUMP_EXPORT Pump { public: void Prime() {} };",
    "sketch.ino": `#include "pump.h"\nvoid loop(Pump& pump) { pump.Prime(); }`,
    "vite.config.js": `export default { resolve: { alias: { kit: "/web/parts" } } };`,
    "web/parts/index.js": "export const gauge = () => 'a\0b';",
    "web/home.astro": `---\nimport { gauge } from "kit";\n---\n<p>{gauge()}</p>`,
    "web/Plot.svelte": "<svg></svg>",
    "web/Page.svelte": `{#await import("./Plot.svelte") then it}{/await}`,
    "pubspec.yaml": "name: shop",
    "lib/rates.dart": "int vat() => 20;",
    "test/bill_test.dart": "import 'package:shop/rates.dart';\nvoid main() { vat(); }",
    "backup.py": "def dump_all(): ...",
    "bin/nightly": "#!/usr/bin/env python3\nfrom backup import dump_all\ndump_all()",
  }, {
    "AddMail": ["App.cs"],
    "Pump::Prime": ["sketch.ino"],
    "gauge": ["web/home.astro"],
    "web/Plot.svelte": ["web/Page.svelte"],
    "lib/rates.dart": ["test/bill_test.dart"],
    "dump_all": ["bin/nightly"],
  });
});

Deno.test("a file is found by its path, its module's name, a tag or a pattern", async () => {
  await assertUsers({
    "components/BasketRow.vue": "<template><li /></template>",
    "pages/basket.vue": "<template><BasketRow /></template>",
    "pages/list.html": "<basket-row></basket-row>",
    "mail/welcome.html": "Hello",
    "other/welcome.html": "Hello",
    "send.py": `render("mail/welcome.html")`,
    "greet.py": `render("other/welcome.html")\nprint("welcome to the shop")`,
    "lib/units.lua": "return {}",
    "lib/recipe.lua": `local u = require("lib.units")`,
    "main.lua": `require "lib.recipe"`,
    "src/locales/fi.ts": "export default {};",
    "src/lazy.ts": "export const load = (code) => import(`./locales/${code}.ts`);",
    "src/routes.ts": `export const views = glob("./views/*.ts");`,
    "src/widgets/dial.js": "export function turn() {}",
    "src/panel.js": `import "@unmapped/dial";`,
    "src/keys.js": `use(["dial", "/dial", "./fi"]);\nread("docs/index.html");`,
    "site/index.html": "",
    "src/style.js": `load("./widgets/dial.css");`,
  }, {
    "components/BasketRow.vue": ["pages/basket.vue", "pages/list.html"],
    "mail/welcome.html": ["send.py"],
    "lib/units.lua": ["lib/recipe.lua", "main.lua"],
    "src/locales/fi.ts": ["src/lazy.ts"],
    "src/widgets/dial.js": ["src/panel.js"],
    "site/index.html": [],
  });
});

Deno.test("a target may be generated, inherited, or assigned to an object", async () => {
  const [getter, inherited, assigned, declared] = await answers({
    "Loan.java": "@Data class Loan { private String dueDate; }",
    "Reminder.java": "class Reminder { String text(Loan loan) { return loan.getDueDate(); } }",
    "shapes.py": "class Shape:\n    def area(self): ...\nclass Disc(Shape): ...",
    "response.js": "var res = module.exports = {};\nres.send = function (body) {};",
    "app.js": `app.get("/", (req, res) => res.send("hi"));`,
    "store.go": "package p\ntype Store interface {\n\tSave()\n}",
    "disk.go": "package p\ntype Disk struct{}\nfunc (d Disk) Save() {}",
  }, ["Loan.getDueDate", "Disc.area", "res.send", "Store.Save"]);
  assertEquals(getter.files.map(({ path }) => path), ["Reminder.java"]);
  assertEquals(inherited.targets, ["shapes.py:Shape.area"]);
  assertEquals(assigned.files[0].path, "app.js");
  assertEquals(declared.files[0].reason, "Disk.Save implements Store.Save (line 3)");
});

Deno.test("what runs without being named leads to the users of what holds it", async () => {
  await assertUsers({
    "vector.py": "class Vector:\n    def __add__(self, other): ...",
    "move.py": "from vector import Vector\ndef move(): return Vector() + Vector()",
    "src/lib.rs": "mod show;\npub struct Id;\nimpl Display for Id {\n    fn fmt(&self) {}\n}",
    "src/show.rs": `fn show() { println!("{}", crate::Id {}); }`,
    "Job.java": "class Job extends Thread {\n  @Override public void run() {}\n}",
    "Main.java": "class Main { void go() { new Job().start(); } }",
    "page.ts": "export default function Page() {}",
    "renamed.ts": `import Home from "./page";\nexport const home = () => Home();`,
    "lazy.ts": `export const load = () => import("./page");`,
    "actions.ts": "export function archive() {}",
    "dispatch.ts": `import * as all from "./actions";\nexport const act = (name) => all[name]();`,
  }, {
    "Vector.__add__": ["move.py"],
    "Id.fmt": ["src/lib.rs", "src/show.rs"],
    "Job.run": ["Main.java"],
    "page.ts:Page": ["lazy.ts", "renamed.ts"],
    "archive": ["dispatch.ts"],
  });
});

Deno.test("nothing is said to depend on a symbol only when nothing can", async () => {
  const files = {
    "a.ts":
      "function spare() {}\nexport function getStaticProps() {}\nfunction noted() {}\n// noted",
    "web.py": `@app.route("/")\ndef _home(): ...`,
    "main.go": "package main\nfunc init() {}",
    "vendor/b.ts": "",
  };
  const says = async (targets: string[], request?) =>
    (await answers(files, targets, request)).map(({ coverage }) => coverage.join(". "));
  const [spare, ...others] = await says([
    "spare",
    "getStaticProps",
    "noted",
    "_home",
    "init",
    "a.ts",
  ]);
  assertMatch(spare, /Nothing depends on this/);
  assertEquals(others.filter((text) => /Nothing depends/.test(text)), []);
  assertMatch(others[2], /_home is marked with app\.route/);
  const [excluded] = await says(["spare"], { exclude: ["vendor/"] });
  assertMatch(
    excluded,
    /^1 file was not searched \(excluded\): "vendor\/b\.ts"\. No use was found/,
  );
});

Deno.test("a file too large to parse is searched, and bundles and comments are only counted", async () => {
  const [{ files, unlisted }] = await answers({
    "sum.ts": "export function addUp() {}",
    "huge.ts": `${filler(36_000)}\naddUp();`,
    "app.min.js": "addUp();",
    "out/app.js": "addUp();\n//# sourceMappingURL=app.js.map",
    "api.gen.ts": `import { addUp } from "./sum";\naddUp();`,
    "use.ts": `import { addUp } from "./sum";\n// addUp\naddUp();`,
    "index.ts": `export { addUp } from "./sum";`,
    "twin.ts": "function addUp() {}\naddUp();",
    "README.md": "Call `addUp()`.",
  }, ["sum.ts:addUp"]);
  assertEquals(files.map(({ path, only }) => only ? `${path} ${only}` : path), [
    "use.ts",
    "huge.ts",
    "index.ts imports",
    "api.gen.ts",
  ]);
  assertEquals(unlisted, { mentions: 2, namesakes: 2, generated: 2 });
});

Deno.test("a file affects the users of its symbols, and not all behind a barrel or a type", async () => {
  await assertUsers({
    "lib/cart.ts": "export class Cart {}",
    "lib/user.ts": "export function login() {}",
    "lib/index.ts": `export * from "./cart";\nexport * from "./user";`,
    "buy.ts": `import { Cart } from "./lib";\nexport const buy = () => new Cart();`,
    "buy.test.ts": `import { buy } from "./buy";\nbuy();`,
    "show.ts": `import { Cart } from "./lib";\nexport function show(cart: Cart): void {}`,
    "show.test.ts": `import { show } from "./show";\nshow();`,
    "login.test.ts": `import { login } from "./lib";\nlogin();`,
    "config.js": "module.exports = { port: 1 };",
    "serve.js":
      `const config = require("./config");\nexports.serve = function () { return config.port; };`,
    "serve.test.js": `require("./serve").serve();`,
  }, {
    "lib/cart.ts": ["buy.test.ts", "buy.ts", "lib/index.ts", "show.ts"],
    "lib/index.ts": ["buy.test.ts", "buy.ts", "login.test.ts", "show.test.ts", "show.ts"],
    "config.js": ["serve.js", "serve.test.js"],
  });
});

Deno.test("a walk that has searched enough goes on by imports, and loses nothing", async () => {
  const chain = Array.from({ length: 1000 }, (_, at) => [
    `f${at + 1}.ts`,
    `import { step${at} } from "./f${at}";\nexport const step${at + 1} = () => step${at}();`,
  ]);
  const project = { "f0.ts": "export function step0() {}", ...Object.fromEntries(chain) };
  for (const { files, coverage } of await answers(project, ["step0", "f0.ts"])) {
    assertEquals(files.map(({ depth }) => depth), chain.map((_, at) => at + 1));
    assertMatch(coverage[0], /only imports were followed/);
  }
});

Deno.test("among thousands of dependants, counting stops but not before the tests are found", async () => {
  const near = Array.from({ length: 3200 }, (_, at) => [`m${at + 1}.js`, `import "./m${at}.js";`]);
  await using project = await indexed({ "m0.js": "", ...Object.fromEntries(near) });
  const ask = () =>
    impact(project.context, { exclude: [] }, { targets: ["m0.js"], changed: [], limit: 1 });
  assertMatch((await ask()).coverage.join(), /the farthest were not counted/);
  await project.write({ "far.test.js": `import "./m3200.js";` });
  assertEquals((await ask()).tests, ["far.test.js"]);
});

/** Lines that hold NAME, by file type. Those marked true must be listed. */
const LINES = {
  ts: [
    ["NAME();", true],
    ["on((client) => client.NAME(1));", true],
    ["register(`a ${NAME()} b`);", true],
    [`lookup("NAME");`, true],
    [`const quote = /["']/; NAME();`, true],
    [`get("http://a/*"); NAME(); /* */`, true],
    ["// NAME", false],
    ["/* a\n NAME\n*/", false],
    [`log("we could not NAME it");`, false],
    ["set({ NAME: 1 });", false],
    ["NAMEs(); myNAME();", false],
  ],
  py: [[`getattr(x, "NAME")`, true], [`print(f"it's {x.NAME()} # now")`, true], ["# NAME", false]],
  rs: [["fn f<'a>(x: &'a X) { m!(x.NAME()); }", true], ["/// NAME", false]],
  html: [["<p>{{ NAME() }}</p>", true], ["<!-- NAME -->", false], ["<p>It's</p>", false]],
  yaml: [["call: NAME", true], ["# NAME", false]],
  md: [["Use NAME.", false]],
};

Deno.test("every line that a word search finds is listed or counted", async () => {
  const file = fc.constantFrom(...Object.keys(LINES)).chain((type) =>
    fc.tuple(fc.constant(type), fc.array(fc.constantFrom(...LINES[type]), { maxLength: 6 }))
  );
  const name = fc.constantFrom("loadAll", "load_all", "größeVon", "Parse2Html", "the_a");
  const property = fc.asyncProperty(
    name,
    fc.array(file, { maxLength: 6 }),
    fc.constantFrom("\n", "\r\n"),
    async (name, drawn, end) => {
      const files = Object.fromEntries(drawn.map(([type, lines], at) => [
        `f${at}.${type}`,
        lines.map(([line]) => line).join("\n").replaceAll("NAME", name).replaceAll("\n", end),
      ]));
      const [answer] = await answers({ ...files, "home.ts": `export function ${name}() {}` }, [
        name,
      ]);
      const listed = answer.files.flatMap(({ path, lines = [], possibleLines = [] }) =>
        [...lines, ...possibleLines].map((line) => `${path}:${line}`)
      );
      const word = new RegExp(`(?<![\\p{L}\\d_])${name}(?![\\p{L}\\d_])`, "u");
      const hits = Object.entries(files).flatMap(([path, text]) =>
        text.split(end).flatMap((line, at) =>
          word.test(line) ? { line, at: `${path}:${at + 1}` } : []
        )
      );
      const counted = Object.values(answer.unlisted ?? {}).reduce((sum, lines) => sum + lines, 0);
      assertEquals(listed.length + counted, hits.length);
      const uses = Object.values(LINES).flat().filter(([, isUse]) => isUse)
        .map(([line]) => line.replaceAll("NAME", name));
      for (const { line, at } of hits) assertEquals(listed.includes(at), uses.includes(line), line);
      assert(hits.length === 0 || !answer.coverage.includes("Nothing depends on this"));
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 40 });
});
