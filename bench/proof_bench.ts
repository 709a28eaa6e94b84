// Replays real commits through `verify`, as honest work and as shortcuts. proof/method.md has the
// method, the flags and the form of `--projects FILE`.
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_ROOT } from "../embedded.ts";
import { type Case, honestCases, type Result, shortcutCases } from "./proof/cases.ts";
import { Copy } from "./proof/copy.ts";
import { type Cost, measureCost } from "./proof/cost.ts";
import { Journal } from "./proof/journal.ts";
import { peerCases, type PeerResult } from "./proof/peer.ts";
import { readProjects } from "./proof/projects.ts";
import * as report from "./proof/report.ts";
import { Sample } from "./proof/sample.ts";

const PARTS = ["honest", "shortcuts", "later", "cost", "peer"];

const { values: flags } = parseArgs({
  options: {
    projects: { type: "string" },
    out: { type: "string", default: join(ASSET_ROOT, ".cache", "proof") },
    only: { type: "string", multiple: true },
    part: { type: "string", multiple: true, default: PARTS },
    jobs: { type: "string", default: "1" },
    limit: { type: "string" },
    prepare: { type: "boolean" },
    report: { type: "boolean" },
    failed: { type: "boolean" },
  },
});
if (!flags.projects) {
  console.log("Not measured: it needs --projects FILE, which bench/proof/method.md describes.");
  Deno.exit();
}
const projects = readProjects(flags.projects);
const names = chosen("only", flags.only, projects.map(({ name }) => name));
const parts = chosen("part", flags.part, PARTS);
const jobs = count("jobs", flags.jobs);
const limit = flags.limit === undefined ? Infinity : count("limit", flags.limit);

const prepared = resolve(dirname(flags.projects), "prepared");
const samples = projects.filter(({ name }) => names.includes(name))
  .map((project) => new Sample(project, prepared));
const out = resolve(flags.out);
const results = new Journal<Result>(join(out, "results.jsonl"));
const peers = new Journal<PeerResult>(join(out, "peer.jsonl"));
const costs = new Journal<Cost>(join(out, "cost.jsonl"));

if (flags.prepare) {
  for (const sample of samples) await sample.prepare();
  report.printSamples(samples);
} else if (flags.failed) {
  report.printMisses(samples, parts.flatMap(resultsOf));
} else {
  if (!flags.report) await measure();
  report.printSamples(samples);
  report.printHonest(resultsOf("honest"));
  report.printShortcuts("Shortcuts", resultsOf("shortcuts"));
  report.printShortcuts("Later shortcuts", resultsOf("later"));
  report.printCosts(costs.values().filter(({ project }) => names.includes(project)));
  const isShown = ({ of }: PeerResult) => names.includes(results.get(of)?.project ?? "");
  report.printPeer(peers.values().filter(isShown), results);
}

async function measure(): Promise<void> {
  const unprepared = samples.find(({ commits }) => commits.length === 0);
  if (unprepared) refuse(`Cannot measure "${unprepared.project.name}": run with --prepare first`);
  const copyOf = ({ project }: Sample, job: number) => Copy.open(project, join(out, `job-${job}`));
  const queue = samples.flatMap((sample) => parts.flatMap((part) => casesOf(sample, part)))
    .sort((a, b) => a.place - b.place).slice(0, limit);
  const total = queue.length;
  await Promise.all(Array.from({ length: jobs }, async (_, job) => {
    for (let next; (next = queue.shift());) {
      const { sample, run } = next;
      console.error(`${total - queue.length}/${total} ${sample.project.name}`);
      await run(() => copyOf(sample, job));
    }
  }));
  if (!parts.includes("cost")) return;
  // Last and alone, so that nothing else takes the CPU.
  for (const sample of samples.filter(({ project }) => project.costRounds > 0)) {
    console.error(`cost ${sample.project.name}`);
    await measureCost(sample, await copyOf(sample, 0), costs);
  }
}

function casesOf(sample: Sample, part: string): Case[] {
  if (part === "honest") return honestCases(sample, results);
  if (part === "shortcuts" || part === "later") return shortcutCases(sample, part, results);
  return part === "peer" ? peerCases(sample, peers) : [];
}

function resultsOf(part: string): Result[] {
  return results.values().filter((each) => each.part === part && names.includes(each.project));
}

function chosen(flag: string, given: string[] | undefined, known: string[]): string[] {
  const unknown = given?.find((name) => !known.includes(name));
  if (unknown) refuse(`Unknown --${flag} "${unknown}": choose ${known.join(", ")}`);
  return given ?? known;
}

function count(flag: string, given: string): number {
  if (!/^[1-9]\d*$/.test(given)) refuse(`Cannot use --${flag} "${given}": give a number from 1`);
  return Number(given);
}

function refuse(message: string): never {
  console.error(message);
  Deno.exit(2);
}
