import { join, posix, relative } from "node:path";
import { ASSET_ROOT } from "../../../../../embedded.ts";
import { readTextIfPresent, statIfPresent } from "../../../../lib/files.ts";
import type { Runner, RunnerJob } from "../../runner.ts";
import { entriesOf, inProject, mayUse } from "../layout.ts";
import { combined, failureText, type Findings, plainLines, throughShim } from "../results.ts";
import type { Call } from "../shim.ts";
import { classesToRun, readClassReports } from "./reports.ts";

const STOPPED = /Process 'Gradle Test Executor|Test process encountered|Timeout has been exceeded/;
const COMPILES = /:compile[^:]*$/;

/** What the init script records of a build. */
interface Build {
  tests: { path: string; reports: string; exitMark: string; project: string; sources: string[] }[];
  ended: Record<string, { skipped: boolean; failure: string | null }>;
}

/** Gradle's test tasks. Its wrapper is not on PATH, so the shim is the `java` that it starts. */
export const gradle: Runner = (job) => {
  if (!mayUse(job, /\bgradlew?\b/, /^(build|settings)\.gradle(\.kts)?$/)) return undefined;
  let calls = 0;
  return throughShim(job, {
    runner: "Gradle",
    name: "java",
    home: "JAVA_HOME",
    wanted: `*" -Dorg.gradle.appname="*`,
    run: (call) => run(job, call, join(job.scratch, `gradle-${calls++}`)),
  });
};

async function run(job: RunnerJob, call: Call, folder: string) {
  const [script, record] = [join(folder, "init.gradle"), join(folder, "builds.jsonl")];
  Deno.mkdirSync(folder);
  Deno.writeFileSync(script, Deno.readFileSync(join(ASSET_ROOT, "templates/runners/init.gradle")));
  const classes = classesToRun(job.root, job.only);
  const startedAt = Deno.statSync(script).mtime!;
  const { exitCode, output } = await call.run([
    ...call.args.filter((word) => !(job.carryOn && word === "--fail-fast")),
    `--init-script=${script}`,
    `-Dgraphyloop.record=${record}`,
    ...classes ? [`-Dgraphyloop.only=,${classes.join(",")}`] : [],
    ...job.original ? ["-Dgraphyloop.copy=true"] : [],
    ...job.carryOn ? ["-Dgraphyloop.carryOn=true"] : [],
    ...job.carryOn && !call.args.includes("--continue") ? ["--continue"] : [],
  ]);
  call.show(output);
  const builds = readTextIfPresent(record)?.trim().split("\n").map((line): Build =>
    JSON.parse(line)
  );
  if (!builds) return { exitCode };
  return {
    exitCode,
    findings: combined(builds.flatMap((build) => readBuild(job, build, output, startedAt))),
  };
}

function readBuild(job: RunnerJob, { tests, ended }: Build, output: string, startedAt: Date) {
  const failed = Object.entries(ended).filter(([, { failure }]) => failure !== null);
  const unbuilt = failed.filter(([path]) => COMPILES.test(path));
  const other = failed.find(([path]) =>
    !COMPILES.test(path) && !tests.some((task) => task.path === path)
  );
  const runs: Findings[] = [
    { tests: [], unloaded: [], otherFailure: other && failureText(other[1].failure!) },
  ];
  for (const task of tests) {
    const end = ended[task.path];
    const folders = (task.sources.length > 0 ? task.sources : [task.project])
      .flatMap((folder) => inProject(job, folder) ?? []);
    if (!end && unbuilt.length > 0) {
      const errors = plainLines(output).filter((line) => /: error: |^e: /.test(line));
      const text = [...new Set(errors.map((line) => line.trim()))].join("\n");
      const message = failureText((text || unbuilt[0]![1].failure!).replaceAll(`${job.root}/`, ""));
      const unloaded = folders.map((folder) => ({ suite: folder.replace(/^\.$/, ""), message }));
      runs.push({ tests: [], unloaded });
    } else if (!end) runs.push({ tests: [], unloaded: [], endedEarly: "Gradle" });
    if (!end || end.skipped) continue;

    // A task that is up to date stands by its old reports. One that failed may have written none.
    const folder = relative(job.root, task.reports);
    const reports = entriesOf(job.root, folder).filter(({ name }) => /^TEST-.*\.xml$/.test(name))
      .map(({ name }) => posix.join(folder, name))
      .filter((path) => !end.failure || Deno.statSync(join(job.root, path)).mtime! >= startedAt);
    runs.push(...readClassReports(job.root, reports, folders).runs);
    if (statIfPresent(task.exitMark)) runs.push({ tests: [], unloaded: [], endedEarly: task.path });
    if (!end.failure || end.failure.includes("There were failing tests")) continue;
    runs.push({
      tests: [],
      unloaded: [],
      ...STOPPED.test(end.failure)
        ? { endedEarly: task.path }
        : { otherFailure: failureText(end.failure) },
    });
  }
  return runs;
}
