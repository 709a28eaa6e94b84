import { assertEquals } from "@std/assert";
import { graphOf } from "./project_graph.ts";

const json = JSON.stringify;
const importing = (...specifiers: string[]) => specifiers.map((it) => `import "${it}";`).join("\n");

Deno.test("relative specifiers find extensions, index files and data, but nothing outside", async () => {
  const { imports } = await graphOf({
    "src/a.ts": importing("./b.mjs", "./c", "..", "./d.json", "./e.css?inline", "../../x", "c"),
    "src/b.mts": "",
    "src/c/index.tsx": "",
    "src/d.json": "{}",
    "src/e.css": "a {}",
    "index.js": "",
    "x.ts": "",
  });
  const found = ["index.js", "src/b.mts", "src/c/index.tsx", "src/d.json", "src/e.css"];
  assertEquals(imports, found.map((path) => `src/a.ts -> ${path}`));
});

Deno.test("tsconfig paths apply through extends and references, as people save them", async () => {
  const { imports } = await graphOf({
    "base.json": `\ufeff{ // shared\r\n "compilerOptions": { "paths": {
      "@/*": ["./missing/*", "./lib/*"], "@/deep/*": ["./other/*"], }, }, }`,
    "one/tsconfig.json": json({ extends: "../base" }),
    "one/a.ts": importing("@/x", "@/deep/y"),
    "two/tsconfig.json": json({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
    "two/tsconfig.app.json": json({
      extends: "./tsconfig.json",
      compilerOptions: { baseUrl: "src" },
    }),
    "two/src/a.ts": importing("ui/b", "@/x"),
    "two/src/ui/b.ts": "",
    "lib/x.ts": "",
    "lib/deep/y.ts": "",
    "other/y.ts": "",
  });
  assertEquals(imports, [
    "one/a.ts -> lib/x.ts",
    "one/a.ts -> other/y.ts",
    "two/src/a.ts -> two/src/ui/b.ts",
  ]);
});

for (
  const [manifest, text] of [
    ["package.json", json({ workspaces: ["packages/*"] })],
    ["pnpm-workspace.yaml", "packages:\n  - 'packages/**' # all\n"],
  ]
) {
  Deno.test(`packages that ${manifest} lists resolve to their source, and others do not`, async () => {
    const { imports } = await graphOf({
      [manifest]: text,
      "packages/ui/package.json": json({
        name: "@acme/ui",
        exports: { ".": { import: "./dist/main.js" }, "./icons/*": "./dist/icons/*.js" },
      }),
      "packages/ui/src/main.ts": "",
      "packages/ui/src/icons/star.ts": "",
      "packages/app/package.json": json({ name: "app", imports: { "#db": "./db.js" } }),
      "packages/app/db.ts": "",
      "packages/app/a.ts": importing("@acme/ui", "@acme/ui/icons/star", "#db", "react"),
      "fixtures/react/package.json": json({ name: "react" }),
      "fixtures/react/index.js": "",
    });
    const found = ["app/db.ts", "ui/src/icons/star.ts", "ui/src/main.ts"];
    assertEquals(imports, found.map((path) => `packages/app/a.ts -> packages/${path}`));
  });
}

Deno.test("a broken manifest costs only what it would have said", async () => {
  const { imports } = await graphOf({
    "tsconfig.json": `{ "extends": 7, "compilerOptions": { "paths": { "a": 1, "b": [`,
    "package.json": "null",
    "a.ts": importing("./b", "a", "b", "constructor", "", "#x"),
    "b.ts": "",
  });
  assertEquals(imports, ["a.ts -> b.ts"]);
});

Deno.test("callers are found through renaming re-exports, even where those form a circle", async () => {
  const { callers } = await graphOf({
    "private.ts": "function parse() {}\nexport {};",
    "core.ts": "export function parse() {}\nexport default function main() {}",
    "inner.ts": `export * from "./private";\nexport * from "./index";\nexport * from "./core";
      export { default as run } from "./core";`,
    "index.ts":
      `export * from "./inner";\nimport { parse } from "./inner";\nexport { parse as read };`,
    "user.ts":
      `import { read, run as go, absent } from "./index";\nfunction use() { read(); go(); absent(); }`,
    "plain.ts": `import { parse } from "./index";\nfunction use() { parse(); }`,
  });
  assertEquals(callers, [
    "plain.ts:use -> core.ts:parse",
    "user.ts:use -> core.ts:main",
    "user.ts:use -> core.ts:parse",
  ]);
});

Deno.test("a default export's callers are found under any name, however they reach the file", async () => {
  const { callers } = await graphOf({
    "package.json": json({ name: "app", main: "lib/make.js" }),
    "lib/make.js": "module.exports = function make() {};",
    "a.js": `const one = require("./lib/make.js");\nfunction use() { one(); }`,
    "b.js": `import two from "app";\nfunction use() { two(); }`,
    "test/c.js": `const three = require("..");\nfunction use() { three(); }`,
  });
  assertEquals(
    callers,
    ["a.js", "b.js", "test/c.js"].map((file) => `${file}:use -> lib/make.js:make`),
  );
});

Deno.test("a call means the method, though a field has the same name", async () => {
  const { calls } = await graphOf({
    "lib.rs":
      "struct Io;\nstruct A { io: Io }\nimpl A { fn io(&self) {} fn f(&self) { self.io() } }",
  });
  assertEquals(calls, ["lib.rs:A.f -> lib.rs:A.io"]);
});

Deno.test("a local, a parameter or a library's function of the same name is no caller", async () => {
  const { callers } = await graphOf({
    "save.ts": "export function save() {}",
    "own.ts": "function save() {}\nfunction a() { save(); }",
    "nested.ts": `import { save } from "./save";
      function inner() {
        const save = () => {};
        save();
      }
      function parameter({ save }) { save(); }
      function callback() { list.map((save) => save()); }
      function real() { save(); }`,
    "library.ts": `import { save } from "files";\nfunction b(x) { save(); x.save(); }`,
    "global.ts": "function c() { save(); }",
    "other.py": "def d(): save()",
  });
  assertEquals(callers, [
    "nested.ts:inner -> nested.ts:inner.save",
    "nested.ts:real -> save.ts:save",
    "own.ts:a -> own.ts:save",
  ]);
});

Deno.test("a method is guessed only for a receiver of unknown type and an uncommon name", async () => {
  const { callers } = await graphOf({
    "a.ts": `class Cache { evict() {} get() {} }
      function unknown(x) { x.evict(); x.get(); }
      function library(x: Map<string, Cache>) { x.evict(); }`,
  });
  assertEquals(callers, ["a.ts:unknown -> a.ts:Cache.evict ?"]);
});

Deno.test("a call through an interface is a call of its implementations", async () => {
  const { callers } = await graphOf({
    "a.go": `package a
      type Store interface { Load(); Save() }
      type Disk struct{}
      func (Disk) Load() {}
      func (Disk) Save() {}
      type Half struct{}
      func (Half) Load() {}
      func use(s Store) { s.Load() }`,
    "A.java": `interface Job { void go(); }
      class Mail implements Job { public void go() {} }
      class Car { void go() {} void use(Job job) { job.go(); } }`,
  });
  assertEquals(callers, [
    "A.java:Car.use -> A.java:Job.go",
    "A.java:Car.use -> A.java:Mail.go",
    "A.java:Mail -> A.java:Job",
    "a.go:use -> a.go:Disk.Load",
    "a.go:use -> a.go:Store.Load",
  ]);
});

Deno.test("Python's absolute imports do not find a sibling inside a package", async () => {
  const { imports } = await graphOf({
    "app/__init__.py": "",
    "app/json.py": "",
    "app/a.py": "import json\nfrom spaces.deep import b\nimport plugin\nfrom ... import nothing",
    "spaces/deep/b.py": "import c",
    "spaces/deep/c.py": "",
    "extras/plugin/__init__.py": "",
  });
  assertEquals(imports, [
    "app/a.py -> extras/plugin/__init__.py ?",
    "app/a.py -> spaces/deep/b.py",
    "spaces/deep/b.py -> spaces/deep/c.py",
  ]);
});

Deno.test("types that refer to each other in a circle resolve to nothing and end", async () => {
  const { calls } = await graphOf({
    "a.ts":
      "class A extends B { f() { this.g(); } }\nclass B extends A {}\nconst x = x.y;\nfunction h() { x.z(); }",
  });
  assertEquals(calls, ["a.ts:A -> a.ts:B", "a.ts:B -> a.ts:A"]);
});
