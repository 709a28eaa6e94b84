import { join, posix } from "node:path";
import { readProjectText } from "../../../../lib/files.ts";
import type { Runner, RunnerJob } from "../../runner.ts";
import { watchReports } from "../junit/xml.ts";
import { entriesOf, filesBelow, inProject, manifests, upwards } from "../layout.ts";
import { failureText, type Findings, hasFailures, plainLines, reportOf } from "../results.ts";
import { clearStaleClasses, installedModulesIn } from "./maven_copy.ts";
import { classesToRun, readClassReports } from "./reports.ts";

const TELLING = /\[(ERROR|INFO)\]|^Running |forked VM terminated/;
const STOPPED = /forked VM terminated without|There was a timeout|error in the forked process/;
const FAILED_GOAL = /^\[ERROR\] Failed to execute goal (\S+)(?:.* on project (\S+):)?.*/;

/** Maven's Surefire and Failsafe, read from the reports that they write and from the log. */
export const maven: Runner = (job) => {
  const modules = modulesOf(job);
  if (modules.length === 0) return undefined;
  if (job.original) modules.forEach((module) => clearStaleClasses(job.root, module));
  const options = optionsFor(job);
  if (options.length > 0) job.env.MAVEN_OPTS = [job.env.MAVEN_OPTS ?? [], options].flat().join(" ");
  const written = new Map(
    modules.map((module) => [module, watchReports(job.root, () => reportsOf(job.root, module))]),
  );
  const log: string[] = [];
  const unfinished = { stdout: "", stderr: "" };
  return {
    onOutput(text, stream) {
      const lines = (unfinished[stream] + text).split("\n");
      unfinished[stream] = lines.pop()!.slice(0, 10_000);
      for (const line of lines) {
        const plain = plainLines(line)[0]!.trimEnd();
        if (TELLING.test(plain)) log.push(plain);
      }
    },
    report() {
      const fresh = new Map([...written].map(([module, list]) => [module, list()]));
      const runs = [...fresh].flatMap(([module, paths]) => readModule(job, modules, module, paths));
      const told = readLog(job, log, fresh, runs);
      const hasStarted = runs.length > 0 || hasFailures(told) || told.endedEarly ||
        log.some((line) => /--- (maven-)?(surefire|failsafe)/.test(line));
      if (!hasStarted) return undefined;
      const hasFailed = log.some((line) => FAILED_GOAL.test(line));
      return reportOf(job, "Maven", [...runs, told], job.carryOn && !hasFailed);
    },
  };
};

/** The folders with a pom.xml near the top, and the modules that those name. */
function modulesOf(job: RunnerJob): string[] {
  const folders = new Set(manifests(job, /^pom\.xml$/).map(posix.dirname));
  for (const folder of folders) {
    const pom = readProjectText(job.root, `${folder}/pom.xml`) ?? "";
    for (const [, path] of pom.matchAll(/<(?:module|subproject)>\s*([^<\s]+)/g)) {
      const module = inProject(job, posix.join(folder, path!.replace(/[^/]*\.xml$/, "")));
      if (module) folders.add(module);
    }
  }
  return [...folders];
}

function optionsFor(job: RunnerJob): string[] {
  const options = [
    ...job.carryOn ? ["-Dmaven.test.failure.ignore=true"] : [],
    ...job.original ? ["-Dmaven.install.skip=true", "-Dmaven.deploy.skip=true"] : [],
  ];
  const classes = classesToRun(job.root, job.only);
  // Maven's script splits its options at spaces.
  if (!classes || /\s/.test(job.scratch)) return options;
  // To exclude all others keeps the project's own choice, which `-Dtest` would replace.
  const path = join(job.scratch, "maven-excludes.txt");
  const wanted = classes.map((name) => name.replaceAll("/", ".")).join("|");
  // Surefire forbids "!", so an atomic group uses up a wanted name and leaves nothing to match.
  Deno.writeTextFileSync(path, `%regex[(?>(${wanted})([$].*)?[.]class$|).+]\n`);
  return [...options, `-Dsurefire.excludesFile=${path}`, `-Dfailsafe.excludesFile=${path}`];
}

function reportsOf(root: string, module: string): string[] {
  return entriesOf(root, module).flatMap(({ name, isDirectory }) =>
    isDirectory
      ? ["surefire-reports", "failsafe-reports"]
        .flatMap((reports) => filesBelow(root, posix.join(module, name, reports)))
      : []
  ).filter((path) => /\/TEST-[^/]*\.xml$|\.dump$/.test(path));
}

function readModule(
  job: RunnerJob,
  modules: string[],
  module: string,
  paths: string[],
): Findings[] {
  if (paths.length === 0) return [];
  const reports = paths.filter((path) => path.endsWith(".xml"));
  const { runs, properties } = readClassReports(job.root, reports, [`${module}/src`, module]);
  const hasStopped = paths.some((path) =>
    path.endsWith(".dump") && STOPPED.test(readProjectText(job.root, path) ?? "")
  );
  const classPath = properties.get("surefire.test.class.path") ?? properties.get("java.class.path");
  return [...runs, {
    tests: [],
    unloaded: [],
    endedEarly: hasStopped ? "Maven" : undefined,
    leaked: job.original && classPath ? installedModulesIn(job.root, modules, classPath) : [],
  }];
}

function readLog(job: RunnerJob, log: string[], fresh: Map<string, string[]>, runs: Findings[]) {
  const findings: Findings = { tests: [], unloaded: [] };
  const count = (pattern: RegExp) => log.filter((line) => pattern.test(line)).length;
  // Tests that run in Maven's own process take it with them when they exit.
  const isCutShort = count(/^\[INFO\] Scanning for projects/) > count(/^\[INFO\] BUILD [A-Z]+$/);
  if (count(STOPPED) > 0 || (isCutShort && count(/^(\[INFO\] )?Running /) > 0)) {
    findings.endedEarly = "Maven";
  }
  const hasSkippedModules = count(/^\[INFO\] .* SKIPPED$|mvn <\w+> -rf /) > 0;
  const failure = log.find((line) => FAILED_GOAL.test(line));
  if (!failure) return findings;
  const errors = [...new Set(log.filter((line) => line.startsWith("[ERROR] ")))];
  const inSources = errors.flatMap((line) => {
    const path = /^\[ERROR\] (?:file:\/\/)?(.+?\.(?:java|kt|scala|groovy)):/.exec(line)?.[1];
    return (path && inProject(job, path.replace(/^\/(?=\w:)/, ""))) || [];
  });
  if (/:(test-?)?compile\b/i.test(failure) && inSources.length > 0) {
    const message = failureText(
      errors.slice(errors.indexOf(failure) + 1).concat(errors.slice(0, errors.indexOf(failure)))
        .filter((line) => /\.(java|kt|scala|groovy):/.test(line)).join("\n")
        .replaceAll("[ERROR] ", "").replaceAll(`${job.root}/`, ""),
    );
    const broken = inSources.map((path) => upwards(path).find((folder) => fresh.has(folder)));
    const modules = [...fresh.keys()];
    const isParent = (module: string) =>
      modules.some((other) => other !== module && upwards(other).includes(module));
    for (const module of modules) {
      const wasSkipped = hasSkippedModules && fresh.get(module)!.length === 0 && !isParent(module);
      if (!broken.includes(module) && !wasSkipped) continue;
      const suite = isParent(module) ? posix.join(module, "src") : module.replace(/^\.$/, "");
      findings.unloaded.push({ suite, message });
    }
    return findings;
  }
  if (count(/^\[INFO\] .* SKIPPED$/) > 0 && runs.length > 0) findings.endedEarly ??= "Maven";
  if (!/surefire|failsafe/.test(failure) || !(findings.endedEarly || runs.some(hasFailures))) {
    findings.otherFailure = failureText(failure.replace("[ERROR] ", ""));
  }
  return findings;
}
