import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { HashCache } from "../../src/checks/engine/hash_cache.ts";
import { checkStatusOf, recordEvidence } from "../../src/checks/engine/evidence.ts";
import { LOOSE_TREES, RECENT_RESULTS, tidy } from "../../src/checks/engine/retention.ts";
import { hashOfTreeWith } from "../../src/checks/engine/snapshot.ts";
import {
  changedPaths,
  entriesOfTree,
  isStored,
  saveTree,
  splitIntoParts,
} from "../../src/checks/engine/trees.ts";
import { sha256 } from "../../src/lib/hash.ts";
import { runsEngine, spec, TEST } from "../runs/support.ts";

const filesOf = (count) =>
  new Map(Array.from({ length: count }, (_, at) => [`src/f${at}.ts`, sha256(`${at}`)]));
const save = (context, files) => saveTree(context, "files", splitIntoParts(files));
const RESULT = {
  name: "test",
  definition: TEST,
  exitCode: 0,
  timedOut: false,
  durationMs: 1,
  output: "",
  endedAt: 1,
};

Deno.test("a tree has the hash that version 1.0 gave it", async () => {
  await using engine = await runsEngine({ "a.txt": "one\n", "src/é.ts": "two\n" });
  assertEquals(
    await engine.tree(),
    "7f7b5d67510876e31b5a5eb7b2092a53aa60b113610bcda31ccb6603415e0814",
  );
});

Deno.test("any series of trees reads back as it was saved, and hashOfTreeWith() foretells each", async () => {
  await using engine = await runsEngine();
  const { context } = engine;
  const edit = fc.tuple(fc.nat(1100), fc.option(fc.nat(3), { nil: undefined }));
  const files = filesOf(1000);
  let tree = await save(context, files);
  const step = async (edits) => {
    const before = new Map(files);
    const changes = edits.map(([at, text]) => ({
      path: `src/f${at}.ts`,
      digest: text === undefined ? undefined : sha256(`${text}`),
    }));
    for (const { path, digest } of changes) digest ? files.set(path, digest) : files.delete(path);
    const foretold = hashOfTreeWith(context, tree, changes);
    const next = await save(context, files);
    assertEquals(next, foretold);
    const differing = [...new Set(changes.map(({ path }) => path))].filter((path) =>
      before.get(path) !== files.get(path)
    );
    assertEquals(changedPaths(context.store, tree, next), differing.sort());
    tidy(context.store, 1);
    assertEquals(entriesOfTree(context.store, tree = next), files);
  };
  await fc.assert(fc.asyncProperty(fc.array(edit, { maxLength: 60 }), step), {
    seed: 7,
    numRuns: 40,
  });
});

Deno.test("superseded evidence and trees go by themselves, and a run keeps its own", async () => {
  await using engine = await runsEngine({ "a.txt": "" });
  const { context, context: { store } } = engine;
  const { run } = await engine.start([spec("a")]);
  await engine.pass(run);
  const start = await engine.tree();
  const files = filesOf(3000);
  const bytes = () => store.get("SELECT total(length(entries)) AS bytes FROM tree_parts").bytes;
  let tree = await save(context, files);
  const whole = bytes();
  for (let round = 0; round < 200; round++) {
    files.set(`src/f${round}.ts`, sha256("edited"));
    tree = await save(context, files);
    recordEvidence(context, { ...RESULT, tree, treeAfter: tree });
  }
  const count = (from) => store.get(`SELECT count(*) AS count FROM ${from}`).count;
  assert(count("evidence") <= 2 * RECENT_RESULTS && count("trees") <= 1.5 * LOOSE_TREES);
  assert(bytes() < 1.2 * whole);
  assertEquals(count("evidence WHERE run IS NOT NULL"), 1);
  assert(isStored(store, start));
  assert(checkStatusOf(context, "test", TEST, tree).passed);
});

Deno.test("the hash cache has a file read again unless its name and stamp are the same", async () => {
  await using engine = await runsEngine();
  const partOf = (paths, stamps) => {
    const cache = new HashCache(engine.context);
    const read = [];
    const part = cache.partOf(3, { paths, stamps }, (path) => (read.push(path), sha256(path)));
    cache.noteRead(1e7);
    cache.save();
    assertEquals(part.entries(), paths.map((path) => [path, sha256(path)]));
    return read;
  };
  assertEquals(partOf(["a", "b"], [1, 2]), ["a", "b"]);
  assertEquals(partOf(["a", "b"], [1, 2]), []);
  assertEquals(partOf(["a", "c"], [1, 2]), ["c"]);
  assertEquals(partOf(["a", "c"], [5, 2]), ["a"]);
  for (const _ of [1, 2]) assertEquals(partOf(["a", "c"], [0, 2]), ["a"]);
});
