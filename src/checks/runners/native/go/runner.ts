import { dirname, isAbsolute, posix, resolve } from "node:path";
import type { Runner, RunnerJob } from "../../runner.ts";
import { flagged, operands, parseArguments, splitAt, without, wordsOf } from "../arguments.ts";
import { inCopy, inProject, leaksAmong, mayUse, upwards } from "../layout.ts";
import { hasFailures, throughShim } from "../results.ts";
import type { Call } from "../shim.ts";
import { parseEvents, plainOutput, readEvents } from "./events.ts";
import { goSources } from "./sources.ts";
import { unreportedTests } from "./unreported.ts";

const VALUED = new RegExp(
  `^--?(test\\.)?(${
    `C p asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile overlay pgo
  pkgdir tags toolexec covermode coverpkg exec o vet bench benchtime blockprofile blockprofilerate
  count coverprofile cpu cpuprofile fuzz fuzzminimizetime fuzztime list memprofile memprofilerate
  mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace`
      .replace(/\s+/g, "|")
  })$`,
);
const RUNS_NO_TEST = /^--?(c|n|h|help|(test\.)?list)$/;
const CHOOSES_FILES = /^--?(tags|mod|modfile|overlay|race)$/;
const BUILT_TEST_FILES = ["TestGoFiles", "XTestGoFiles"]
  .map((files) => `{{range .${files}}}={{$.ImportPath}}/{{.}}{{"\\n"}}{{end}}`).join("");
const FAIL_FAST = /^--?(test\.)?failfast$/;

/** `go test`, run with `-json` and shown as it would have been without. */
export const goTest: Runner = (job) => {
  if (!mayUse(job, /\bgo test\b/, /^go\.(mod|work)$/)) return undefined;
  if (job.env.GOWORK && isAbsolute(job.env.GOWORK)) job.env.GOWORK = inCopy(job, job.env.GOWORK);
  return throughShim(job, {
    runner: "go test",
    name: "go",
    wanted: `" test "* | " -C"*" test "*`,
    run: (call) => run(job, call),
  });
};

function parseCall({ args, cwd }: Call) {
  const [own, forTests] = splitAt(args, /^--(args)?$|^-args$/);
  const all = parseArguments(own, VALUED);
  const verb = all.find(({ flag }) => !flag);
  const moves = flagged(all, /^--?C$/);
  const rest = all.filter((argument) => argument !== verb && !moves.includes(argument));
  // Go takes the first run of plain words for packages. A later word is some test flag's value.
  const start = rest.findIndex(({ flag }) => !flag);
  const end = rest.findIndex(({ flag }, at) => flag && at > start);
  const packages = start < 0 ? [] : rest.slice(start, end < 0 ? undefined : end);
  return {
    verb: verb?.value,
    move: wordsOf(moves),
    folder: resolve(cwd, moves[0]?.value ?? "."),
    flags: rest.filter((argument) => !packages.includes(argument)),
    before: start < 0 ? rest : rest.slice(0, start),
    packages: operands(packages),
    after: start < 0 || end < 0 ? [] : rest.slice(end),
    forTests,
  };
}

async function run(job: RunnerJob, call: Call) {
  const { verb, move, folder, flags, before, after, forTests, ...command } = parseCall(call);
  if (verb !== "test" || flagged(flags, RUNS_NO_TEST).length > 0) return call.args;
  const isOn = (flag: RegExp) => flagged(flags, flag).some(({ value }) => value !== "false");
  const env = job.original ? await workspaceOfCopy(job, call, move) : {};
  const list = async (options: string[], packages: string[], format = "={{.Dir}}") => {
    const choice = wordsOf(flagged(flags, CHOOSES_FILES));
    const args = [...move, "list", "-e", "-f", format, ...options, ...choice, ...packages];
    const { exitCode, output } = await call.run(args, env);
    return exitCode === 0 ? output.match(/(?<=^=).+/gm) ?? [] : undefined;
  };

  let packages = command.packages;
  const file = packages.find((word) => word.endsWith(".go"));
  const folders = job.only && !file && await list(["-find"], packages);
  if (folders) {
    packages = packagesOf(job, folders);
    if (packages.length === 0) return { exitCode: 0, findings: { tests: [], unloaded: [] } };
  }
  // With `-v`, Go would not mark its own lines off from what tests print.
  const kept = (args: typeof flags) =>
    wordsOf(without(job.carryOn ? without(args, FAIL_FAST) : args, /^--?(json|(test\.)?v)$/));
  const { exitCode, output } = await call.run(
    [...move, "test", "-json", ...kept(before), ...packages, ...kept(after), ...forTests],
    env,
  );

  const events = parseEvents(output);
  const isVerbose = isOn(/^--?(test\.)?v$/) || /(^| )-v\b/.test(job.env.GOFLAGS ?? "");
  const isJson = isOn(/^--?json$/) || /(^| )-json\b/.test(job.env.GOFLAGS ?? "");
  const shown = plainOutput(events, isVerbose);
  call.show(isJson ? output.replace(/^(?!\{"(Time|Action|ImportPath)).*\n?/gm, "") : shown.stdout);
  call.show(isJson ? shown.unframed : shown.stderr, "stderr");

  const sources = goSources(job, folder, file && dirname(resolve(folder, file)));
  const findings = readEvents(events, sources);
  const unreported = await unreportedTests(events, findings, sources, {
    run: flagged(flags, /^--?(test\.)?run$/).at(-1)?.value,
    skip: flagged(flags, /^--?(test\.)?skip$/).at(-1)?.value,
    builtFiles: async () => await list(["-find"], packages, BUILT_TEST_FILES) ?? [],
  });
  findings.tests = findings.tests.concat(unreported);
  if (isOn(FAIL_FAST) && !job.carryOn && hasFailures(findings)) findings.endedEarly ??= "go test";
  if (job.original) {
    findings.leaked = leaksAmong(job, await list(["-deps", "-test"], packages) ?? []);
  }
  return { exitCode, findings };
}

/** The packages among `folders` that hold a file of `only`, or have it among their test data. */
function packagesOf(job: RunnerJob, folders: string[]): string[] {
  const known = new Map(folders.map((folder) => [inProject(job, folder), folder]));
  const wanted = job.only!.map((file) => {
    const isSource = file.endsWith(".go") && !file.includes("testdata/");
    const folder = posix.dirname(file);
    return isSource ? folder : upwards(folder).find((above) => known.has(above));
  });
  return [...new Set(wanted)].flatMap((folder) => (folder && known.get(folder)) ?? []);
}

/** A copy must not join a workspace that it finds above itself, which lists other folders. */
async function workspaceOfCopy(
  job: RunnerJob,
  call: Call,
  move: string[],
): Promise<Record<string, string>> {
  const path = (await call.run([...move, "env", "GOWORK"])).output.trim().split("\n").at(-1)!;
  return isAbsolute(path) && inProject(job, path) === undefined ? { GOWORK: "off" } : {};
}
