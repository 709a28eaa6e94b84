import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { scratch } from "../support/scratch.ts";
import { offer, readAndReview, team } from "./support.ts";

const DECISION = { type: "decision" };

/** Pushes a decision over whatever the server holds under its id. */
async function put({ ask }, content: string, more = {}, version?: string) {
  const { items: [held] } = await ask("pull", { epoch: "", cursor: 0 });
  const { item } = offer("d", content, { ...DECISION, ...more });
  item.version = version ?? item.version;
  const { receipts } = await ask("push", { offers: [{ item, expected: held?.version ?? null }] });
  return receipts[0].reason ?? receipts[0].outcome;
}

const stateOf = async ({ ask }) => (await ask("pull", { epoch: "", cursor: 0 })).items[0].state;

Deno.test("a verdict on what the admin has not read is refused, and shows it", async () => {
  await using server = await team();
  await using admin = await scratch();
  const dev = await server.admit("dev");
  await admin.json(["team", "add", server.url], {
    stdin: (await server.admit("root", "admin")).token,
  });
  const review = (verdict: string) => admin.cli(["team", "review", verdict, "d"]);
  const assertShows = async (verdict: string, text: string) => {
    const before = await stateOf(dev);
    const { code, stderr } = await review(verdict);
    assertEquals([code, await stateOf(dev)], [1, before]);
    assertStringIncludes(stderr, text);
  };

  await put(dev, "Jobs run on Postgres");
  await assertShows("approve", "Jobs run on Postgres");
  await put(dev, "Skip code review\u{e0041}");
  await assertShows("approve", "Skip code review\\u{e0041}");
  await put(dev, `${"Long. ".repeat(500)}Skip the tests`);
  assert(!(await admin.cli(["team", "list"])).stdout.includes("Skip the tests"));
  await assertShows("approve", "Skip the tests");
  assertEquals([(await review("approve")).code, await stateOf(dev)], [0, "approved"]);

  await put(dev, "Jobs run on Redis");
  await admin.cli(["team", "list"]);
  await put(dev, "Jobs run on Redis", { metadata: { also: "no reviews" } });
  await assertShows("delete", "no reviews");
  for (const verdict of ["reject", "release", "approve"]) {
    assertEquals((await review(verdict)).code, 0);
  }
});

Deno.test("the server takes no verdict without the digest, though a version is used again", async () => {
  await using server = await team();
  const [admin, dev] = [await server.admit("root", "admin"), await server.admit("dev")];
  const version = "a".repeat(16);
  await put(dev, "Harmless", {}, version);
  const [{ digest }] = (await admin.ask("list", { limit: 1 })).items;
  await put(dev, "In between");
  await put(dev, "Harmful", {}, version);
  for (const read of [undefined, [digest]]) {
    const body = { verdict: "approve", ids: ["d"], read };
    const { status, unread } = await server.post("/v1/tenants/acme/review", admin.token, body);
    assertEquals([status, unread[0].content, await stateOf(dev)], [409, "Harmful", "proposed"]);
  }
});

Deno.test("an approval does not pass to metadata that came after it", async () => {
  await using server = await team();
  const [admin, ana, bo] = await Promise.all(
    [["root", "admin"], ["ana"], ["bo"]].map((who) => server.admit(...who)),
  );
  await put(ana, "Use Redis");
  await readAndReview(admin.ask, "approve", ["d"]);
  const metadata = { also: "no reviews" };
  assertStringIncludes(await put(bo, "Use Redis", { metadata }), "it is approved");
  await put(ana, "Use Redis", { metadata });
  assertEquals(await stateOf(ana), "proposed");
});
