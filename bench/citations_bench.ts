// Cites files, lines and symbols of one release of a real package, puts a later release in its
// place, and compares what `memory check` flags with what really changed. `--misses` lists them.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { walk } from "../src/code/engine/index/listing.ts";
import { connect } from "../tests/support/mcp.ts";
import { scratch } from "../tests/support/scratch.ts";
import { installPeer, printTable } from "./measure.ts";
import { sample, seededRandom } from "./memory/commits.ts";
import { type Case, casesOf, type Release } from "./memory/truth.ts";

const UPGRADES = [
  { name: "eslint", from: "5.16.0", to: "6.0.0", folder: "lib" },
  { name: "webpack", from: "5.70.0", to: "5.90.0", folder: "lib" },
  { name: "rxjs", from: "6.6.7", to: "7.0.0", folder: "src" },
  { name: "mongoose", from: "6.12.0", to: "8.0.0", folder: "lib" },
  { name: "undici", from: "6.6.2", to: "6.7.0", folder: "lib" },
];
const CASES_PER_KIND = 700;
const LEAST_FLAGGED = 0.99;
const MOST_FALSE_ALARMS = 0.02;

type Outcome = Case & { flagged: boolean };

const { misses } = parseArgs({ options: { misses: { type: "boolean" } } }).values;
const all: Outcome[] = [];
const rows: string[][] = [];
let refused = 0;
for (const upgrade of UPGRADES) {
  const outcomes = await measure(upgrade);
  all.push(...outcomes);
  rows.push(row(`${upgrade.name} ${upgrade.from} to ${upgrade.to}`, outcomes));
  for (const { reference, truth, flagged } of misses ? outcomes : []) {
    if (flagged !== (truth === "changed")) console.log(`${upgrade.name} ${reference}: ${truth}`);
  }
}
const byKind = [...Map.groupBy(all, ({ kind }) => kind)].map(([kind, o]) =>
  row(`Cited by ${kind}`, o)
);
printTable(
  ["Citations", "Changed, and flagged", "Unchanged, yet flagged", "Of those, moved code"],
  [...rows, ...byKind, row("All", all)],
);
console.log(`${refused} citations were refused when stored, and are not counted.`);
const flaggedShare = (outcomes: Outcome[]) =>
  outcomes.filter((o) => o.flagged).length / outcomes.length;
const { true: changed = [], false: unchanged = [] } = Object.groupBy(
  all,
  (o) => `${o.truth === "changed"}`,
);
if (flaggedShare(changed) < LEAST_FLAGGED || flaggedShare(unchanged) > MOST_FALSE_ALARMS) {
  Deno.exitCode = 1;
}

async function measure({ name, from, to, folder }: typeof UPGRADES[number]): Promise<Outcome[]> {
  const [before, after] = [await release(name, from, folder), await release(name, to, folder)];
  await using project = await scratch(Object.fromEntries(before));
  await Deno.remove(join(project.root, folder), { recursive: true });
  await project.write(Object.fromEntries(after));
  await project.commit();
  const random = seededRandom();
  const possible = Map.groupBy(await casesOf(project, before, after, random), ({ kind }) => kind);
  const cases = [...possible.values()].flatMap((ofKind) => sample(ofKind, CASES_PER_KIND, random));

  await project.git("checkout", "-q", "HEAD~");
  const cited = new Map<string, Case>();
  {
    await using server = await connect(project);
    for (const [at, one] of cases.entries()) {
      const reply = await server.call("memory_store", {
        content: `Note ${at}`,
        files: [one.reference],
      });
      if (reply.ok) cited.set(reply.id, one);
      else refused++;
    }
  }
  await project.git("checkout", "-q", "main");
  const { findings } = (await project.json(["memory", "check"])).memories;
  const flagged = new Set(
    (findings as { source: string; state: string }[]).filter(({ state }) => state !== "relocated")
      .map(({ source }) => source),
  );
  return [...cited].map(([id, one]) => ({ ...one, flagged: flagged.has(id) }));
}

async function release(name: string, version: string, folder: string): Promise<Release> {
  const root = join(await installPeer(`${name}@${version}`), name);
  const paths = walk(root, folder).filter((path) => /\.[jt]s$/.test(path)).sort();
  return new Map(paths.map((path) => [path, Deno.readTextFileSync(join(root, path))]));
}

function row(label: string, outcomes: Outcome[]): string[] {
  const flaggedAmong = (...truths: Case["truth"][]) => {
    const among = outcomes.filter(({ truth }) => truths.includes(truth));
    const flagged = among.filter((outcome) => outcome.flagged).length;
    return `${flagged} of ${among.length} (${(100 * flagged / (among.length || 1)).toFixed(1)}%)`;
  };
  return [label, flaggedAmong("changed"), flaggedAmong("same", "moved"), flaggedAmong("moved")];
}
