// What verifying costs in a large project, in time and in storage.
// deno task bench evidence [--files=5000] [--verifies=200] [--edits=10]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { entriesIfPresent } from "../src/lib/files.ts";
import { connect } from "../tests/support/mcp.ts";
import { scratch } from "../tests/support/scratch.ts";
import { median, printTable, time } from "./measure.ts";

const { values } = parseArgs({
  args: Deno.args,
  options: {
    files: { type: "string", default: "5000" },
    verifies: { type: "string", default: "200" },
    edits: { type: "string", default: "10" },
  },
});
const [files, verifies, edits] = [values.files, values.verifies, values.edits].map(Number);
const pathOf = (at: number) => `pkg${Math.floor(at / 1000)}/m${Math.floor(at / 50) % 20}/f${at}.ts`;

await using project = await scratch({
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "true" } }),
  ...Object.fromEntries(
    Array.from({ length: files }, (_, at) => [pathOf(at), `export const n = ${at};\n`]),
  ),
});
await using mcp = await connect(project);

function bytesIn(folder: string): number {
  return entriesIfPresent(folder).map(({ name, isDirectory }) =>
    isDirectory ? bytesIn(join(folder, name)) : Deno.statSync(join(folder, name)).size
  ).reduce((sum, bytes) => sum + bytes, 0);
}

const megabytes = () => bytesIn(join(project.root, ".git", "graphyloop")) / 1e6;

async function verify() {
  const reply = await mcp.call("verify");
  if (!reply.passed) throw new Error(`Cannot measure: ${JSON.stringify(reply)}`);
}

await verify();
const first = megabytes();
const samples: number[] = [];
for (let round = 0; round < verifies; round++) {
  for (let edit = round * edits; edit < (round + 1) * edits; edit++) {
    await project.write({ [pathOf(edit * 7919 % files)]: `export const edit = ${edit};\n` });
  }
  samples.push(await time(verify));
}
printTable(
  [
    "Files",
    "Verifies",
    "Edits before each",
    "Median verify, ms",
    "State after the first, MB",
    "Added by the rest, MB",
  ],
  [[files, verifies, edits, median(samples), first, megabytes() - first]],
);
