import { assert, assertEquals } from "@std/assert";
import { stop } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { bundle } from "../../scripts/bundle.ts";

const bundles = await bundle(join(ASSET_ROOT, "dist", "app"));
await stop();

const chunks = Object.assign({}, ...bundles.map(({ metafile }) => metafile.outputs));
const packageOf = (path: string) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];

/** The chunks that load with a module, before any `import()` of its own. */
function chunksWith(module: string): string[] {
  const loaded = new Set(Object.keys(chunks).filter((name) => chunks[name].entryPoint === module));
  assert(loaded.size > 0, `Nothing starts or imports "${module}"`);
  for (const name of loaded) {
    for (const { path, kind, external } of chunks[name].imports) {
      if (kind === "import-statement" && !external) loaded.add(path);
    }
  }
  return [...loaded];
}

function packagesWith(module: string): string[] {
  return chunksWith(module).flatMap((name) => Object.keys(chunks[name].inputs))
    .flatMap((path) => packageOf(path) ?? []);
}

Deno.test("nothing that ships comes from deno-std", () => {
  const packages = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)).map(packageOf);
  assert(packages.includes("zod"));
  assert(!packages.includes("deno-std"));
});

Deno.test("the build holds the bundler's output byte for byte", () => {
  const altered = bundles.flatMap(({ outputFiles }) => outputFiles)
    .filter(({ path, contents }) => !readFileSync(path).equals(contents));
  assertEquals(altered.map(({ path }) => path), []);
});

Deno.test("a hook loads no package but the one that tells an encoding by its mark", () => {
  const host = [
    "main.ts",
    "src/hooks/main.ts",
    "src/hooks/respond.ts?late",
    "src/hooks/approve.ts?late",
  ];
  const engine = ["src/core/engine/worker.ts", "src/hooks/engine/calls.ts"];
  assertEquals(new Set([...host, ...engine].flatMap(packagesWith)), new Set(["@exodus/bytes"]));
});

Deno.test("the hook around an edit loads its entry, one chunk and the bundler's helpers", () => {
  assertEquals(chunksWith("src/hooks/main.ts").length, 3);
});

Deno.test("a heavy package loads only with the modules that are there to use it", () => {
  const USERS = {
    "@clack/prompts": /^src\/(harnesses\/.*guided|embeddings\/offer)/,
    "@huggingface/tokenizers": /^src\/embeddings\/engine\/inference\/model/,
    "onnxruntime-web": /^src\/embeddings\/engine\/inference\/model/,
    "@dagrejs/dagre": /^src\/pages\/report\//,
    "@decimalturn/toml-patch": /^src\/harnesses\/(?!.*skills_status)/,
    "jose": /^src\/team\/server\//,
    "postgres": /^src\/team\/storage\/postgres/,
    "web-tree-sitter": /^src\/code\/engine\/languages\//,
    "yaml":
      /^src\/(harnesses\/(?!.*skills_status)|crew\/|checks\/detection\/pipeline_yaml|memory\/transfer\/)/,
    "mammoth": undefined,
    "unpdf": undefined,
  };
  const modules: string[] = Object.values(chunks).flatMap(({ entryPoint }) => entryPoint ?? []);
  for (const [name, users] of Object.entries(USERS)) {
    const loaders = modules.filter((module) => packagesWith(module).includes(name));
    assert(loaders.length > 0, `Nothing loads "${name}"`);
    // A package that is itself behind an `import()` is its own loader.
    const others = loaders.filter((module) => packageOf(module) !== name && !users?.test(module));
    assertEquals(others, [], name);
  }
});
