import { assert, assertEquals } from "@std/assert";
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { ASSET_ROOT } from "../embedded.ts";

const NOT_FEATURES = ["cli", "mcp", "core", "lib"];
const HOST_ONLY =
  /Deno\.(Command|env|connect|listen|serve|stdin|stdout|stderr|kill|exit)\b|\bfetch\(|new Worker\(/;

/** The four lists of features, and the one file of a feature that each may name. */
const LISTS = {
  "catalogue.ts": "feature.ts",
  "core/config.ts": "settings.ts",
  "core/engine/modules.ts": "calls.ts",
  "core/engine/migrations.ts": ".sql",
};

const sources = readdirSync(join(ASSET_ROOT, "src"), { recursive: true })
  .map((path) => String(path).replaceAll("\\", "/")).filter((path) => path.endsWith(".ts"));
const textOf = (path: string) => Deno.readTextFileSync(join(ASSET_ROOT, "src", path));

function importsOf(path: string, { withTypes = false } = {}): string[] {
  const text = withTypes
    ? textOf(path)
    : textOf(path).replace(/^(import|export) type [^;=]+;/gm, "");
  return ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName)
    .filter((name) => name.startsWith(".")).map((name) => posix.join(posix.dirname(path), name));
}

const edges = new Map(sources.map((path) => [path, importsOf(path)]));
const isEngine = (path: string) => path.includes("/engine/");

function featureOf(path: string): string | undefined {
  const [folder, below] = path.split("/");
  return below && folder !== ".." && !NOT_FEATURES.includes(folder) ? folder : undefined;
}

Deno.test("no modules import each other in a circle", () => {
  const done = new Set();
  const visit = (path: string, trail: string[]) => {
    assert(!trail.includes(path), [...trail.slice(trail.indexOf(path)), path].join(" → "));
    if (done.has(path)) return;
    for (const target of edges.get(path) ?? []) visit(target, [...trail, path]);
    done.add(path);
  };
  for (const path of sources) visit(path, []);
});

Deno.test("nothing that engine/ loads, at any remove, is host code", () => {
  const importers = new Map(sources.filter(isEngine).map((path) => [path, "the sandbox"]));
  assert(importers.has("core/engine/worker.ts"));
  for (const [path] of importers) {
    for (const target of edges.get(path) ?? []) {
      if (!importers.has(target)) importers.set(target, path);
    }
  }
  const isHostCode = (path: string) =>
    edges.has(path) &&
    (!(isEngine(path) || /^(lib|core)\//.test(path)) || HOST_ONLY.test(textOf(path)));
  assertEquals(
    [...importers].filter(([path]) => isHostCode(path)).map(([path, by]) => `${by} loads ${path}`),
    [],
  );
});

Deno.test("a feature is used only through its mod.ts or engine/mod.ts", () => {
  const reachesIn = (path: string, target: string) =>
    featureOf(target) && featureOf(target) !== featureOf(path) &&
    !/^[^/]+\/(engine\/)?mod\.ts$/.test(target) && !(LISTS[path] && target.endsWith(LISTS[path]));
  assertEquals(
    sources.flatMap((path) =>
      importsOf(path, { withTypes: true }).filter((target) => reachesIn(path, target))
        .map((target) => `${path} imports ${target}`)
    ),
    [],
  );
});
