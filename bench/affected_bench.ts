// Replays real commits, and faults in them, through the choice of affected tests.
// affected/method.md has the method, the flags and the form of `--projects FILE`.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_ROOT } from "../embedded.ts";
import { measure, type Result } from "./affected/cases.ts";
import { Replay, SUBJECT } from "./affected/replay.ts";
import { median } from "./measure.ts";
import { LOOPBACK_ONLY } from "./proof/copy.ts";
import { Journal } from "./proof/journal.ts";

const { values: flags } = parseArgs({
  options: {
    projects: { type: "string" },
    out: { type: "string", default: join(ASSET_ROOT, ".cache", "affected") },
    only: { type: "string", multiple: true },
    part: { type: "string", multiple: true, default: ["commits", "alone", "peer"] },
    report: { type: "boolean" },
    confined: { type: "boolean" },
  },
});
if (!flags.projects) {
  console.log("Not measured: it needs --projects FILE, which bench/affected/method.md describes.");
  Deno.exit();
}
if (!flags.report && !flags.confined) {
  const deno = [Deno.execPath(), "run", "-A", "--unstable-worker-options", import.meta.filename!];
  const [program, ...args] = [...LOOPBACK_ONLY, ...deno, ...Deno.args, "--confined"];
  Deno.exit((await new Deno.Command(program!, { args }).spawn().status).code);
}

const subjects = SUBJECT.array().parse(JSON.parse(Deno.readTextFileSync(flags.projects)))
  .filter(({ name }) => flags.only?.includes(name) ?? true);
const journal = new Journal<Result>(join(resolve(flags.out), "results.jsonl"));
for (const part of flags.report ? [] : flags.part) {
  for (const subject of subjects) {
    await measure(await Replay.open(subject, resolve(flags.out)), part, journal);
  }
}

const resultsOf = (part: Result["part"], names = subjects.map(({ name }) => name)) =>
  journal.values().filter((each) => each.part === part && names.includes(each.project));
const percent = (shares: number[]) => shares.length ? `${Math.round(100 * median(shares))}%` : "";
const row = (...cells: unknown[]) => console.log(`| ${cells.join(" | ")} |`);

row(
  "Project",
  "Commits",
  "Whole suite, CPU (clock)",
  "While recording",
  "Affected, CPU (clock)",
  "Test files, warm",
  "Cold",
  "Peer, CPU (clock)",
);
row(...Array(8).fill("---"));
for (const { name, peer, graphOnly } of subjects) {
  const [start] = resultsOf("start", [name]);
  // A suite that did not even load gives no time to compare with.
  if (!start?.tests) continue;
  const { cpu, wall } = start.cost!;
  const green = resultsOf("honest", [name]).filter(({ isGreen }) => isGreen);
  const ofPeer = resultsOf("peer", [name]).filter((each) =>
    green.some(({ commit }) => commit === each.commit)
  );
  const share = (some: Result[]) =>
    `${percent(some.map(({ cost }) => cost!.cpu / cpu))} (${
      percent(some.map(({ cost }) => cost!.wall / wall))
    })`;
  row(
    name,
    `${green.length} of ${resultsOf("honest", [name]).length}`,
    `${cpu.toFixed(1)} s (${wall.toFixed(0)} s)`,
    percent([start.recorded!.cpu / cpu]),
    graphOnly ? "" : share(green),
    percent(green.map(({ warm }) => warm!.files)),
    percent(green.map(({ cold }) => cold!.files)),
    ofPeer.length > 0 ? `${peer?.name} ${share(ofPeer)}` : "",
  );
}

console.log();
row(
  "Faults",
  "Made",
  "The whole suite catches",
  "By a failed test",
  "Warm catches",
  "Cold catches",
);
row(...Array(6).fill("---"));
for (const part of ["commits", "alone"] as const) {
  const caught = resultsOf(part).filter(({ caughtBy }) => caughtBy!.whole);
  const by = (way: "warm" | "cold") => caught.filter(({ caughtBy }) => caughtBy![way]).length;
  const byTests = caught.filter(({ failedIn }) => failedIn!.length > 0).length;
  row(part, resultsOf(part).length, caught.length, byTests, by("warm"), by("cold"));
}
for (
  const { project, commit, fault, caughtBy, failedIn } of [
    ...resultsOf("commits"),
    ...resultsOf("alone"),
  ]
) {
  if (!caughtBy!.whole || (caughtBy!.warm && caughtBy!.cold)) continue;
  const place = `${project} ${commit!.slice(0, 8)} ${fault!.path}:${fault!.line + 1}`;
  console.log(
    `\nMissed ${caughtBy!.warm ? "cold" : "warm"}: ${place}, which fails ${failedIn!.join(", ")}`,
  );
}
Deno.exit();
