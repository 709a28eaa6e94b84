import { parse } from "jsonc-parser";
import { join, posix, resolve } from "node:path";
import { readProjectText, statIfPresent } from "../../../../lib/files.ts";
import { coveredBy } from "../../../../lib/globs.ts";
import type { Runner, RunnerJob } from "../../runner.ts";
import { flagged, operands, parseArguments, splitAt, without, wordsOf } from "../arguments.ts";
import { inProject, manifests, mayUse, upwards } from "../layout.ts";
import { combined, type Findings, hasFailures, reportOf, throughShim } from "../results.ts";
import { quoted } from "../../../../lib/text/shell.ts";
import type { Call } from "../shim.ts";
import { filesOf, loadFailure, parseRuns, readRun } from "./output.ts";

const CONFIG = /^deno\.jsonc?$/;
const VALUED = new RegExp(
  `^(-[cL]|--(${
    `config filter reporter junit-path retry repeats shard related ext import-map cert location seed
  preload require conditions coverage-threshold min-dep-age log-level node-modules-linker`
      .replace(/\s+/g, "|")
  }))$`,
);
const TEST_FILE = /((^|[/_.])test|(^|\/)__tests__\/.*)\.[cm]?[jt]sx?$/;
const SOURCE = /\.[cm]?[jt]sx?$/;
const MOST_HELD_CHARACTERS = 100_000_000;

/** `deno test`, read from its output. A task or a script starts Deno by its path, past any shim. */
export const denoTest: Runner = (job) => {
  if (!mayUse(job, /\bdeno\b/, CONFIG)) return undefined;
  const shown: string[] = [];
  const shim: ReturnType<typeof throughShim> = throughShim(job, {
    runner: "deno test",
    name: "deno",
    wanted: `*" test "* | " task "*`,
    run: async (call) =>
      call.args[0] === "task" ? taskThrough(shim!.path, job, call) : await run(job, call, shown),
  });
  const held = { stdout: "", stderr: "" };
  return {
    onOutput(text, stream) {
      if (held[stream].length < MOST_HELD_CHARACTERS) held[stream] += text;
    },
    async report() {
      await shim?.report();
      const stdout = shown.reduce((text, known) => text.replace(known, ""), held.stdout);
      const overheard = overhear(job, stdout, held.stderr);
      const runs = [...shim?.runs ?? [], ...overheard];
      return reportOf(job, "deno test", runs, job.carryOn && overheard.length === 0);
    },
  };
};

/** The nearest config's folder and content. */
function configAbove(job: RunnerJob, cwd: string) {
  for (const folder of upwards(inProject(job, cwd) ?? ".")) {
    const text = readProjectText(job.root, `${folder}/deno.json`) ??
      readProjectText(job.root, `${folder}/deno.jsonc`);
    if (text !== undefined) return { folder, config: Object(parse(text)) };
  }
  return { folder: ".", config: {} };
}

/** The arguments that run a task with the shim for its `deno`, where more than reading is asked. */
function taskThrough(shim: string, job: RunnerJob, { args, cwd }: Call): string[] {
  const [name, ...rest] = args.slice(1).filter((word, at) =>
    at > 0 || !/^(-q|--quiet)$/.test(word)
  );
  const { folder, config } = configAbove(job, cwd);
  const task = Object(config.tasks)[name ?? ""];
  const body = task?.dependencies ? undefined : task?.command ?? task;
  const calls = /(?<=^|[\s;&|(])deno(?= +(test|task)\b)/g;
  if (!(job.only || job.carryOn) || typeof body !== "string" || body.search(calls) < 0) return args;
  const line = [body.replace(calls, () => quoted(shim)), ...rest.map(quoted)].join(" ");
  return ["task", "--quiet", `--cwd=${join(job.root, folder)}`, "--eval", line];
}

async function run(job: RunnerJob, call: Call, shown: string[]) {
  const [own, forTests] = splitAt(call.args, /^--$/);
  const all = parseArguments(own, VALUED);
  const [verb, ...paths] = operands(all);
  const reporter = flagged(all, /^--reporter$/)[0]?.value ?? "pretty";
  const isReadable = verb === "test" && ["pretty", "dot"].includes(reporter) &&
    flagged(all, /^(-h|--help|--no-run|--watch)$/).length === 0;
  if (!isReadable) return call.args;
  const failsFast = flagged(all, /^--fail-fast$/).length > 0 && !job.carryOn;
  const flags = without(all, failsFast ? /^--reporter$/ : /^--(reporter|fail-fast)$/)
    .filter(({ flag }) => flag);
  const files = filesToRun(job, call.cwd, paths, flagged(all, /^--doc$/).length > 0);
  const runs: Findings[] = [];
  let exitCode = 0;

  const attempt = async (some?: string[]) => {
    const chosen = some
      ? ["--permit-no-files", ...some.map((file) => join(job.root, file))]
      : paths;
    const words = wordsOf(some ? without(flags, /^--permit-no-files$/) : flags);
    const ran = await call.run(["test", ...words, ...chosen, ...forTests]);
    const [printed] = parseRuns(ran.output);
    const message = printed ? undefined : loadFailure(ran.output);
    // One file that does not load keeps all from running.
    if (message && some && some.length > 1) {
      for (const file of some) await attempt([file]);
      return;
    }
    call.show(ran.output);
    shown.push(ran.output);
    exitCode = Math.max(exitCode, ran.exitCode);
    const suite = some?.[0] ?? inProject(job, call.cwd)!.replace(/^\.$/, "");
    const findings = printed
      ? readRun(job, call.cwd, printed)
      : { tests: [], unloaded: message ? [{ suite, message }] : [] };
    if (findings) runs.push(withLastWords(findings, ran.output));
  };
  if (files?.length === 0) return { exitCode, findings: combined([]) };
  await attempt(files);
  const findings = combined(runs);
  if (failsFast && hasFailures(findings)) findings.endedEarly ??= "deno test";
  return { exitCode, findings: runs.length > 0 ? findings : undefined };
}

/** The files of `only` that a call would run, or `undefined` if it has to run all of its own. */
function filesToRun(job: RunnerJob, cwd: string, paths: string[], withDocs: boolean) {
  const named = paths.flatMap((path) => inProject(job, resolve(cwd, path)) ?? []);
  const isTest = (file: string) => TEST_FILE.test(file) || named.includes(file);
  const { folder, config } = configAbove(job, cwd);
  const included: string[] = [config.test?.include ?? []].flat()
    .map((path) => posix.join(folder, String(path)));
  const given = named.length > 0 ? named : included;
  const patterns = given.length > 0 ? given : [inProject(job, cwd)!];
  const isCovered = coveredBy(
    patterns.map((path) => path === "." ? "**" : path.replace(/\/$/, "")),
  );
  const isGlobbed = coveredBy(patterns.filter((path) => SOURCE.test(path)));
  return job.only?.filter((file) =>
    isCovered(file) && statIfPresent(join(job.root, file)) &&
    (isTest(file) || isGlobbed(file) || (withDocs && /\.([cm]?[jt]sx?|md)$/.test(file)))
  );
}

/** The runs that no shim saw. Their folder is the one, with a config, that has all their files. */
function overhear(job: RunnerJob, stdout: string, stderr: string): Findings[] {
  const entered = job.commands.flatMap((text) =>
    text.match(/(?<=\b(cd|--cwd)[ =])[\w./-]+/g) ?? []
  );
  const folders = [...entered, ".", ...manifests(job, CONFIG).map(posix.dirname)]
    .map((folder) => resolve(job.root, folder));
  const runs = parseRuns(stdout).flatMap((run) => {
    const cwd = folders.find((cwd) => filesOf(run).every((file) => statIfPresent(join(cwd, file))));
    const findings = cwd && readRun(job, cwd, run);
    return findings ? withLastWords(findings, stderr) : [];
  });
  const lastTask = stderr.slice(Math.max(0, stderr.search(/Task (?![^]*\nTask )/)));
  const message = /^.*\bdeno test\b/.test(lastTask) && runs.length === 0 && loadFailure(lastTask);
  return message ? [{ tests: [], unloaded: [{ suite: "", message }] }] : runs;
}

/** Adds what Deno says beside its reporter. */
function withLastWords(findings: Findings, output: string): Findings {
  const only = /Test failed because the "only" option was used/.exec(output)?.[0];
  const exited = /(\S+) called `Deno\.exit\(\d*\)` from outside any test/.exec(output)?.[1];
  return {
    ...findings,
    otherFailure: findings.otherFailure ?? only,
    endedEarly: findings.endedEarly ?? (exited && posix.normalize(exited)),
  };
}
