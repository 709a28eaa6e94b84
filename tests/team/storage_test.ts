import { assert, assertEquals, assertRejects } from "@std/assert";
import { DAY_MS } from "../../src/lib/time.ts";
import { expire } from "../../src/team/server/review.ts";
import { prepare } from "../../src/team/storage/open.ts";
import { AUDIT_KEY, offer, onEachStorage, opener, readAndReview, team } from "./support.ts";

const START = { epoch: "", cursor: 0 };
const outcomes = ({ receipts }) => receipts.map(({ outcome, reason }) => reason ?? outcome);
const edit = ({ item }, content, more?) => ({
  ...offer(item.id, content, more),
  expected: item.version,
});

onEachStorage("a push is idempotent, and replaces only what its sender has seen", async (kind) => {
  await using server = await team(kind);
  const [ana, bo] = [await server.admit("ana"), await server.admit("bo")];
  const first = offer("one", "Quotes ' \" $1 ? \0 and 中文 stay text");
  Object.assign(first.item, { author: "the boss", state: "approved" });
  const offers = [first, offer("bad", " ")];
  for (const _ of [1, 2]) {
    const [good, bad] = outcomes(await ana.ask("push", { offers }));
    assertEquals([good, bad.includes('"content"')], ["accepted", true]);
  }
  const { items: [held], cursor } = await bo.ask("pull", START);
  assertEquals([cursor, held.author, held.state], [1, "ana", "open"]);
  assertEquals(held.memory.content, first.item.memory.content);
  const blind = await bo.ask("push", { offers: [offer("one", "Blind")] });
  assertEquals(blind.receipts, [{ outcome: "stale", current: held }]);
  const both = await bo.ask("push", { offers: [edit(first, "Seen"), edit(first, "Twice")] });
  assertEquals(outcomes(both), ["accepted", "stale"]);
  assertEquals((await ana.ask("pull", START)).items[0].author, "bo");
});

onEachStorage("a reader among many writers gets each record once", async (kind) => {
  await using server = await team(kind);
  const { ask } = await server.admit("ana");
  let writing = true;
  const writers = Promise.all(Array.from({ length: 8 }, async (_, writer) => {
    for (let n = 0; n < 12; n++) await ask("push", { offers: [offer(`m${writer}-${n}`)] });
  })).finally(() => writing = false);
  const ids = [];
  for (let from = START, last = false; !last;) {
    last = !writing;
    const { items, epoch, cursor } = await ask("pull", from);
    ids.push(...items.map(({ id }) => id));
    from = { epoch, cursor };
  }
  await writers;
  assertEquals([ids.length, new Set(ids).size], [96, 96]);
});

onEachStorage("pages are bounded by size, and a foreign cursor starts again", async (kind) => {
  await using server = await team(kind);
  const { ask } = await server.admit("ana");
  const offers = Array.from({ length: 25 }, (_, at) => offer(`m${at}`, "x".repeat(100_000)));
  await ask("push", { offers });
  const first = await ask("pull", START);
  const second = await ask("pull", { epoch: first.epoch, cursor: first.cursor });
  assertEquals([first, second].map(({ items, more }) => [items.length, more]), [[20, true], [
    5,
    false,
  ]]);
  for (const from of [{ epoch: "another", cursor: 3 }, { epoch: first.epoch, cursor: 99 }]) {
    const { restarted, items } = await ask("pull", from);
    assertEquals([restarted, items[0].id], [true, "m0"]);
  }
});

onEachStorage("review states bind contributors, and a new text is reviewed anew", async (kind) => {
  await using server = await team(kind);
  const [admin, ana, bo] = [
    await server.admit("root", "admin"),
    await server.admit("ana"),
    await server.admit("bo"),
  ];
  const type = "decision";
  const now = async () => ({
    item: (await bo.ask("pull", START)).items.find(({ id }) => id === "d"),
  });
  const verdict = (verdict, ids = ["d"]) => readAndReview(admin.ask, verdict, ids);
  const send = async ({ ask }, one) => outcomes(await ask("push", { offers: [one] }))[0];
  await ana.ask("push", { offers: [offer("d", "Use Redis", { type }), offer("l")] });
  assertEquals((await now()).item.state, "proposed");
  await assertRejects(() => verdict("approve", ["d", "l"]), Error, "only decisions and invariants");
  assertEquals((await now()).item.state, "proposed");

  await verdict("approve");
  const removal = edit(await now());
  removal.item.state = "deleted";
  assertEquals(await send(bo, removal), "only ana or an admin can delete it");
  assert((await send(bo, edit(await now(), "Use Kafka", { type }))).startsWith("it is approved"));
  assert(
    (await send(bo, edit(await now(), "Use Redis", { type, retired: "no" }))).startsWith(
      "it is approved",
    ),
  );
  assertEquals(await send(ana, edit(await now(), "Use Postgres", { type })), "accepted");
  assertEquals((await now()).item.state, "proposed");

  await verdict("quarantine");
  assertEquals(await send(ana, edit(await now(), "Again", { type })), "an admin quarantined it");
  const stale = await bo.ask("push", { offers: [offer("d")] });
  assert(
    !JSON.stringify([stale, await now(), await bo.ask("list", { limit: 9 })]).includes("Postgres"),
  );
  assertEquals(
    (await admin.ask("list", { state: "quarantined", limit: 9 })).items[0].content,
    "Use Postgres",
  );
  await verdict("release");
  assertEquals((await now()).item.memory.content, "Use Postgres");
  await verdict("delete");
  assert(
    !JSON.stringify(await server.storage.query("SELECT * FROM team_items")).includes("Postgres"),
  );
  await assertRejects(() => verdict("release"), Error, "it is deleted");
});

onEachStorage("retention expires old records, but no invariant or approved one", async (kind) => {
  await using server = await team(kind);
  const { ask } = await server.admit("root", "admin");
  const kinds = { old: "lesson", rule: "invariant", agreed: "decision" };
  await ask("push", { offers: Object.entries(kinds).map(([id, type]) => offer(id, id, { type })) });
  await readAndReview(ask, "approve", ["agreed"]);
  const after = (days) => expire(server.storage, "acme", Date.now() + days * DAY_MS);
  assertEquals(await after(999), 0);
  assertEquals((await ask("retention", { days: 30 })).expired, 0);
  assertEquals([await after(29), await after(31), await after(31)], [0, 1, 0]);
  const { items } = await ask("pull", START);
  assertEquals(items.map(({ id, state }) => `${id} ${state}`), [
    "rule proposed",
    "agreed approved",
    "old expired",
  ]);
});

onEachStorage("the audit chain shows an edit, a removal, a swap and a cut tail", async (kind) => {
  await using server = await team(kind);
  const { ask } = await server.admit("root", "admin");
  const seen = await Promise.all(
    [1, 2, 3].map(async (days) => (await ask("retention", { days })).head),
  );
  const { query } = server.storage;
  const whole = await query("SELECT * FROM team_audit ORDER BY seq");
  const faultAfter = async (sql, then?) => {
    await query(sql);
    await then?.();
    const { fault } = await ask("audit", { limit: 9, seen });
    await query("DELETE FROM team_audit");
    for (const row of whole) {
      await query("INSERT INTO team_audit VALUES ($1, $2, $3, $4)", ...Object.values(row));
    }
    return fault;
  };
  assertEquals(await faultAfter("SELECT 1"), undefined);
  assert(
    (await faultAfter("UPDATE team_audit SET body = '{}' WHERE seq = 2")).startsWith(
      "entry 2 was edited",
    ),
  );
  assertEquals(await faultAfter("DELETE FROM team_audit WHERE seq = 2"), "entry 2 was removed");
  const swap = () => query("UPDATE team_audit SET seq = 15 - seq WHERE seq > 10");
  assert(
    (await faultAfter("UPDATE team_audit SET seq = seq + 10 WHERE seq IN (2, 3)", swap)).includes(
      "moved",
    ),
  );
  const cut = "DELETE FROM team_audit WHERE seq = 4";
  assert((await faultAfter(cut)).includes("tail was cut"));
  const regrow = async () => seen.push((await ask("retention", { days: 9 })).head);
  assertEquals(await faultAfter(cut, regrow), "entry 4 was replaced");
});

onEachStorage("a database with another audit key or a later format is refused", async (kind) => {
  await using stack = new AsyncDisposableStack();
  const open = await opener(stack, kind);
  const { query } = stack.use(await prepare(kind, open, AUDIT_KEY));
  await assertRejects(() => prepare(kind, open, "another"), Error, "another audit key");
  await query("UPDATE team_format SET format = 99");
  await assertRejects(() => prepare(kind, open, AUDIT_KEY), Error, "format 99");
});
