import { assertEquals } from "@std/assert";
import { impact } from "../../../src/code/engine/impact/calls.ts";
import { indexed } from "../index/support.ts";

/** Each edit is a file's earlier text, and the other files that the change from it must list. */
async function assertAffected(files: Record<string, string>, edits: [string, string, string[]][]) {
  await using project = await indexed(files);
  const found = [];
  for (const [path, before] of edits) {
    const question = { targets: [], changed: [{ path, before }], limit: 100 };
    const answer = await impact(project.context, { exclude: [] }, question);
    found.push([path, before, answer.files.map(({ path }) => path).sort()]);
  }
  assertEquals(found, edits);
}

Deno.test("a removed symbol is followed under the names that it was exported or imported by", async () => {
  const rest = "export const kept = 1;";
  await assertAffected({
    "main.ts": rest,
    "by_default.ts": `import start from "./main";\nstart();`,
    "named.ts": rest,
    "by_export.ts": `import { go } from "./named";\ngo();`,
    "plain.ts": rest,
    "by_import.ts": `import { load as read } from "./plain";\nexport const show = () => read();`,
    "show.test.ts": `import { show } from "./by_import";\nshow();`,
    "store.py": "def kept(): ...",
    "by_module.py": "import store as s\ns.get()",
    "unrelated.py": "import os\nos.environ.get('a')\ndef f(cache): cache.get(1)",
  }, [
    ["main.ts", `export default function run() {}\n${rest}`, ["by_default.ts"]],
    ["named.ts", `function run() {}\nexport { run as go };\n${rest}`, ["by_export.ts"]],
    ["plain.ts", `export function load() {}\n${rest}`, ["by_import.ts", "show.test.ts"]],
    ["store.py", "def get(): ...\ndef kept(): ...", ["by_module.py"]],
  ]);
});

Deno.test("an edit that puts a symbol out of its users' reach lists them", async () => {
  await assertAffected({
    "Moved.java": "package q;\npublic class Moved {}",
    "Mover.java": "package p;\nclass Mover { Object it = new Moved(); }",
    "Tax.java": "class Tax {\n  void add(int a, int b) {}\n}",
    "Bill.java": "class Bill { void f() { find().add(1); } }",
    "sum.c": "static int sum(void) { return 0; }",
    "use.c": "int use(void) { return sum(); }",
  }, [
    ["Moved.java", "package p;\npublic class Moved {}", ["Mover.java"]],
    ["Tax.java", "class Tax {\n  void add(int a) {}\n}", ["Bill.java"]],
    ["sum.c", "int sum(void) { return 0; }", ["use.c"]],
  ]);
});

Deno.test("what only looks like a comment or an unused import is a change", async () => {
  const script = (line: string) => `usage() {\ncat <<EOF\n# ${line}\nEOF\n}`;
  const routed = (url: string) =>
    `<?php\nclass Home {\n/** @Route("${url}") */\nfunction show() {}\n}`;
  await assertAffected({
    "app.py": "def start(): ...",
    "run.py": "from app import start\nstart()",
    "api.py": "def kept(): ...\ndef local(): ...",
    "client.py": "from api import fetch\nfetch()",
    "help.sh": script("new"),
    "cli.sh": ". ./help.sh\nusage",
    "home.php": routed("/new"),
    "web.php": "<?php\n(new Home)->show();",
  }, [
    ["app.py", "import signals\ndef start(): ...", ["run.py"]],
    ["api.py", "from net import fetch\ndef kept(): ...\ndef local(): fetch()", ["client.py"]],
    ["help.sh", script("old"), ["cli.sh"]],
    ["home.php", routed("/old"), ["web.php"]],
  ]);
});

Deno.test("an import for its methods or for others is a change, and so is moved code", async () => {
  const write = "pub fn save(file: File) { file.write_all(); }";
  await assertAffected({
    "Cargo.toml": `[package]\nname = "k"`,
    "src/lib.rs": "mod disk; mod api; mod net; mod one; mod two;",
    "src/disk.rs": write,
    "src/one.rs": "fn one() { crate::disk::save(); }",
    "src/net.rs": "pub fn dial() {}",
    "src/api.rs": "pub use crate::net::dial as call;",
    "src/two.rs": "fn two() { crate::api::dial(); }",
    "job.rb": "class Job\n  private\n  def run; end\nend",
    "queue.rb": "def work\n  Job.new.run\nend",
    "tidy.ts": "export function tidy() {}",
    "main.ts": `import { tidy } from "./tidy";\ntidy();`,
  }, [
    ["src/disk.rs", `use std::io::Write;\n${write}`, ["src/lib.rs", "src/one.rs"]],
    ["src/api.rs", "pub use crate::net::dial;", ["src/lib.rs", "src/two.rs"]],
    ["src/api.rs", "", []],
    ["job.rb", "class Job\n  def run; end\n  private\nend", ["queue.rb"]],
    ["tidy.ts", `import { unused } from "lib";\nexport function tidy() {}`, []],
  ]);
});

Deno.test("an edit reaches those who get a type, an override or a package without naming its file", async () => {
  const load = "export function load(): User { return read(); }";
  const base = "export class Base { draw() {} }\nexport class Icon extends Base {\n";
  await assertAffected({
    "user.ts": `export interface User { label: string }\n${load}`,
    "greet.ts": `import { load } from "./user";\nexport const greet = () => load().name;`,
    "far.ts": `import { greet } from "./greet";\ngreet();`,
    "icon.ts": `${base}}`,
    "bar.ts": `import { Icon } from "./icon";\nexport function bar(icon: Icon) { icon.draw(); }`,
    "bar.test.ts": `import { bar } from "./bar";\nbar();`,
    "app/main.js": `import pad from "@shop/left-pad/fast";`,
    "app/other.js": `import pad from "@shop/left-pads";`,
  }, [
    ["user.ts", `export interface User { name: string }\n${load}`, ["greet.ts"]],
    ["icon.ts", `${base}  draw() {}\n}`, ["bar.test.ts", "bar.ts"]],
    ["libs/text/package.json", `{ "name": "@shop/left-pad" }`, ["app/main.js"]],
  ]);
});
