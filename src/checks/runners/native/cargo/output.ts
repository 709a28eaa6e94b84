import { basename, isAbsolute, posix } from "node:path";
import { isRecord, tryJson } from "../../../../lib/json.ts";
import type { TestResult } from "../../../engine/proof/test_report.ts";
import type { RunnerJob } from "../../runner.ts";
import { inProject, leaksAmong, upwards } from "../layout.ts";
import { failureText, type Findings, numbered, plainLines } from "../results.ts";
import { type Printed, readHarness, withoutMode } from "./libtest.ts";
import type { RustSources } from "./modules.ts";
import { type CargoTarget, type Target, targetOf } from "./targets.ts";

interface Artifact {
  manifest_path: string;
  target: CargoTarget;
  profile: { test: boolean };
  executable: string | null;
}

/** The output of `cargo test` with JSON messages, divided at the end of the build. */
export function splitOutput(output: string) {
  const end = /^\{"reason":"build-finished","success":(\w+)\}\n/m.exec(output);
  const build = output.slice(0, end?.index);
  const messages = /^\{"reason":.*\n/gm;
  const isBuilt = end?.[1] === "true";
  const rest = end ? output.slice(end.index + end[0].length) : "";
  return {
    isBuilt,
    artifacts: (build.match(messages) ?? []).map((line) => tryJson(line))
      .filter((message) =>
        isRecord(message) && message.reason === "compiler-artifact"
      ) as Artifact[],
    build: build.replace(messages, "") + (isBuilt ? "" : rest),
    tests: isBuilt ? rest : "",
  };
}

/** The errors among what Cargo printed, without its progress and warnings. */
export function errorsIn(output: string): string {
  const parts = plainLines(output).join("\n").split(/^(?=error|warning| +[A-Z][a-z]+ing )/m);
  return failureText(parts.filter((part) => part.startsWith("error")).join("") || output);
}

/** What the targets of a finished build printed. With `docsFollow`, a failure keeps those from running. */
export function readTests(
  job: RunnerJob,
  sources: RustSources,
  { artifacts, tests: output }: ReturnType<typeof splitOutput>,
  docsFollow: boolean,
): Findings {
  const waiting = new Map<string, Target>();
  const libraries = new Map<string, Target>();
  let hasDocs = false;
  for (const { manifest_path: manifest, target, profile, executable } of artifacts) {
    const built = targetOf(job, manifest, target);
    if (executable && profile.test) waiting.set(basename(executable), built);
    else if (built.kind === "lib" && inProject(job, manifest)) {
      hasDocs ||= target.doctest;
      libraries.set(target.name.replaceAll("-", "_"), targetOf(job, manifest, target, "doc"));
    }
  }
  const take = (targets: Map<string, Target>, name = "") => {
    const target = targets.get(name);
    targets.delete(name);
    return target;
  };

  const sections: { target: Target; lines: string[] }[] = [];
  for (const line of plainLines(output)) {
    const target = take(waiting, / {5}Running .*\/([^/\s]+-[0-9a-f]{16}[\w.]*)/.exec(line)?.[1]) ??
      take(libraries, / {3}Doc-tests (\S+)$/.exec(line)?.[1]?.replaceAll("-", "_"));
    if (target) sections.push({ target, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }

  const leaked = leaksAmong(job, artifacts.map(({ target }) => target.src_path));
  const findings: Findings = { tests: [], unloaded: [], leaked };
  for (const { target, lines } of sections) {
    const { tests, isFinished } = readHarness(lines);
    const results = tests.sort((a, b) => lineOf(a) - lineOf(b))
      .map((test) => resultOf(job, sources, target, test));
    findings.tests = findings.tests.concat(numbered(results));
    if (!isFinished) findings.endedEarly ??= target.suite;
    const hasFailed = lines.some((line) => /^error: (doc)?test failed/.test(line));
    if (hasFailed && docsFollow && hasDocs && libraries.size > 0) {
      findings.endedEarly ??= "cargo test";
    }
    if (hasFailed && isFinished && !tests.some(({ status }) => status === "failed")) {
      const message = errorsIn(lines.join("\n"));
      if (target.kind === "doc") findings.unloaded.push({ suite: target.suite, message });
      else findings.otherFailure ??= message;
    }
  }
  if (waiting.size > 0) findings.endedEarly ??= "cargo test";
  return findings;
}

const lineOf = ({ name }: Printed) => Number(/\(line (\d+)\)/.exec(name)?.[1] ?? 0);

function resultOf(job: RunnerJob, sources: RustSources, target: Target, test: Printed): TestResult {
  // Rust names files from the workspace, which is the package's folder or one above it.
  const find = (path: string) =>
    isAbsolute(path) ? inProject(job, path) : upwards(target.folder).reverse()
      .map((folder) => posix.join(folder, path)).find((file) => sources.read(file) !== undefined);
  const { name, status, output } = test;
  const [, path, item, line] = /^(.+?) - (.*?) ?\(line (\d+)\)/.exec(name) ?? [];
  const result: TestResult = path
    ? {
      suite: target.suite,
      name: name.replace(/( -)? \(line \d+\)/, ""),
      title: item!.replace(/<.*>/, "").split("::").at(-1) || posix.basename(path),
      file: find(path) ?? "",
      line: Number(line),
      status,
    }
    : {
      suite: target.suite,
      name,
      ...sources.declaration(target.source, withoutMode(name)),
      status,
    };
  if (output === undefined) return result;
  const panic = /^thread '.*panicked at (?:'(.*)', )?(.+?):(\d+):\d+:?$/m.exec(output);
  const said = panic ? (panic[1] ?? "") + output.slice(panic.index + panic[0].length) : output;
  result.message = failureText(
    said.replace(/^stack backtrace:\n( .*\n)*|^note: .*RUST_BACKTRACE.*\n?/gm, ""),
  );
  const file = path ? result.file : panic && find(panic[2]!);
  if (file) result.place = `${file}:${line ?? panic![3]}`;
  return result;
}
