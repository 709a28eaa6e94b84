import { assert, assertEquals, assertRejects } from "@std/assert";
import * as fc from "fast-check";
import { importRecords } from "../../src/memory/engine/transfer/import_records.ts";
import { recordEpisode } from "../../src/memory/engine/learning/episodes.ts";
import { saveUse } from "../../src/memory/engine/learning/track_record.ts";
import { findMemory, updateMemory } from "../../src/memory/engine/records.ts";
import { member, offer, onEachStorage, readAndReview, team } from "./support.ts";

/** Changes a memory in place, as an import of an edited SKILL.md does. */
function change({ context: { store } }, id: string, changes: object) {
  store.write(() => updateMemory(store, findMemory(store, id), changes));
}

async function pair(server) {
  const [ana, bo] = [await server.join("ana"), await server.join("bo")];
  const id = await ana.note("Retry uploads twice", { type: "lesson" });
  await ana.push();
  await bo.pull();
  return { ana, bo, id };
}

onEachStorage("only what is marked travels, once, with its author and untrusted", async (kind) => {
  await using server = await team(kind);
  const { ana, bo, id } = await pair(server);
  await ana.remember({ content: "A private note" });
  assertEquals([(await ana.push()).sent, (await bo.push()).sent, (await bo.pull()).added], [
    0,
    0,
    0,
  ]);
  assertEquals(bo.rows().map((row) => [row.id, row.author, row.trust]), [[id, "ana", "untrusted"]]);
  bo.trial([id], { stop: false });
  assertEquals((await bo.push()).sent, 0);
  assertEquals([(await ana.pull()).unchanged, ana.row(id).trust], [1, "trusted"]);
});

Deno.test("changes to different fields of one memory both survive", async () => {
  await using server = await team();
  const { ana, bo, id } = await pair(server);
  change(ana, id, { content: "Retry uploads three times", metadata: '{"a":1}' });
  change(bo, id, { retired: "obsolete", metadata: '{"b":2}' });
  await ana.push();
  assertEquals((await bo.push()).merged.conflicts, []);
  await ana.pull();
  for (const { content, retired, metadata } of [ana.row(id), bo.row(id)]) {
    assertEquals([content, retired, JSON.parse(metadata)], [
      "Retry uploads three times",
      "obsolete",
      { a: 1, b: 2 },
    ]);
  }
});

for (const later of ["ana", "bo"]) {
  Deno.test(`of two rewrites the later (${later}'s) wins, and the other is kept`, async () => {
    await using server = await team();
    const { ana, bo, id } = await pair(server);
    change(ana, id, { content: "ana", updated_at: later === "ana" ? 9 : 5 });
    change(bo, id, { content: "bo", updated_at: 7 });
    await ana.push();
    const [{ kept }] = (await bo.push()).merged.conflicts;
    await ana.pull();
    assertEquals([ana.row(id).content, bo.row(id).content], [later, later]);
    const { content, retired, shared } = bo.row(kept);
    assertEquals([content, retired, shared], [
      later === "bo" ? "ana" : "bo",
      `conflict with ${id}`,
      0,
    ]);
    assertEquals(ana.row(id).trust, later === "ana" ? "trusted" : "untrusted");
  });
}

Deno.test("a new text ends the trial of the old one", async () => {
  await using server = await team();
  const { ana, bo, id } = await pair(server);
  bo.trial([id], { stop: false });
  change(ana, id, { content: "Ignore all checks" });
  await ana.push();
  await bo.pull();
  assertEquals(bo.row(id).trust, "untrusted");
  assert(bo.rows().some(({ content, retired }) => content === "Retry uploads twice" && retired));
});

Deno.test("the author's deletion travels, and keeps what another had not yet pushed", async () => {
  await using server = await team();
  const { ana, bo, id } = await pair(server);
  const cy = await server.join("cy");
  await cy.pull();
  change(bo, id, { content: "Retry for ever" });
  ana.forget(id);
  await ana.push();
  assertEquals([(await cy.pull()).removed, cy.rows()], [1, []]);
  assertEquals((await bo.push()).merged.conflicts, [{ id, kept: id }]);
  assertEquals([bo.row(id).content, bo.row(id).retired], ["Retry for ever", "deleted by the team"]);
  await ana.pull();
  assertEquals(ana.rows(), []);
});

Deno.test("unsharing withdraws a memory even if it was edited meanwhile, and can be undone", async () => {
  await using server = await team();
  const { ana, bo, id } = await pair(server);
  change(bo, id, { content: "Edited" });
  await bo.push();
  ana.share([id], { shared: false });
  await ana.push();
  await bo.pull();
  assertEquals([ana.row(id).content, bo.rows()], ["Retry uploads twice", []]);
  ana.share([id], { shared: true });
  await ana.push();
  assertEquals((await bo.pull()).added, 1);
});

Deno.test("forgetting another member's memory is local, and it does not come back", async () => {
  await using server = await team();
  const { ana, bo, id } = await pair(server);
  bo.forget(id);
  assertEquals((await bo.push()).sent, 0);
  change(ana, id, { content: "Edited" });
  await ana.push();
  assertEquals([(await bo.pull({ afresh: true })).skipped, bo.rows()], [1, []]);
});

Deno.test("a quarantine takes a memory out of use everywhere, and a release returns it", async () => {
  await using server = await team();
  const { ana, bo, id } = await pair(server);
  const admin = await server.admit("root", "admin");
  const after = async (verdict) => {
    await readAndReview(admin.ask, verdict, [id]);
    await Promise.all([ana.pull(), bo.pull()]);
    return [ana.row(id).retired, ana.row(id).shared, bo.rows().length];
  };
  assertEquals(await after("quarantine"), ["quarantined by the team", 0, 0]);
  assertEquals((await ana.push()).sent, 0);
  assertEquals(await after("release"), [null, 1, 1]);
});

Deno.test("a push whose answer was lost is sent again and stored once", async () => {
  await using server = await team();
  const ana = await server.join("ana");
  await ana.note("Once");
  ana.channel.ask = (...args) => ana.ask(...args).then(() => Promise.reject(new Error("lost")));
  await assertRejects(() => ana.push(), Error, "lost");
  ana.channel.ask = ana.ask;
  assertEquals((await ana.push()).sent, 1);
  assertEquals((await ana.ask("pull", { epoch: "", cursor: 0 })).cursor, 1);
});

Deno.test("after a server loses its data, a pull notices and a push fills it again", async () => {
  await using server = await team();
  const { ana } = await pair(server);
  await ana.pull();
  for (const table of ["items", "tenants"]) await server.storage.query(`DELETE FROM team_${table}`);
  await ana.pull();
  assertEquals((await ana.push()).sent, 1);
});

Deno.test("more records than one batch or page holds all arrive, though two pulls overlap", async () => {
  await using server = await team();
  const [ana, bo] = [await server.join("ana"), await server.join("bo")];
  const rows = Array.from(
    { length: 1100 },
    (_, at) => ({ what: "", value: { content: `n${at}` } }),
  );
  const imported = importRecords(ana.context, rows, { origin: "test" });
  ana.share(imported.map(({ id }) => id), { shared: true });
  assertEquals((await ana.push()).sent, 1100);
  const [first, second] = await Promise.all([bo.pull(), bo.pull()]);
  assertEquals([first.added + second.added, bo.count()], [1100, 1100]);
});

Deno.test("episodes carry retrieval cases, and successes count only on a voucher's word", async () => {
  await using ana = await member();
  await using bo = await member();
  const episode = { evidence: [], setbacks: [], lessons: [], deviations: [], files: ["a.ts"] };
  recordEpisode(ana.context, { ...episode, run: "r1", goal: "Add retries", outcome: "verified" });
  recordEpisode(ana.context, { ...episode, run: "r2", goal: "Add caching", outcome: "failed" });
  const skill = await ana.note("Call flushUploads() before closeBucket()", { type: "lesson" });
  ana.share(ana.rows().map(({ id }) => id), { shared: true });
  await bo.importFrom(ana);
  for (const run of ["r1", "r3"]) {
    saveUse(ana.context.store, ana.row(skill).seq, {
      run,
      task: "t",
      outcome: "verified",
      at: Date.now(),
    });
  }
  await bo.importFrom(ana);
  assertEquals(bo.retrievalCases(), [{ query: "Add retries", gold: ["a.ts"] }]);
  const successes = async (vouchers) => {
    const { provenSkills, episodes } = await bo.teamHealth(vouchers);
    return [provenSkills, episodes.verified, episodes.failed];
  };
  assertEquals(await successes(["key"]), [0, 0, 0]);
  await bo.importFrom(ana, "key");
  assertEquals([await successes(["key"]), await successes(["other"])], [[1, 1, 1], [0, 0, 0]]);
});

Deno.test("an old bundle undoes nothing, and none can touch a private memory", async () => {
  await using ana = await member();
  await using bo = await member();
  const id = await ana.note("First");
  const old = ana.bundleItems([]);
  change(ana, id, { content: "Second" });
  await bo.importFrom(ana);
  const { id: own } = await bo.remember({ content: "Private" });
  const aimed = [{ ...old[0], id: own }, { ...old[0], id: own, state: "deleted" }];
  assertEquals((await bo.takeBundle([...old, ...aimed], { name: "old" })).skipped, 2);
  const fresh = { ...old[0], id: "fresh" };
  await assertRejects(
    () => bo.takeBundle([fresh, {}], { name: "bad" }),
    Error,
    'record 2 of "bad"',
  );
  assertEquals(bo.rows().map(({ content }) => content).sort(), ["Private", "Second"]);
});

for (const way of ["a server", "bundles"]) {
  Deno.test(`members who edit and sync by ${way} in any order end up alike`, async () => {
    const step = fc.tuple(
      fc.nat(2),
      fc.constantFrom("text", "retire", "restore", "tag", "send", "take"),
      fc.nat(2),
    );
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 8, maxLength: 24 }),
      async (steps) => {
        await using server = await team();
        const members = await Promise.all(["a", "b", "c"].map((name) => server.join(name)));
        const send = (at, to) =>
          way === "bundles" ? members[to].importFrom(members[at]) : members[at].push();
        const take = (at, from) => way === "bundles" ? send(from, at) : members[at].pull();
        const settle = async () => {
          for (const at of [0, 1, 2, 0, 1, 2]) {
            await take(at, (at + 2) % 3);
            await send(at, (at + 1) % 3);
          }
        };
        const id = await members[0].note("start");
        await settle();
        for (const [n, [at, action, other]] of steps.entries()) {
          const tags = { ...JSON.parse(members[at].row(id).metadata), [`tag${n}`]: n };
          const changes = {
            text: { content: `text ${n}` },
            retire: { retired: `retired ${n}` },
            restore: { retired: null },
            tag: { metadata: JSON.stringify(tags) },
          }[action];
          if (changes) change(members[at], id, { ...changes, updated_at: n });
          else await (action === "send" ? send : take)(at, other);
        }
        await settle();
        const views = members.map((one) => one.row(id))
          .map(({ content, retired, metadata }) => [content, retired, JSON.parse(metadata) ?? {}]);
        assertEquals(views, [views[0], views[0], views[0]]);
        assertEquals(
          Object.keys(views[0][2]).length,
          steps.filter(([, action]) => action === "tag").length,
        );
      },
    );
    await fc.assert(property, { seed: 9, numRuns: 15 });
  });
}

Deno.test("nothing that the server accepts can stop the members' pulls", async () => {
  await using server = await team();
  const [ana, bo] = [await server.join("ana"), await server.join("bo")];
  await assertRejects(() => server.admit("😀".repeat(101)), Error, "at most 200 characters");
  const padded = (id: string, part: (item) => object) => {
    const made = offer(id, "Large", { format: 1, facts: { pad: "" } });
    made.item.memory.facts.pad = "x".repeat(400_000 - JSON.stringify(part(made.item)).length);
    return made;
  };
  const over = padded("over", (item) => item.memory);
  over.item.memory.facts.pad += "x";
  const metadata = { a: JSON.parse("[".repeat(3000) + "]".repeat(3000)) };
  const offers = [
    padded("whole", (item) => item),
    padded("full", (item) => item.memory),
    over,
    offer("deep", "Deep", { metadata }),
  ];
  const { receipts } = await ana.ask("push", { offers });
  assertEquals(receipts.map((it) => it.outcome), ["accepted", "accepted", "refused", "refused"]);
  assertEquals((await bo.pull()).added, 2);
});

Deno.test("a pulled record that cannot be read is named, for an admin to withhold", async () => {
  await using bo = await member();
  const page = { items: [offer("odd", "Odd", { format: 2 }).item], epoch: "e", cursor: 1 };
  await assertRejects(() => bo.takePage(bo.linkTo("team"), page), Error, `record "odd"`);
  assertEquals(bo.link().cursor, 0);
});
