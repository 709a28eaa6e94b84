import { assertEquals } from "@std/assert";
import { variableReads } from "../../src/deploy/variable_reads.ts";

const CASES = {
  required: [
    "connect(process.env.MY_KEY, options)",
    "const key = process.env['MY_KEY']!;",
    "const { MY_KEY, other } = process.env;",
    'import { MY_KEY } from "$env/static/private";',
    "`${import.meta.env.MY_KEY}/path`",
    'connect(Deno.env.get("MY_KEY"), options)',
    'if (!process.env.MY_KEY) {\n  throw new Error("unset");\n}',
    'const key = process.env.MY_KEY;\nif (!key) throw new Error("unset");',
    'process.env.MY_KEY ?? die("unset")',
    'key = os.environ["MY_KEY"]',
    'key = os.getenv("MY_KEY")\nif key is None:\n    raise KeyError',
    'key := os.Getenv("MY_KEY")\nif key == "" {\n  log.Fatal("unset")\n}',
    'std::env::var("MY_KEY")?;',
    'ENV.fetch("MY_KEY")',
    'System.getenv("MY_KEY");',
    'url = env("MY_KEY")',
  ],
  blank: [
    'process.env.MY_KEY ?? ""',
    "os.getenv('MY_KEY', '')",
    "MY_KEY = os.environ.get('MY_KEY')",
  ],
  optional: [
    'process.env.MY_KEY\n  || "default"',
    "Number(process.env.MY_KEY) || 20",
    'const { MY_KEY = "default" } = process.env;',
    'process.env.MY_KEY === "1"',
    "Boolean(isTest ||\t process.env.MY_KEY)",
    "process.env.MY_KEY ? one : other",
    "process.env.MY_KEY?.split(',')",
    "if (process.env.MY_KEY) start(process.env.MY_KEY);",
    "if (!process.env.MY_KEY) return;",
    "const key = process.env.MY_KEY;\nif (key) start(key);",
    'process.env.MY_KEY = "set here";',
    'os.environ.get("MY_KEY", "default")',
    'os.getenv("MY_KEY") or "default"',
    'if "MY_KEY" in os.environ:\n    start(os.environ["MY_KEY"])',
    'key := os.Getenv("MY_KEY")\nif key == "" {\n  key = "default"\n}',
    'env::var("MY_KEY").unwrap_or("default".into())',
    'ENV.fetch("MY_KEY") { 5 }',
    "env('MY_KEY', 'default')",
  ],
};

Deno.test("variableReads() tells what code needs from what it can do without", () => {
  for (const [need, sources] of Object.entries(CASES)) {
    for (const source of sources) {
      assertEquals(variableReads(`\n${source}`), [{ key: "MY_KEY", line: 2, need }], source);
    }
  }
  assertEquals(variableReads("// process.env.MY_KEY\nrun(); # os.getenv('MY_KEY')"), []);
});
