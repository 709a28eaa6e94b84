import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { languageOf, LANGUAGES } from "../../../src/code/engine/languages/languages.ts";
import { parseSource } from "../../../src/code/engine/languages/parse.ts";
import { graphOf } from "../graph/project_graph.ts";
import { DIALECT_SAMPLES } from "./samples_dialects.ts";
import { NAMESPACED_SAMPLES } from "./samples_namespaced.ts";
import { NATIVE_SAMPLES } from "./samples_native.ts";
import { SCRIPT_SAMPLES } from "./samples_scripts.ts";

const SAMPLES = { ...SCRIPT_SAMPLES, ...NATIVE_SAMPLES, ...NAMESPACED_SAMPLES, ...DIALECT_SAMPLES };
const SOURCES = Object.values(SAMPLES).flatMap(({ files }) => Object.entries(files))
  .filter(([path]) => languageOf(path));

for (const [language, { files, defines, imports, calls }] of Object.entries(SAMPLES)) {
  Deno.test(`${language} gives exactly its definitions, imports and calls`, async () => {
    const graph = await graphOf(files);
    assertEquals(graph.defined[Object.keys(files)[0]], defines);
    assertEquals(graph.imports, imports);
    assertEquals(graph.importers, imports);
    assertEquals(graph.calls, calls);
    assertEquals(graph.callers, calls);
  });
}

Deno.test("every language has a sample", () => {
  const sampled = Object.values(SAMPLES).map(({ files }) => languageOf(Object.keys(files)[0]));
  assertEquals(sampled.sort(), Object.keys(LANGUAGES).sort());
});

Deno.test("CRLF line ends and a byte-order mark change no fact", async () => {
  for (const [path, text] of SOURCES) {
    const saved = `\ufeff${text.replaceAll("\n", "\r\n")}`;
    assertEquals(await parseSource(path, saved), await parseSource(path, text), path);
  }
});

Deno.test("names and lines stay right after characters outside ASCII", async () => {
  const { symbols, references } = await parseSource("a.PY", `s = "😀日本"\ndef größe(): 計算()`);
  assertEquals(symbols.map(({ name, startLine }) => [name, startLine]), [["s", 1], ["größe", 2]]);
  assertEquals(references, [{ kind: "call", name: "計算", line: 2, from: 1 }]);
});

Deno.test("a syntax error costs only its own part of the file", async () => {
  const broken = {
    "a.ts": "function before() {}\nfunction broken() { let = = ; }\nfunction after() {}",
    "a.py": "def before(): ...\ndef broken():\n    x = = 1\ndef after(): ...",
    "a.go": "package a\nfunc before() {}\nfunc broken() { x := := }\nfunc after() {}",
    "a.rs": "fn before() {}\nfn broken() { let = = ; }\nfn after() {}",
    "A.java": "class A {\nvoid before() {}\nvoid broken() { int = = ; }\nvoid after() {}\n}",
  };
  for (const [path, text] of Object.entries(broken)) {
    const names = (await parseSource(path, text)).symbols.map(({ name }) => name);
    assert(names.includes("before") && names.includes("after"), `${path}: ${names}`);
  }
});

Deno.test("an unclosed bracket does not swallow the definitions after it", async () => {
  const unclosed = {
    "a.ts":
      "function before() {}\nfunction broken() {\n  if (x) {\n  go(\n}\nexport function after() {}",
    "a.py": "def before(): ...\ndef broken():\n    x = go(1,\n@cached\ndef after():\n    pass",
    "a.go": "package a\nfunc before() {}\nfunc broken() {\n if x {\n}\nfunc after() {}\n",
    "a.rs": "fn before() {}\nfn broken() {\n if x {\n}\npub fn after() {}",
  };
  for (const [path, text] of Object.entries(unclosed)) {
    const names = (await parseSource(path, text)).symbols.filter(({ visible }) => !visible).map((
      { name },
    ) => name);
    assert(names.includes("before") && names.includes("after"), `${path}: ${names}`);
  }
});

Deno.test("an unclosed bracket in a method leaves the later methods in their class", async () => {
  const headers = {
    "A.java": "void ",
    "A.cs": "void ",
    "a.ts": "",
    "a.kt": "fun ",
    "a.php": "function ",
  };
  for (const [path, word] of Object.entries(headers)) {
    for (const damage of ["if (x) {", "go(1,", "if (go(x) {\n      stop();\n    }"]) {
      const text = `${path === "a.php" ? "<?php " : ""}class A {
  ${word}broken() {
    ${damage}
  }
  ${word}after() {
    say(":)");
  }
}`;
      const { symbols } = await parseSource(path, text);
      const methods = symbols.filter(({ parent }) => parent === 0).map(({ name }) => name);
      assertEquals(methods, ["broken", "after"], `${path}: ${damage}`);
    }
  }
});

Deno.test("JavaScript with Flow's annotations keeps its definitions", async () => {
  const text = "// @flow\nexport type Id = string;\nexport function find(id: Id): Promise<Id> {}";
  assertEquals((await parseSource("a.js", text)).symbols.map(({ name }) => name), ["Id", "find"]);
});

Deno.test("source with any stretch cut out still gives well-formed facts", async () => {
  const cut = fc.tuple(fc.constantFrom(...SOURCES), fc.nat(400), fc.nat(60));
  await fc.assert(
    fc.asyncProperty(cut, async ([[path, whole], start, length]) => {
      const text = whole.slice(0, start) + whole.slice(start + length);
      const { symbols, references } = await parseSource(path, text);
      const lines = text.split("\n").length;
      symbols.forEach(({ name, docLine, startLine, endLine, parent = -1 }, at) => {
        assert(name !== "" && parent < at);
        assert(1 <= docLine && docLine <= startLine && startLine <= endLine && endLine <= lines);
      });
      assert(references.every(({ from = -1, line }) => from < symbols.length && line <= lines));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("very deep nesting and very long chains are parsed without overflowing", async () => {
  const deep = `${"f(() => ".repeat(3000)}0${")".repeat(3000)};\nx${".y()".repeat(5000)};`;
  const { symbols } = await parseSource("a.js", `${deep}\nfunction after() {}`);
  assertEquals(symbols.map(({ name }) => name), ["after"]);
});

Deno.test("a table of data adds little to a file's facts, and none of its strings", async () => {
  const rows = Array.from({ length: 500 }, (_, at) => `{ "token${at}": 1, key${at}: [${at}] },`);
  const text = `export const rows = [\n${rows.join("\n")}\n];\nrequire("./token").load();`;
  const { steps } = await parseSource("a.js", text);
  assert(steps.length < 30, `${steps.length} steps`);
  assert(!JSON.stringify(steps).includes("token"));
});
