import { build, type BuildResult, type Plugin } from "esbuild";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { ASSET_ROOT, bundledName } from "../embedded.ts";
import { freeBarrels } from "./free_barrels.ts";

const HOOK_ENTRY = "src/hooks/main";

/**
 * The modules that the program starts by URL. No thread loads two of these groups, so each is split
 * by itself, into fewer chunks.
 */
const ENTRIES = [["main"], [HOOK_ENTRY], [
  "src/core/engine/worker",
  "src/code/engine/parsing/worker",
], ["src/embeddings/engine/inference/worker"]];

const BARE_BUILTINS = builtinModules.filter((name) => !name.startsWith("node:"));

/** Node's own modules are all that bundled packages require, and `createRequire` takes 10 ms. */
const REQUIRE = "const require = (name) => process.getBuiltinModule(name);";

/**
 * Runs these modules when one of their exports is first used. Many files import them, few starts
 * call them, and each wakes part of Deno's Node layer, which takes up to 10 ms.
 */
const lazyModules: Plugin = {
  name: "lazy-modules",
  setup({ onResolve, onLoad }) {
    onResolve(
      { filter: /^(node:crypto|node:os|ignore)$/ },
      ({ path, kind }) => kind === "import-statement" ? { path, namespace: "lazy" } : undefined,
    );
    onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
      const getters = Object.keys(await import(path)).map((name) =>
        `get "${name}"() { return require("${path}")${name === "default" ? "" : `["${name}"]`} }`
      );
      const contents = `module.exports = { __esModule: true, ${getters.join(", ")} };`;
      return { contents, resolveDir: ASSET_ROOT };
    });
  },
};

/**
 * Keeps all that a hook always loads in one chunk. esbuild makes a chunk for each set of `import()`s
 * that share some files, and Deno takes a third of a millisecond for each. If every `import()` needs
 * the whole entry, that is one set.
 */
const wholeHookEntry: Plugin = {
  name: "whole-hook-entry",
  setup({ onResolve, onLoad }) {
    onResolve(
      { filter: /^\..*\.ts$/ },
      ({ path, resolveDir, kind }) =>
        kind === "dynamic-import" ? { path: join(resolveDir, path), suffix: "?late" } : undefined,
    );
    onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
      if (suffix !== "?late") return;
      const [entry, module] = [join(ASSET_ROOT, `${HOOK_ENTRY}.ts`), path].map((one) =>
        JSON.stringify(one)
      );
      return { contents: `import ${entry}; export * from ${module};` };
    });
  },
};

/** What the bundler made of one group of entries, and from which files. */
export type Bundle = BuildResult<{ write: false; metafile: true }>;

/** Bundles the program, split at each `import()`, and the map's script, for the folder `outdir`. */
export function bundle(outdir: string): Promise<Bundle[]> {
  const common = {
    absWorkingDir: ASSET_ROOT,
    outdir,
    bundle: true,
    format: "esm",
    // The minifier inlines a `using` variable that is used once, which is then never disposed.
    minify: false,
    write: false,
    metafile: true,
  } as const;
  const program = ENTRIES.map((entries) =>
    build({
      ...common,
      // All in one folder, so that embedded.ts finds the assets from whichever chunk holds it.
      entryPoints: entries.map((entry) => ({ in: `./${entry}.ts`, out: bundledName(entry) })),
      splitting: true,
      platform: "node",
      mainFields: ["module", "main"],
      alias: Object.fromEntries(BARE_BUILTINS.map((name) => [name, `node:${name}`])),
      banner: { js: REQUIRE },
      plugins: [...entries.includes(HOOK_ENTRY) ? [wholeHookEntry] : [], freeBarrels, lazyModules],
    })
  );
  const entryPoints = { "templates/map/page.bundle": "./templates/map/page.js" };
  return Promise.all([...program, build({ ...common, entryPoints })]);
}
