import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { MIGRATIONS } from "../../src/core/engine/migrations.ts";
import { DAY_MS } from "../../src/lib/time.ts";
import { recordEpisode } from "../../src/memory/engine/learning/episodes.ts";
import { saveUse } from "../../src/memory/engine/learning/track_record.ts";
import { importRecord } from "../../src/memory/engine/transfer/import_records.ts";
import { versionAfter } from "../../src/team/engine/item.ts";
import { expire } from "../../src/team/server/review.ts";
import { member, readAndReview, team } from "./support.ts";

const EPISODE = { goal: "Do", files: [], evidence: [], setbacks: [], lessons: [], deviations: [] };
const GONE = { kind: "path", path: "gone.ts", at: 1 };
const EPISODES = { verified: 1, unverified: 0, failed: 1 };
const AS_SHARED = { provenSkills: 1, episodes: EPISODES, stale: 1 };

const copy = (value) => JSON.parse(JSON.stringify(value));

async function gateSees(project, vouchers = ["team"]) {
  return { ...project.teamHealth(vouchers), stale: (await project.staleMemories(vouchers)).length };
}

/** Shares a verified and a failed episode, a proven skill and a stale memory. */
async function shareOneOfEach(project) {
  const { context } = project;
  for (const outcome of ["verified", "failed"]) {
    recordEpisode(context, { ...EPISODE, run: outcome, outcome });
  }
  const skill = await project.note("Call flushUploads() before closeBucket()", { type: "lesson" });
  for (const run of ["r1", "r2"]) {
    const use = { run, task: "t", outcome: "verified", at: Date.now() };
    saveUse(context.store, project.row(skill).seq, use);
  }
  const record = { content: "Jobs start in gone.ts", citations: [GONE] };
  const { id: stale } = importRecord(context, record, { origin: "local", trusted: true });
  project.share(project.rows().map(({ id }) => id), { shared: true });
  const failed = project.rows().find(({ content }) => content === "Do: failed.").id;
  return { stale, failed };
}

const FORGERIES = {
  asItIs: () => {},
  reworded: (item) => item.memory.content = "Something else",
  retired: (item) => item.memory.retired = "no longer",
  uncited: (item) => item.memory.citations = [],
  miscited: (item) => item.memory.citations = [GONE],
  praised: (item) => item.memory.facts = { proven: true, outcome: "verified" },
  vouched: (item) => item.standing = { inUse: true, proven: true, outcome: "verified" },
  deleted: (item) => item.state = "deleted",
  cloned: (item) => item.id += "-clone",
};

Deno.test("nothing untrusted changes what a gate sees, here or wherever it is passed on", async () => {
  const step = fc.record({
    victim: fc.nat(1),
    record: fc.nat(3),
    forgery: fc.constantFrom(...Object.keys(FORGERIES)),
    way: fc.constantFrom("unsigned", "unknown key", "unrelated version", "import"),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 8 }), async (steps) => {
    await using server = await team();
    const [ana, bo, ci] = await Promise.all(["ana", "bo", "ci"].map((name) => server.join(name)));
    await shareOneOfEach(ana);
    await ana.push();
    await bo.pull();
    const ids = ana.rows().toSorted((a, b) => a.seq - b.seq).map(({ id }) => id);
    const first = ana.bundleItems([]);
    for (const [at, { victim, record, forgery, way }] of steps.entries()) {
      const project = [ana, bo][victim];
      const find = (items) => items.find(({ id }) => id === ids[record]);
      const lineage = way === "unrelated version" ? [] : [find(project.bundleItems([]))];
      const item = { ...copy(find(first)), ...versionAfter(...lineage.filter(Boolean)) };
      item.memory.updatedAt = Date.now() + 1000 + at;
      FORGERIES[forgery](item);
      if (way !== "import") {
        const signer = way === "unknown key" ? "stranger" : undefined;
        await project.takeBundle([item], { name: "forged", signer });
      } else importRecord(project.context, { ...item.memory, id: item.id }, { origin: "forged" });
      assertEquals(await gateSees(project), AS_SHARED);
    }
    for (const project of [ana, bo, ana]) {
      await project.push();
      await project.pull();
    }
    await ci.pull();
    for (const project of [ana, bo, ci]) {
      assertEquals(await gateSees(project), AS_SHARED);
      await using fresh = await member();
      await fresh.takeBundle(copy(project.bundleItems([], ["team"])), { name: "b", signer: "key" });
      assertEquals(await gateSees(fresh, ["key"]), AS_SHARED);
    }
  });
  await fc.assert(property, { seed: 10, numRuns: 12 });
});

Deno.test("a forgotten failure still counts, until an admin deletes it or it expires", async () => {
  for (const ending of ["delete", "expire"]) {
    await using server = await team();
    const [ana, bo, ci] = await Promise.all(["ana", "bo", "ci"].map((name) => server.join(name)));
    const { failed } = await shareOneOfEach(ana);
    await ana.push();
    await bo.pull();
    await bo.remember({ content: "It went well", replaces: failed });
    await bo.push();
    await ana.pull();
    for (const project of [ana, bo]) project.forget(failed);
    await ana.push();
    await ci.pull();
    for (const project of [ana, bo, ci]) assertEquals((await gateSees(project)).episodes, EPISODES);

    const { ask } = await server.admit("root", "admin");
    if (ending === "expire") {
      await ask("retention", { days: 1 });
      await expire(server.storage, "acme", Date.now() + 2 * DAY_MS);
    } else {
      const [{ digest }] = (await ask("list", { state: "deleted", limit: 1 })).items;
      await ask("review", { verdict: "delete", ids: [failed], read: [digest] });
    }
    await ci.pull();
    assertEquals((await gateSees(ci)).episodes.failed, 0);
  }
});

Deno.test("an old signed bundle undoes neither a later one nor an admin's verdict", async () => {
  await using server = await team();
  const [ana, ci] = [await server.join("ana"), await server.join("ci")];
  const { stale, failed } = await shareOneOfEach(ana);
  const old = copy(ana.bundleItems([]));
  await ana.remember({ content: "Jobs start elsewhere", replaces: stale });
  await ci.importFrom(ana, "key");
  await ana.push();
  await readAndReview((await server.admit("root", "admin")).ask, "quarantine", [failed]);
  await ci.pull();
  await ci.takeBundle(old, { name: "old", signer: "key" });
  assertEquals((await gateSees(ci, ["key"])).stale, 0);
  assertEquals((await gateSees(ci, ["key", "team"])).episodes.failed, 0);
});

Deno.test("a member who replaces the team's stale memory clears it for everyone", async () => {
  await using server = await team();
  const [ana, bo] = [await server.join("ana"), await server.join("bo")];
  const { stale } = await shareOneOfEach(ana);
  await ana.push();
  await bo.pull();
  await bo.remember({ content: "Jobs start elsewhere", replaces: stale });
  assertEquals((await gateSees(bo)).stale, 0);
  await bo.push();
  await ana.pull();
  assertEquals((await gateSees(ana)).stale, 0);
});

Deno.test("untrusted memories push no trusted one past the cap", async () => {
  await using ana = await member();
  await using bo = await member();
  await shareOneOfEach(bo);
  const { id } = await ana.remember({ content: "Mine" });
  await ana.importFrom(bo);
  const imported = importRecord(ana.context, { content: "Theirs" }, { origin: "file" });
  await ana.remember({ content: "Mine too" }, 2);
  assertEquals([ana.row(id).retired, ana.row(imported.id).retired], [null, "over the cap of 2"]);
});

Deno.test("what a team vouched for in a state of format 1 still counts", async () => {
  await using server = await team();
  const [ana, bo] = [await server.join("ana"), await server.join("bo")];
  await shareOneOfEach(ana);
  await ana.push();
  await bo.pull();
  for (const { context } of [ana, bo]) {
    const { store, root } = context;
    const path = join(root, "format-1.db");
    store.close();
    {
      using old = new DatabaseSync(path);
      old.exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1`);
      using now = new DatabaseSync(store.path);
      const tables = ["memories", "memory_citations", "memory_uses", "memory_episodes"];
      for (const table of [...tables, "shared_heads", "shared_link", "shared_facts"]) {
        for (const row of now.prepare(`SELECT * FROM ${table}`).all()) {
          const values = [...Object.values(row), ...table === "shared_facts" ? ["team"] : []];
          old.prepare(`INSERT INTO ${table} VALUES (${values.map(() => "?")})`).run(...values);
        }
      }
    }
    await Deno.rename(path, store.path);
    await store.refresh();
  }
  assertEquals([await gateSees(ana, []), await gateSees(bo)], [AS_SHARED, AS_SHARED]);
});

Deno.test("a bundle says nothing of what an expired memory cites", async () => {
  await using server = await team();
  const ana = await server.join("ana");
  await shareOneOfEach(ana);
  await ana.push();
  await (await server.admit("root", "admin")).ask("retention", { days: 1 });
  await expire(server.storage, "acme", Date.now() + 2 * DAY_MS);
  await ana.pull();
  assertEquals(await gateSees(ana), AS_SHARED);
  assertEquals(JSON.stringify(ana.bundleItems([], ["team"])).includes(GONE.path), false);
});
