// Whether plans own the files that real commits changed. bench/plans/method.md has the method.
//
//   deno task bench plans [--cases DIR --sources DIR] [--repository PATH]… [--commits N]
//                         [--translations FILE]

import { parseArgs } from "node:util";
import { purposeOf, withIndex } from "../src/code/engine/mod.ts";
import type { EngineContext } from "../src/core/engine/context.ts";
import { git, tryGit } from "../src/lib/git.ts";
import { coveredBy } from "../src/lib/globs.ts";
import { planFeature } from "../src/runs/engine/planning/calls.ts";
import {
  candidatesOf,
  likeliest,
  matchesOf,
} from "../src/runs/engine/planning/owning/likely_files.ts";
import { surveyOf } from "../src/runs/engine/planning/survey.ts";
import { recentHistory } from "../src/runs/history.ts";
import { engineContext } from "../tests/support/engine.ts";
import { isSource } from "./code/corpora.ts";
import { median, printTable } from "./measure.ts";
import { corpusProjects, historyProject, type PlanCase, type PlanProject } from "./plans/cases.ts";
import { type Example, fit } from "./plans/fit.ts";

const INDEX = { exclude: [] };
const HEADER = ["Cases", "Covered", "Median size", "Mean", "Largest"];

const { values: options } = parseArgs({
  args: Deno.args.slice(Math.max(0, Deno.args.findIndex((word) => word.startsWith("-")))),
  options: {
    cases: { type: "string" },
    sources: { type: "string" },
    repository: { type: "string", multiple: true, default: [] },
    commits: { type: "string", default: "30" },
    translations: { type: "string" },
  },
});
const translations: Record<string, Record<string, string>> = options.translations
  ? JSON.parse(await Deno.readTextFile(options.translations))
  : {};

type Outcome = Awaited<ReturnType<typeof outcomeOf>>;
type Measured = Outcome & Example & { project: PlanProject; translated: [string, Outcome][] };

const scratch = await Deno.makeTempDir({ prefix: "graphyloop-plans-" });
try {
  const { cases, sources, repository, commits } = options;
  const projects = cases && sources ? await corpusProjects(cases, sources, scratch) : [];
  for (const path of repository) projects.push(await historyProject(path, scratch, +commits));
  const results: Measured[] = [];
  for (const project of projects) results.push(...await measure(project));
  if (projects.length > 0) report(results);
  else console.log("Skipped: give --cases DIR --sources DIR, or --repository PATH.");
} finally {
  await Deno.remove(scratch, { recursive: true });
}
// The parse threads would keep the process alive.
Deno.exit();

async function measure(project: PlanProject): Promise<Measured[]> {
  using context = await engineContext(project.root);
  const results: Measured[] = [];
  for (const own of project.cases) {
    if (own.parent) await checkOut(project.root, own.parent);
    const history = await recentHistory(project.root);
    const candidates = await withIndex(context, INDEX, ({ index }) => {
      const survey = surveyOf(context, index, history);
      return candidatesOf(survey, own.query, matchesOf(survey, own.query));
    });
    const translated: Measured["translated"] = [];
    for (const [language, query] of Object.entries(translations[own.query] ?? {})) {
      translated.push([language, await outcomeOf(context, history, { ...own, query })]);
    }
    const outcome = await outcomeOf(context, history, own);
    results.push({ ...outcome, project, candidates, gold: own.gold, translated });
  }
  return results;
}

/** A mirror may lack its largest files, which git complains of after doing the rest. */
async function checkOut(root: string, commit: string): Promise<void> {
  const { stderr } = await tryGit(root, ["checkout", "-qf", commit]);
  if ((await git(root, ["rev-parse", "HEAD"])).trim() !== commit) throw new Error(stderr);
}

async function outcomeOf(context: EngineContext, history: string, own: PlanCase) {
  const request = { goal: own.query, maxParallel: 4, checks: {}, index: INDEX, history };
  const { tasks, lane, unmatched } = await planFeature(context, request);
  const isOwned = coveredBy(tasks.flatMap(({ owns }) => owns));
  const files = await withIndex(context, INDEX, ({ index }) => index.files);
  const changed = files.filter(({ path }) => own.changed.includes(path));
  const owned = (purpose: string) =>
    changed.filter((file) => purposeOf(file) === purpose).map(({ path }) => isOwned(path));
  return {
    covered: own.gold.every(isOwned),
    size: files.filter(({ path }) => isSource(path) && isOwned(path)).length,
    ...{ tests: owned("test"), changelogs: owned("changelog"), documents: owned("document") },
    ...{ single: tasks.length === 1, heavy: lane === "heavy", unmatched: !!unmatched },
  };
}

function share(flags: boolean[]): string {
  return flags.length === 0
    ? ""
    : `${(100 * flags.filter(Boolean).length / flags.length).toFixed(1)}%`;
}

function columns(outcomes: Pick<Outcome, "covered" | "size">[]) {
  const sizes = outcomes.map(({ size }) => size);
  const mean = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
  const covered = share(outcomes.map(({ covered }) => covered));
  return [outcomes.length, covered, median(sizes), mean, Math.max(...sizes)];
}

/** Each project's results, then those of all corpora and of all histories. */
function grouped<Result extends { project: PlanProject }>(results: Result[]): [string, Result[]][] {
  return [
    ...Map.groupBy(results, ({ project }) => project.name),
    ...Map.groupBy(
      results,
      ({ project }) => project.cases[0]!.parent ? "all histories" : "all corpora",
    ),
  ];
}

function report(results: Measured[]): void {
  const flags = ["single", "heavy", "unmatched", "tests", "changelogs", "documents"] as const;
  printTable(
    ["Plans", ...HEADER, "One task", "Heavy", "Asks again", "Tests", "Changelogs", "Documents"],
    grouped(results).map(([name, own]) => [
      name,
      ...columns(own),
      ...flags.map((flag) => share(own.flatMap((result) => result[flag]))),
    ]),
  );
  const translated = results.filter(({ translated }) => translated.length > 0);
  if (translated.length > 0) {
    const all = translated.flatMap((
      own,
    ): Measured["translated"] => [["en", own], ...own.translated]);
    printTable(
      ["Language", ...HEADER, "Asks again"],
      [...Map.groupBy(all, ([language]) => language)].map(([language, own]) => [
        language,
        ...columns(own.map(([, outcome]) => outcome)),
        share(own.map(([, { unmatched }]) => unmatched)),
      ]),
    );
  }
  const byProject = Map.groupBy(results, ({ project }) => project);
  if (byProject.size < 2) return;
  const leftOut = [...byProject].flatMap(([project, own]) => {
    const others = results.filter((result) => result.project !== project);
    const { weights, least } = fit(others);
    return own.map(({ candidates, gold }) => {
      const paths = likeliest(candidates, weights, least).map(([path]) => path);
      return { project, covered: gold.every((path) => paths.includes(path)), size: paths.length };
    });
  });
  printTable(
    ["Left out of the fit", ...HEADER],
    grouped(leftOut).map(([name, own]) => [name, ...columns(own)]),
  );
  const { weights, least } = fit(results);
  const fitted = Object.entries(weights).map(([name, weight]) => `${name} ${weight.toFixed(1)}`);
  console.log(`Fitted on all: ${fitted.join(", ")}; least share ${least.toFixed(4)}\n`);
}
