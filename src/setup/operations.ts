import { dirname, join } from "node:path";
import * as z from "zod";
import { detectChecks, leftToCi, projectChecks } from "../checks/mod.ts";
import { loadConfig, PROJECT_CONFIG } from "../core/config.ts";
import { Refusal } from "../core/errors.ts";
import { globalOperation, type Operation } from "../core/operation.ts";
import { openForUse } from "../core/perform.ts";
import { userHome } from "../core/project/home.ts";
import { locateProject, type Location, locationAt } from "../core/project/location.ts";
import { installedHarnesses } from "../harnesses/mod.ts";
import { ifPresent, realPathWithin } from "../lib/files.ts";
import { createFile } from "../lib/replace_file.ts";
import { abridged, count } from "../lib/text/phrases.ts";

const init = globalOperation({
  command: "init",
  summary: "Write this project's config, with the checks that were detected",
  details: "Nothing needs this first. It gives you a file to edit and commit, and makes a folder " +
    "without git, or one package of a repository, a project of its own.",
  input: z.object({ folder: z.string().optional() }),
  positionals: ["folder"],
  help: { folder: "By default the project you are in" },
  effect: "write",
  async run({ folder }) {
    const real = folder === undefined ? undefined : ifPresent(() => Deno.realPathSync(folder));
    if (folder !== undefined && !real) {
      throw new Refusal("not-found", `Cannot set up "${folder}": there is no such folder`);
    }
    const { root } = real ? locationAt(real) : locateProject();
    const file = join(root, PROJECT_CONFIG);
    const checks = loadConfig(root).checks ?? await detectChecks(root);
    const created = ifPresent(() => Deno.lstatSync(file)) === undefined;
    if (created) {
      Deno.mkdirSync(dirname(file), { recursive: true });
      if (!realPathWithin(root, dirname(file))) {
        throw new Refusal("denied", `Cannot write "${file}": a link leads out of the project`);
      }
      createFile(file, configText(checks));
    }
    const commands = Object.entries(checks).map((
      [name, check],
    ) => [name, typeof check === "string" ? check : check.command]);
    const left = await leftToCi(root, Object.fromEntries(commands));
    return {
      root,
      file,
      created,
      checks,
      leftToCi: left.map(({ file, command }) => ({ file, command })),
    };
  },
  text: ({ file, created, checks, leftToCi }) =>
    [
      created ? `Wrote ${file}` : `Kept ${file}`,
      ...Object.entries(checks).map(([name, check]) =>
        `  ${name}: ${typeof check === "string" ? check : check.command}`
      ),
      ...leftToCi.length > 0 ? ["CI also runs these. Add any that should hold here too:"] : [],
      ...abridged(leftToCi.map(({ file, command }) => `${command}  (${file})`), 20).map((line) =>
        `  ${line}`
      ),
      Object.keys(checks).length > 0
        ? 'Next: "graphyloop verify" to try the checks, then /chadi-init in your harness'
        : 'No checks were detected. Add one under "checks", or no run can be verified',
    ].join("\n"),
});

function configText(checks: object): string {
  const body = Object.keys(checks).length > 0
    ? `"checks": ${JSON.stringify(checks, null, 2).replaceAll("\n", "\n  ")}`
    : `// "checks": { "test": "make test" }`;
  return `{\n  // Shell commands that must pass before work counts as done.\n  ${body}\n}\n`;
}

async function describeProject(location: Location) {
  const project = await openForUse(location);
  const [{ current, stateFile }, memories] = await Promise.all([
    project.engine.runs.projectStatus(),
    project.engine.memory.count(),
  ]);
  const run = current && {
    ...{ id: current.run, state: current.state, tally: current.tally },
    goal: project.redact(current.goal),
    awaiting: current.approval?.reason,
  };
  const checks = Object.keys(await projectChecks(project));
  return { root: project.root, stateDir: project.stateDir, stateFile, checks, memories, run };
}

type Described = Awaited<ReturnType<typeof describeProject>>;

function nextStep(harnesses: string[], { run, checks, memories }: Partial<Described>): string {
  if (run?.awaiting) return `graphyloop scope approve (${run.awaiting})`;
  if (run?.state === "open") return "graphyloop run show";
  if (run?.state === "failed") return "graphyloop run retry";
  if (harnesses.length === 0) return "graphyloop install";
  if (!checks) return "change to a repository and run graphyloop again";
  if (checks.length === 0) return "graphyloop init, and name a check in the file it writes";
  if (run?.state === "unverified") return `graphyloop verify --run ${run.id}`;
  return memories ? "/graph GOAL in your harness" : "/chadi-init in your harness";
}

const status = globalOperation({
  command: "status",
  summary: "Show the install, this project's state and the next step",
  input: z.object({ project: z.string().optional(), home: z.string().optional() }),
  help: { project: "Another project", home: "Look for the install in this home folder" },
  effect: "read",
  async run({ project, home }) {
    const installed = installedHarnesses(home ?? userHome());
    let location: Location | undefined;
    let noProject: string | undefined;
    try {
      location = locateProject(project);
    } catch (error) {
      // Asked from the home folder, the install's half of the answer is still wanted.
      if (project || !(error instanceof Refusal) || error.code !== "denied") throw error;
      noProject = error.message;
    }
    const described: Partial<Described> = location ? await describeProject(location) : {};
    const harnesses = installed.ids;
    const next = nextStep(harnesses, described);
    return { version: installed.version, harnesses, ...described, noProject, next };
  },
  text: ({ harnesses, root, stateDir, checks, memories, run, noProject, next }) =>
    Object.entries({
      Harnesses: harnesses.join(", ") || "none installed",
      Project: root ?? `none. ${noProject!.split(". ")[0]}`,
      State: stateDir,
      Checks: checks && (checks.join(", ") || "none"),
      Memory: memories !== undefined && count(memories, "memory", "memories"),
      Run: run && `${run.id}: ${run.state}, ${run.tally.completed}/${run.tally.total} tasks done`,
      Next: next,
    }).filter(([, value]) => value).map(([label, value]) => `${label.padEnd(10)} ${value}`).join(
      "\n",
    ),
});

/** Setting a project up, and saying where it stands. */
export const operations: Operation[] = [init, status];
