import { join } from "node:path";
import { assert, assertEquals, assertRejects } from "@std/assert";
import { ASSET_ROOT } from "../../embedded.ts";
import { readBundle } from "../../src/team/member/bundle.ts";
import { runEndpoint } from "../../src/team/server/endpoints.ts";
import { prepare } from "../../src/team/storage/open.ts";
import { openSqlite } from "../../src/team/storage/sqlite.ts";
import { AUDIT_KEY, folder, member } from "./support.ts";

const sample = (name: string) => join(ASSET_ROOT, "tests", "fixtures", "formats", name);
const PLAIN = await Deno.readTextFile(sample("bundle-1.jsonl"));
const ENCRYPTED = await Deno.readTextFile(sample("bundle-1-encrypted.jsonl"));
const read = (text: string, passphrase = "the sample passphrase") =>
  readBundle(text, "sample", () => Promise.resolve(passphrase));

function assertHoldsTheSample(project, voucher: string) {
  const { content, author, metadata, citations } = project.exportPage().records
    .find(({ type }) => type === "decision");
  assertEquals([content, author, metadata, citations[0].path], ["Jobs run on Postgres", "sample", {
    area: "jobs",
  }, "jobs.ts"]);
  assertEquals(project.count(), 2);
  assertEquals(project.retrievalCases(), [{ query: "Add retries", gold: ["jobs.ts"] }]);
  assertEquals(
    project.receivedApprovals("ab".repeat(32)).map((found) => [found.run, found.voucher]),
    [["run-1", voucher]],
  );
}

Deno.test("a team database of format 1 opens whole", async () => {
  await using dir = await folder();
  const path = join(dir.path, "team.db");
  await Deno.copyFile(sample("team-1.db"), path);
  await using storage = await prepare(path, () => openSqlite(path), AUDIT_KEY);
  const who = { tenant: "acme", person: "test", role: "admin" };
  const ask = (name, input = {}) => runEndpoint(name, input, { storage, who });
  await using project = await member(ask);
  await project.pull();
  assertHoldsTheSample(project, "team");
  const { items } = await ask("pull", { epoch: "", cursor: 0 });
  assertEquals(items.map(({ state }) => state).sort(), ["approved", "deleted", "open", "open"]);
  const { fault, entries } = await ask("audit", { limit: 9 });
  assertEquals([fault, entries.map(({ action }) => action)], [undefined, [
    "approve",
    "token",
    "revoke",
    "retention",
  ]]);
  assert((await ask("tokens")).tokens[0].revokedAt > 0);
  assertEquals((await ask("retention")).days, 36_500);
});

Deno.test("a bundle of format 1 opens whole: plain, encrypted, or with other line endings", async () => {
  for (const text of [PLAIN, ENCRYPTED, `${PLAIN.replaceAll("\n", "\r\n")}\r\n`]) {
    const { lines, signer } = await read(text);
    await using project = await member();
    await project.takeBundle(lines.map((line) => JSON.parse(line)), { name: "sample", signer });
    assertHoldsTheSample(project, JSON.parse(PLAIN.split("\n")[0]).signed.key);
  }
});

Deno.test("a bundle that was changed, cut or is no bundle is refused by cause", async () => {
  const faults = [
    [PLAIN.replace("Postgres", "Redis"), "changed after it was signed"],
    [PLAIN.replace(/ed25519:\w+/, `ed25519:${"1".repeat(64)}`), "changed after it was signed"],
    [PLAIN.replace(/.*\n$/, ""), "3 of its 4 records"],
    [PLAIN.replace('"graphyloopBundle":1', '"graphyloopBundle":2'), "newer GraphyLoop"],
    [ENCRYPTED.slice(0, -40), "the file was changed"],
    ['{"content":"A memory"}', "not a bundle"],
    ["", "not a bundle"],
  ];
  for (const [text, message] of faults) await assertRejects(() => read(text), Error, message);
  await assertRejects(() => read(ENCRYPTED, "another"), Error, "the passphrase is wrong");
});
