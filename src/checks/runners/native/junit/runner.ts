import { join, posix } from "node:path";
import { realPathWithin } from "../../../../lib/files.ts";
import { alternatives, nameMatches } from "../../../../lib/globs.ts";
import type { TestResult } from "../../../engine/proof/test_report.ts";
import type { Runner, RunnerJob } from "../../runner.ts";
import { classSources } from "../class_sources.ts";
import { entriesOf, inProject, upwards } from "../layout.ts";
import { type Findings, numbered, reportOf } from "../results.ts";
import { type JunitCase, readJunit, watchReports } from "./xml.ts";

/** Whatever writes the JUnit files that the config names. */
export const junitFiles: Runner = (job) => {
  if (job.junit.length === 0) return undefined;
  const globs = job.junit.flatMap(alternatives).map((glob) => posix.normalize(glob).split("/"));
  const written = watchReports(
    job.root,
    () => [...new Set(globs.flatMap((glob) => matching(job.root, ".", glob)))],
  );
  return {
    report() {
      const sources = classSources(job.root);
      const runs = written().map((path): Findings => {
        const report = readJunit(join(job.root, path));
        // A runner that exits halfway leaves its file empty or open.
        if (typeof report === "string") return { tests: [], unloaded: [], endedEarly: path };
        return {
          tests: numbered(report.cases.map((test) => resultOf(job, path, test, sources))),
          unloaded: [],
          otherFailure: report.hasLooseFailure
            ? `${path} has an error outside its tests`
            : undefined,
        };
      });
      return reportOf(job, "JUnit XML", runs, false);
    },
  };
};

/** The files that a glob matches. A folder stands for the XML files below it. */
function matching(root: string, folder: string, [part, ...rest]: string[]): string[] {
  if (!part) return matching(root, folder, ["**", "*.xml"]);
  const entries = entriesOf(root, folder);
  if (part === "**") {
    const below = entries.filter(({ name, isDirectory }) =>
      isDirectory && !/^(\.git|node_modules)$/.test(name)
    );
    return [
      ...matching(root, folder, rest.length > 0 ? rest : ["*.xml"]),
      ...below.flatMap(({ name }) => matching(root, posix.join(folder, name), [part, ...rest])),
    ];
  }
  return entries.filter(({ name }) => nameMatches(part, name)).flatMap(({ name, isDirectory }) => {
    const path = posix.join(folder, name);
    return isDirectory || rest.length > 0 ? matching(root, path, rest) : path;
  });
}

function resultOf(
  job: RunnerJob,
  report: string,
  { name, group, line, status, message, details, ...test }: JunitCase,
  { fileOf, read }: ReturnType<typeof classSources>,
): TestResult {
  // Paths start where the runner ran, which is most likely above its report.
  const find = (path: string) =>
    upwards(posix.dirname(report)).reverse()
      .map((folder) => inProject(job, posix.isAbsolute(path) ? path : join(folder, path)))
      .find((file) => file && realPathWithin(Deno.realPathSync(job.root), file));
  const file = test.file ? find(test.file) ?? "" : fileOf(group);
  const places = [...details.matchAll(/([^\s(]+\.\w+):(?:line )?(\d+)/g)]
    .map(([, path, line]) => ({ path: find(path!), line })).filter(({ path }) => path);
  const place = places.find(({ path }) => path === file) ?? places[0];
  const own = name.startsWith(`${group}.`) ? name.slice(group.length + 1) : name;
  return {
    suite: file || group,
    name: group ? `${group} > ${own}` : own,
    title: titleIn(read(file), own.replace(/^(\w+)(\(.*\)|\[.*\]| with data set .*)$/s, "$1")),
    file,
    line,
    status,
    message,
    place: place && `${place.path}:${place.line}`,
  };
}

/** RSpec joins a test's words to its groups'. Its own are the longest end that its file quotes. */
function titleIn(source: string, name: string): string {
  const words = name.split(" ");
  return words.map((_, at) => words.slice(at).join(" "))
    .find((end) => source.includes(`"${end}"`) || source.includes(`'${end}'`)) ?? name;
}
