import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { ASSET_ROOT } from "../embedded.ts";
import { ValueMatcher } from "../src/secrets/redaction/value_matcher.ts";
import { redactCredentials } from "../src/lib/text/credentials.ts";
import { connect } from "../tests/support/mcp.ts";
import { scratch } from "../tests/support/scratch.ts";
import { printTable, sideBySide } from "./measure.ts";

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
