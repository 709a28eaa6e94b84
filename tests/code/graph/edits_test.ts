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
