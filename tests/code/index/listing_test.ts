import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { sectionsOf } from "../../../src/code/engine/parsing/sections.ts";
import { scratch } from "../../support/scratch.ts";
import { docxOf, indexed, pdfOf, spansOf } from "./support.ts";

const CODE = "export function total() { return 1; }\n";

Deno.test("outside git, nested ignore files apply and the nearest decides", async () => {
  await using project = await indexed({
    ".gitignore": "\ufeff*.log\r\nbuild/\r\n",
    "build/out.ts": CODE,
    "debug.log": "noise",
    "node_modules/left-pad/index.js": CODE,
    "venv/pyvenv.cfg": "home = /usr/bin",
    "src/.gitignore": "!keep.log\n/local.ts\n",
    "src/keep.log": "kept",
    "src/local.ts": CODE,
    "src/deep/local.ts": CODE,
  });
  const kept = [".gitignore", "src/.gitignore", "src/deep/local.ts", "src/keep.log"];
  assertEquals((await project.index()).paths(), kept);
});

Deno.test("index honours git's rules and index.exclude, and reports each skip", async () => {
  await using project = await scratch({
    ".graphyloop/config.json": `{ "index": { "exclude": ["legacy/"] } }`,
    ".gitignore": "ignored.ts\n",
    "ignored.ts": CODE,
    "src/total.ts": CODE,
    "src/env.ts": CODE,
    "legacy/old.ts": CODE,
    ".env.production": "A=1",
    "deploy/id_ed25519": "key",
    "data.dat": "a\0b",
    "bundle.js": "var a=1;".repeat(2000),
    "package-lock.json": "{}",
    "huge.csv": "1,2\n".repeat(600_000),
  });
  await project.write({
    "private.ts": CODE,
    ".git/info/exclude": "private.ts\n",
    "new.py": "x = 1",
  });
  await project.git("worktree", "add", "-q", "--detach", "trees/other");
  await project.write({ "inner/lib.go": "package lib" });
  await project.git("init", "-q", "inner");
  const { languages, skipped } = await project.json(["index"]);
  assertEquals(languages, { typescript: 2, go: 1, python: 1, text: 1 });
  assertEquals(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason])), {
    ".env.production": "secret",
    "bundle.js": "minified",
    "data.dat": "binary",
    "deploy/id_ed25519": "secret",
    "huge.csv": "oversized",
    "legacy/old.ts": "excluded",
    "package-lock.json": "lockfile",
  });
  assertStringIncludes((await project.cli(["index"])).stdout, "oversized  huge.csv");
});

Deno.test({
  name: "a link out of the project is never read, even as a tracked folder",
  ignore: Deno.build.os === "windows",
  async fn() {
    const listing = new TextEncoder().encode("linked.ts\0lib/far.ts\0");
    await using project = await indexed({ "../outside/far.ts": "const faraway = 1;" }, { listing });
    await Deno.symlink(join(project.dir, "outside/far.ts"), join(project.root, "linked.ts"));
    await Deno.symlink(join(project.dir, "outside"), join(project.root, "lib"));
    assertEquals((await project.update()).skipped.map(({ reason }) => reason), [
      "link",
      "unreadable",
    ]);
    assertEquals((await project.ask("faraway")).files, []);
  },
});

Deno.test("the index holds no credential and no source text, and answers hide credentials", async () => {
  const token = `ghp_${"a1B2c3D4e5".repeat(4)}`;
  await using project = await indexed({
    "client.ts": `import x from "https://me:${token}@example.com/x.ts";\n` +
      `// A remarkable comment\nexport function connect() {\n  return "${token}";\n}\n`,
    "notes.md": `# Use ${token}\n`,
  });
  const { text } = await project.ask("connect");
  assertStringIncludes(text, `return "[redacted]";`);
  assertEquals((await project.ask(token)).files, []);
  for (const { name } of Deno.readDirSync(project.context.stateDir)) {
    const stored = Deno.readTextFileSync(join(project.context.stateDir, name));
    assert(!/a1B2c3D4e5|remarkable/i.test(stored), name);
  }
});

Deno.test("files saved with a BOM, CRLF or UTF-16 read like clean ones", async () => {
  const clean = "// Adds up\nexport function total() {\n  return 1;\n}\n";
  const crlf = `\ufeff${clean.replaceAll("\n", "\r\n")}`;
  await using project = await indexed({ "clean.ts": clean, "windows.ts": crlf });
  const wide = Uint16Array.from(crlf, (character) => character.charCodeAt(0));
  await Deno.writeFile(join(project.root, "wide.ts"), new Uint8Array(wide.buffer));
  const spans = spansOf((await project.ask("total()")).text);
  assertEquals(spans.map(({ body }) => body), Array(3).fill(clean.trimEnd()));
});

Deno.test("sectionsOf() ends a section at the next heading, but not at one in a code block", () => {
  const text = "---\ntitle: x\n---\n# Guide\n```sh\n# not a heading\n```\nSetup\n-----\ntext\n";
  const sections = sectionsOf(text).map((
    { name, startLine, endLine, parent },
  ) => [name, startLine, endLine, parent]);
  assertEquals(sections, [["Guide", 4, 7, undefined], ["Setup", 8, 10, 0]]);
});

Deno.test("PDF and Word files are searched by section, and a damaged one costs only itself", async () => {
  await using project = await scratch({ "src/a.ts": CODE, "broken.pdf": "%PDF-1.4 nothing" });
  const save = (name: string, bytes: Uint8Array) => Deno.writeFile(join(project.root, name), bytes);
  await save("terms.pdf", pdfOf(["Welcome aboard", "Refunds take fourteen days"]));
  await save("design.docx", docxOf("Invoicing", "Invoices are numbered per calendar year"));
  const { text } = await project.json(["context", "refunds, numbered invoices"]);
  assertEquals(spansOf(text).map(({ path, body }) => [path, body]).sort(), [
    ["design.docx", "# Invoicing\nInvoices are numbered per calendar year"],
    ["terms.pdf", "# Page 2\nRefunds take fourteen days"],
  ]);
  assertEquals((await project.json(["index"])).skipped, [{
    path: "broken.pdf",
    reason: "unreadable",
  }]);
});

Deno.test("copies of env and key files, and tools' credential files, are not indexed", async () => {
  const secret = [
    ...[".env~", "#.env#", ".env copy", ".env (1)", "prod.env.bak", "app.env.local", ".flaskenv"],
    ...["server.key.old", "secrets.prod.yaml", "terraform.tfvars.json", "a.tfstate.backup"],
    ...[".docker/config.json", ".kube/config", ".envs/.production/.django", ".npmrc.bak"],
  ];
  const kept = ["app.env.ts", "docker/config.json", "notes.bak", "secrets.test.ts"];
  await using project = await indexed(
    Object.fromEntries([...secret, ...kept].map((path) => [path, "A=1\n"])),
  );
  assertEquals((await project.index()).paths(), kept);
});
