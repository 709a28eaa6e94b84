import { resolve } from "node:path";
import type { Runner, RunnerJob } from "../../runner.ts";
import {
  type Argument,
  flagged,
  operands,
  parseArguments,
  splitAt,
  without,
  wordsOf,
} from "../arguments.ts";
import { inProject, mayUse } from "../layout.ts";
import { combined, type Findings, plainLines, throughShim } from "../results.ts";
import type { Call } from "../shim.ts";
import { borrowDependencies, keepBuildInCopy } from "./copy.ts";
import { rustSources } from "./modules.ts";
import { errorsIn, readTests, splitOutput } from "./output.ts";
import {
  CHOOSES_PACKAGES,
  CHOOSES_TARGETS,
  type Selected,
  selectedTargets,
  targetsHolding,
  workspaceOf,
} from "./selection.ts";
import { selector } from "./targets.ts";

const VALUED = new RegExp(
  `^(-[pFjZC]|--(${
    `package exclude bin example test bench features jobs profile target target-dir manifest-path
  lockfile-path message-format color config`.replace(/\s+/g, "|")
  }))$`,
);
const VALUED_FOR_TESTS = /^(-Z|--(skip|format|color|logfile|test-threads|shuffle-seed))$/;
const QUIET = /^(-q|--quiet)$/;
const UNREADABLE = /^(-h|--help|--no-run|--list|--message-format)$/;

/** `cargo test`, read from its output, in which JSON messages say what each program is. */
export const cargoTest: Runner = (job) => {
  if (!mayUse(job, /\bcargo\b/, /^Cargo\.toml$/)) return undefined;
  const originalBuild = job.original && keepBuildInCopy(job);
  return throughShim(job, {
    runner: "cargo test",
    name: "cargo",
    wanted: `*" test "* | *" t "*`,
    run: (call) => run(job, call, originalBuild),
  });
};

function parseCall(job: RunnerJob, { args, cwd }: Call) {
  const toolchain = args[0]?.startsWith("+") ? [args[0]] : [];
  const [own, [, ...rest]] = splitAt(args.slice(toolchain.length), /^--$/);
  const all = parseArguments(own.flatMap((word) => word.split(/(?<=^-p)(?=[^=])/)), VALUED);
  const verb = all.find(({ flag }) => !flag);
  const forTests = parseArguments(rest, VALUED_FOR_TESTS);
  const format = flagged(forTests, /^--format$/)[0]?.value ?? "pretty";
  const buildsElsewhere = ({ flag, value = "" }: Argument) =>
    job.original && flag === "--target-dir" && !inProject(job, resolve(cwd, value));
  const isReadable = (verb?.value === "test" || verb?.value === "t") &&
    ["pretty", "terse"].includes(format) && flagged([...all, ...forTests], UNREADABLE).length === 0;
  const kept = all.filter((argument) => argument !== verb && !buildsElsewhere(argument));
  return {
    isReadable,
    toolchain,
    args: without(without(kept, QUIET), /^--no-fail-fast$/),
    goesOn: job.carryOn || flagged(all, /^--no-fail-fast$/).length > 0,
    forTests: without(without(forTests, QUIET), /^--format$/),
  };
}

async function run(job: RunnerJob, call: Call, originalBuild?: string) {
  const { isReadable, toolchain, args, goesOn, forTests } = parseCall(job, call);
  if (!isReadable) return call.args;
  const sources = rustSources(job.root);
  const runs: Findings[] = [];
  let exitCode = 0;

  /** Runs Cargo once. Returns what it printed if the build failed. */
  async function attempt(choice: string[], filters: string[] = []) {
    const ran = await call.run([
      ...toolchain,
      "test",
      "--message-format=json-render-diagnostics",
      "--config=term.quiet=false",
      ...goesOn ? ["--no-fail-fast"] : [],
      ...choice,
      "--",
      ...wordsOf(forTests),
      ...filters,
    ]);
    const output = splitOutput(ran.output);
    // Cargo would have passed over such a target, had we not named it.
    if (job.only || job.carryOn) {
      const unmet = /^error: target `(.+)` in package `(.+)` requires the features/m
        .exec(plainLines(output.build).join("\n"));
      if (unmet && !args.some(({ value }) => value === unmet[1])) return { unmet };
    }
    call.show(output.build, "stderr");
    call.show(output.tests);
    exitCode = Math.max(exitCode, ran.exitCode);
    if (!output.isBuilt) return { failure: plainLines(output.build).join("\n") };
    const chosen = parseArguments(choice, VALUED);
    const isEverything = flagged(chosen, CHOOSES_TARGETS).length + operands(chosen).length === 0;
    runs.push(readTests(job, sources, output, isEverything && !goesOn));
    return {};
  }

  /** Runs these targets and no other kinds. The packages stay chosen as they were, for features. */
  async function runTargets(targets: Selected[], alone?: string): Promise<void> {
    if (targets.length === 0) return;
    const general = without(args, CHOOSES_TARGETS);
    const choice = alone ? [...wordsOf(without(general, CHOOSES_PACKAGES)), `-p=${alone}`] : [
      ...wordsOf(general),
    ];
    const isNarrowed = targets[0]!.kind === "doc" &&
      job.only?.every((file) => file.endsWith(".rs")) &&
      operands([...args, ...forTests]).length === 0;
    const filters = isNarrowed ? docFilters(targets, job.only!) : [];
    const { unmet, failure } = await attempt(
      [...choice, ...new Set(targets.map(selector))],
      filters,
    );
    const rest = targets.filter((target) => target.name !== unmet?.[1]);
    if (rest.length < targets.length) await runTargets(rest, alone);
    else if (failure !== undefined) await afterFailedBuild(targets, failure, alone);
  }

  async function runAll(targets: Selected[], alone?: string): Promise<void> {
    await runTargets(targets.filter(({ kind }) => kind !== "doc"), alone);
    await runTargets(targets.filter(({ kind }) => kind === "doc"), alone);
  }

  /** One target that does not compile keeps Cargo from running any, so the rest run without it. */
  async function afterFailedBuild(targets: Selected[], failure: string, alone?: string) {
    const message = errorsIn(failure);
    const blames = [...failure.matchAll(/^error: could not compile `(.+?)`(?: \((.+?)\))?/gm)];
    if (blames.length === 0) return runs.push({ tests: [], unloaded: [], otherFailure: message });
    const isBlamed = ({ package: owner, kind, name }: Selected) =>
      blames.some(([, blamed, unit = "lib"]) =>
        blamed === owner && (unit === "lib" || unit === `${kind} test` ||
          unit.startsWith(`${kind} "${name}"`) || (kind === "test" && /^bin ".*"$/.test(unit)))
      );
    const broken = targets.filter(isBlamed);
    const isLastTry = !(job.carryOn || job.only) || (broken.length === 0 && alone);
    const unloaded = (isLastTry ? targets : broken).map(({ suite }) => ({ suite, message }));
    runs.push({ tests: [], unloaded });
    if (isLastTry) return;
    // A selector that reaches the broken target too must be given to one package at a time.
    const spoiled = new Set(broken.map(selector));
    const rest = targets.filter((target) => !broken.includes(target));
    const apart = rest.filter((target) => broken.length === 0 || spoiled.has(selector(target)));
    await runAll(rest.filter((target) => !apart.includes(target)), alone);
    for (const [name, own] of Map.groupBy(apart, (target) => target.package)) {
      await runAll(own, name);
    }
  }

  const workspace = job.only || job.original ? await workspaceOf(call, toolchain, args) : undefined;
  if (workspace && job.original) await borrowDependencies(job, workspace, originalBuild);
  if (workspace && job.only) {
    await runAll(targetsHolding(selectedTargets(job, workspace, args), job.only, sources));
  } else {
    const { failure } = await attempt(wordsOf(args));
    if (failure !== undefined) {
      const known = workspace ?? await workspaceOf(call, toolchain, args);
      await afterFailedBuild(known ? selectedTargets(job, known, args) : [], failure);
    }
  }
  return { exitCode, findings: combined(runs) };
}

/** A doc test's name starts with its file's path, which ends with the path in its package. */
function docFilters(targets: Selected[], files: string[]): string[] {
  return targets.flatMap(({ folder }) =>
    files.flatMap((file) => {
      if (folder === ".") return file;
      return file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : [];
    })
  );
}
