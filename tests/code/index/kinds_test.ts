import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { languageByFirstLine, languageOf } from "../../../src/code/engine/languages/languages.ts";
import { notebookText } from "../../../src/code/engine/parsing/notebooks.ts";
import { scratch } from "../../support/scratch.ts";
import { graphOf } from "../graph/project_graph.ts";
import { indexed, spansOf } from "./support.ts";

const NOTEBOOK = {
  cells: [
    { cell_type: "markdown", source: ["Retention by cohort"] },
    {
      cell_type: "code",
      outputs: [{ data: { "image/png": "QUJD".repeat(600_000), "text/plain": ["printedword"] } }],
      source: ["%matplotlib inline\n", "from stats import mean\n", "def churn(frame):\n"]
        .concat(`    return mean(frame["left"])`),
    },
    { cell_type: "code", source: ["%%bash\n", "def shell(): pass"] },
  ],
  metadata: { kernelspec: { language: "python" } },
};

Deno.test("a notebook's code is found at the file's own lines, and its outputs never", async () => {
  const json = JSON.stringify(NOTEBOOK, null, 1);
  await using project = await indexed({ "a.ipynb": json, "stats.py": "def mean(x): ..." });
  const first = json.split("\n").findIndex((line) => line.includes("def churn")) + 1;
  const [span] = spansOf((await project.ask("churn()")).text);
  assertEquals([span.path, span.first], ["a.ipynb", first]);
  assertEquals(span.body, `def churn(frame):\n    return mean(frame["left"])`);
  assertStringIncludes((await project.ask("mean()")).text, `a.ipynb:${first + 1}`);
  assertEquals((await project.ask("retention cohort")).files, ["a.ipynb"]);
  assertEquals((await project.ask("printedword")).files, []);
  assertEquals((await project.index()).spans("a.ipynb").map(({ name }) => name), ["churn"]);
});

Deno.test("a notebook on one line is read by numbered cells, in its kernel's language", () => {
  const cells = [{ source: "const a = 1;\nlog(a);", cell_type: "code" }];
  const json = JSON.stringify({ metadata: { language_info: { name: "typescript" } }, cells });
  assertEquals(notebookText(json), "#!typescript\n// %% cell 1\nconst a = 1;\nlog(a);\n");
});

Deno.test("a script's first line gives its language, unless its extension does", async () => {
  const lines = {
    "#!/usr/bin/python3.12 -u": "python",
    "#!/usr/bin/env -S FORCE=1 deno run -A": "typescript",
    "#! /bin/sh\r": "bash",
    "#!/usr/bin/env perl": undefined,
    "# python": undefined,
  };
  for (const [line, name] of Object.entries(lines)) assertEquals(languageByFirstLine(line), name);
  const { callers } = await graphOf({
    "sync.py": "#!/bin/sh\ndef pull_all(): ...",
    "bin/refresh": "#!/usr/bin/env python3\nfrom sync import pull_all\npull_all()",
    "bin/notes": "from sync import pull_all\npull_all()",
  });
  assertEquals(callers, ["bin/refresh -> sync.py:pull_all"]);
});

Deno.test("a script whose first line changes is parsed in its new language", async () => {
  await using project = await indexed({ run: "#!/bin/sh\nstart() { :; }\n" });
  assertEquals((await project.update()).languages, { bash: 1 });
  await project.write({ run: "def start(): ...\n" });
  assertEquals((await project.update()).languages, { text: 1 });
  assertEquals(languageOf("run"), undefined);
});

Deno.test("C++ is parsed under its other extensions", async () => {
  const users = ["a.ino", "b.cu", "c.C", "d.CPP", "e.tpp", "f.cppm"];
  const { callers } = await graphOf({
    "valve.h": "inline void openValve(int pin) {}",
    ...Object.fromEntries(
      users.map((path) => [path, `#include "valve.h"\nvoid Run::loop() { openValve(4); }`]),
    ),
  });
  assertEquals(callers, users.map((path) => `${path}:Run.loop -> valve.h:openValve`));
});

Deno.test("a NUL in a string does not make source binary", async () => {
  const { callers } = await graphOf({
    "keys.ts": `export function pairKey(left: string) {\n  return left + "\0";\n}\n`,
    "cache.ts": `import { pairKey } from "./keys";\npairKey("a");`,
  });
  assertEquals(callers, ["cache.ts -> keys.ts:pairKey"]);
});

Deno.test("a name is found in text of any kind, even in what is not searched", async () => {
  await using project = await indexed({
    "view.erb": "<%= as_euro(cents) %>",
    "huge.c": `${"int x;\n".repeat(400_000)}int y = as_euro(1);`,
    "lib.min.js": "as_euro(1)",
    "lib.js": "as_euro(1)",
    "other.txt": "as euro",
  });
  const index = await project.index();
  assertEquals(index.filesMentioning("as_euro"), ["huge.c", "lib.js", "lib.min.js", "view.erb"]);
  assert(!index.file("huge.c") && !index.file("lib.min.js"));
});

Deno.test("impact lists what an extension or an implicit class adds to a library's type", async () => {
  await using project = await scratch({
    "lib/text.dart": "extension Loud on String { String shout() => this; }",
    "lib/app.dart": "import 'text.dart';\nvoid run(String name) { name.shout(); }",
    "Text.scala": "package a\nobject Text { implicit class Loud(s: String) { def shout = s } }",
    "App.scala": "package a\nimport Text._\nobject App { def run(name: String) = name.shout }",
  });
  const { files } = await project.json(["impact", "shout"]);
  assertEquals(files.map(({ path }) => path).sort(), ["App.scala", "lib/app.dart"]);
});
