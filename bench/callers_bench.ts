// Scores the callers that `impact` lists against each language's own tools, by callers/method.md.
// `--projects FILE` names the clones (callers/projects.ts has the format). The oracles' and peers'
// answers are kept in `--cache DIR`, by default beside that file, so delete them to ask afresh.
// `--only NAME` picks a language or a project, and `--system NAME` a system; both may be repeated.
// `--sample held-out` gives the figures to publish, `--readings` adds the method's other readings,
// and `--faults` lists missed and false callers. Serena must be on the PATH.
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { statIfPresent } from "../src/lib/files.ts";
import { printFaults } from "./callers/faults.ts";
import { type Project, readProjects, runIn } from "./callers/projects.ts";
import { type Asked, judge, MAIN, type Reading, READINGS, score } from "./callers/score.ts";
import { codegraph } from "./callers/systems/codegraph.ts";
import { graphyloop } from "./callers/systems/graphyloop.ts";
import { serena } from "./callers/systems/serena.ts";
import type { Answer, System } from "./callers/systems/system.ts";
import { type Case, SAMPLES, truthOf } from "./callers/truth.ts";
import { printTable } from "./measure.ts";

const SYSTEMS: Record<string, System> = { graphyloop, codegraph, serena };
const SERENA_FUNCTIONS = 30;

const { values } = parseArgs({
  args: Deno.args,
  options: {
    projects: { type: "string" },
    cache: { type: "string" },
    only: { type: "string", multiple: true },
    system: { type: "string", multiple: true, default: ["graphyloop"] },
    sample: { type: "string", default: "development" },
    readings: { type: "boolean" },
    faults: { type: "boolean" },
  },
});

function refuse(message: string): never {
  console.error(message);
  Deno.exit(2);
}

function checkAmong(what: string, given: string[], known: readonly string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown) refuse(`Unknown ${what} "${unknown}": choose ${[...new Set(known)].join(", ")}`);
}

if (!values.projects) {
  console.log("Skipped: give --projects FILE, in the format of bench/callers/projects.ts");
  Deno.exit();
}
const cache = values.cache ?? join(dirname(values.projects), "cache");
const projects = readProjects(values.projects);
const namesOf = ({ name, language }: Project) => [name, language];
checkAmong("language or project", values.only ?? [], projects.flatMap(namesOf));
checkAmong("system", values.system, Object.keys(SYSTEMS));
checkAmong("sample", [values.sample], SAMPLES);
if (values.faults && values.sample === "held-out") {
  refuse("Cannot list the faults of the held-out sample: study the development one");
}

async function cached<Value>(project: Project, name: string, make: () => Promise<Value>) {
  const commit = (await runIn(project, "git", "rev-parse", "--short=12", "HEAD")).trim();
  const path = join(cache, `${project.name}-${commit}`, `${name}.json`);
  if (!statIfPresent(path)) {
    const value = await make();
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeTextFile(path, JSON.stringify(value));
  }
  return JSON.parse(await Deno.readTextFile(path)) as Value;
}

async function answersOf(system: string, project: Project, cases: Case[]): Promise<Answer[]> {
  const folder = await Deno.realPath(await Deno.makeTempDir({ prefix: "callers-" }));
  await using _ = { [Symbol.asyncDispose]: () => Deno.remove(folder, { recursive: true }) };
  const [root, home] = [join(folder, project.name), join(folder, "home")];
  await Deno.mkdir(home);
  await runIn(project, "git", "clone", "--quiet", "--shared", ".", root);
  const functions = cases.map(({ path, line, name }) => ({ path, line, name }));
  const answers = await SYSTEMS[system]!({ project, root, home }, functions);
  if (answers.some(({ failure }) => !failure)) return answers;
  // That is a fault of the setup, which must not pass for a score.
  throw new Error(
    `Cannot get any answer from ${system} on ${project.name}: ${answers[0]?.failure}`,
  );
}

const runs: { project: Project; system: string; asked: Asked[] }[] = [];
for (const project of projects) {
  if (values.only && !namesOf(project).some((name) => values.only!.includes(name))) continue;
  const sample = (await cached(project, "truth", () => truthOf(project)))[values.sample]!;
  for (const system of values.system) {
    if (system === "serena" && !project.serena) continue;
    const cases = system === "serena" ? sample.slice(0, SERENA_FUNCTIONS) : sample;
    const ask = () => answersOf(system, project, cases);
    const answers =
      await (system === "graphyloop" ? ask() : cached(project, `${system}-${values.sample}`, ask));
    const asked = cases.map((truth, at) => ({ truth, answer: answers[at]! }));
    runs.push({ project, system, asked });
    if (values.faults) printFaults(project, asked);
  }
}

function printScores(
  title: string,
  reading: Reading,
  { by = "language" as "language" | "name", first = Infinity } = {},
): void {
  const shown = runs.filter(({ project, system }) =>
    first === SERENA_FUNCTIONS ? project.serena : system !== "serena"
  );
  const groups = Map.groupBy(shown, ({ project, system }) => `${project[by]} ${system}`);
  const rows = [...groups.values()].map((group) => {
    const asked = group.flatMap(({ asked }) => asked.slice(0, first));
    const scores = [score(asked, reading), score(asked, reading, { withPossible: true })];
    return [
      group[0]!.project[by],
      group[0]!.system,
      asked.length,
      asked.filter(({ truth }) => judge(truth, [], reading).missed.length > 0).length,
      asked.filter(({ answer }) => answer.failure).length,
      ...scores.flatMap(({ precision, recall }) => [precision.toFixed(3), recall.toFixed(3)]),
    ];
  });
  if (rows.length === 0) return;
  const counts = ["Functions", "With callers", "No answer"];
  const figures = ["Precision", "Recall", "With possible: precision", "With possible: recall"];
  printTable([title, "System", ...counts, ...figures], rows);
}

printScores("Language", MAIN);
printScores("Project", MAIN, { by: "name" });
if (values.system.includes("serena")) {
  printScores(`First ${SERENA_FUNCTIONS} of each project`, MAIN, { first: SERENA_FUNCTIONS });
}
for (const [title, reading] of values.readings ? Object.entries(READINGS) : []) {
  printScores(title, reading);
}
