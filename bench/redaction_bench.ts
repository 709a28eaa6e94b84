import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ASSET_ROOT } from "../embedded.ts";
import { ValueMatcher } from "../src/secrets/redaction/value_matcher.ts";
import { redactCredentials } from "../src/lib/text/credentials.ts";
import { connect } from "../tests/support/mcp.ts";
import { scratch } from "../tests/support/scratch.ts";
import { median, printTable, sideBySide, time } from "./measure.ts";

const SECRETS = Array.from({ length: 50 }, (_, at) => (
  { key: `SERVICE_${at}_TOKEN`, value: randomBytes(12 + at).toString("base64url") }
));

const prose = [...Deno.readDirSync(join(ASSET_ROOT, "agents"))].map(({ name }) => name).sort()
  .map((name) => Deno.readTextFileSync(join(ASSET_ROOT, "agents", name))).join("\n");
const textOf = (length: number, round: number) =>
  `${round} ${
    prose.repeat(Math.ceil(length / prose.length) + 1).slice(round, round + length - 10)
  }`;

await using empty = await scratch();
await using full = await scratch();
await using emptyServer = await connect(empty);
await using fullServer = await connect(full);
for (const secret of SECRETS) await succeed(fullServer.call("secrets_set", secret));

async function succeed(call: Promise<{ ok: boolean; error?: string }>): Promise<void> {
  const { ok, error } = await call;
  if (!ok) throw new Error(`Cannot measure a call that fails: ${error}`);
}

const rows: (string | number)[][] = [];
const addRow = (name: string, [without, within]: number[]) =>
  rows.push([name, without!, within!, `${((within! / without! - 1) * 100).toFixed(1)}%`]);

for (const [length, rounds] of [[300, 1000], [100_000, 60]] as const) {
  const stores = [emptyServer, fullServer].map((server) => (round: number) =>
    succeed(server.call("memory_store", { content: textOf(length, round) }))
  );
  addRow(`MCP, ${length.toLocaleString("en-US")} characters`, await sideBySide(rounds, ...stores));
}
const commands = [empty, full].map((project) => (round: number) =>
  succeed(project.json(["memory", "store", `again ${textOf(300, round)}`]))
);
addRow("CLI, 300 characters", await sideBySide(40, ...commands));
printTable(["Memory store", "No secrets, ms", "50 secrets, ms", "Added"], rows);

// Both projects have the same secrets, so what differs is the search for their env files.
await using large = await scratch();
for (let at = 0; at < 50_000; at++) {
  const folder = join(large.root, "packages", `${at % 50}`, "src", `${at % 5000}`);
  if (at < 5000) Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(folder, `${at}.ts`), "");
}
await using small = await scratch();
const env = SECRETS.map(({ key, value }) => `${key}=${value}\n`).join("");
for (const project of [small, large]) await project.write({ "packages/7/.env": env });
await using smallServer = await connect(small);
await using largeServer = await connect(large);
rows.length = 0;
for (
  const [name, rounds, pauseMs] of [["MCP, back to back", 1000, 0], [
    "MCP, after a pause",
    10,
    600,
  ]] as const
) {
  const samples: number[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    if (pauseMs > 0) await sleep(pauseMs);
    for (const [at, server] of [smallServer, largeServer].entries()) {
      const content = `${name} ${textOf(300, round)}`;
      samples[at]!.push(await time(() => succeed(server.call("memory_store", { content }))));
    }
  }
  addRow(name, samples.map(median));
}
const stores = [small, large].map((project) => (round: number) =>
  succeed(project.json(["memory", "store", `again ${textOf(300, round)}`]))
);
addRow("CLI", await sideBySide(40, ...stores));
printTable(["Memory store", "1 file, ms", "50,000 files in 5,000 folders, ms", "Added"], rows);

// Both sides above look for credential shapes, so that cost is shown by itself.
const matcher = new ValueMatcher(SECRETS);
const passes = {
  "50 values": (text: string) => matcher.redact(text),
  "Credential shapes": redactCredentials,
};
const texts = [300, 100_000, 10_000_000].map((length) => textOf(length, 0));
const costs: (string | number)[][] = [];
for (const [name, redact] of Object.entries(passes)) {
  costs.push([name, ...await sideBySide(15, ...texts.map((text) => () => redact(text)))]);
}
printTable(["One pass, ms", "300 characters", "100,000", "10,000,000"], costs);
