// The everyday loop on real commits: `deno task bench loop --projects DIR [--only NAME] [--replies]`.
// DIR holds a clone for each scenario, installed at the parent of its commit. Each is reset to that.
// A scripted agent makes the calls that the rules ask for, with the checks that are detected, and
// writes the commit's own files. It starts with no index and no earlier run.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { removeIfPresent } from "../src/lib/files.ts";
import { git } from "../src/lib/git.ts";
import { scratch } from "../tests/support/scratch.ts";
import { Agent } from "./loop/agent.ts";
import { type Scenario, SCENARIOS, type Step } from "./loop/scenarios.ts";
import { printTable } from "./measure.ts";

/** How often the user saves a note while a feature is built, checks running or not. */
const SAVE_EVERY_MS = 30_000;

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { projects: { type: "string" }, only: { type: "string" }, replies: { type: "boolean" } },
});

type Write = (paths?: string[]) => Promise<unknown>;

async function fix(agent: Agent, { goal, firstVerdict }: Scenario, write: Write): Promise<string> {
  await agent.text("code_context", { query: goal, budget: 1000 });
  await write();
  const { passed, soFar } = firstVerdict
    ? await agent.verify({ affected: true }, ({ soFar }) => soFar !== undefined)
    : await agent.verify({});
  return soFar?.join("; ") ?? (passed ? "passed" : "failed");
}

async function feature(
  agent: Agent,
  { goal, tasks = [] }: Scenario,
  write: Write,
): Promise<string> {
  await agent.text("code_context", { query: goal });
  await agent.text("plan_feature", { goal });
  const checked = tasks.map((task) => ({ ...task, checks: task.owns ? ["test"] : [] }));
  await agent.text("task_distribute", { goal, tasks: checked });
  const waves = Map.groupBy(tasks, ({ dependsOn }) => String(dependsOn));
  let ending = "open";
  for (const wave of waves.values()) {
    const owned = wave.flatMap(({ owns = [] }: Step) => owns);
    if (owned.length > 0) await write(owned);
    for (const { id, agent: reviewer } of wave) {
      const reply = await agent.verify({ taskId: id, result: reviewer ? "pass" : "done" });
      if (!reply.passed) return `${id} failed`;
      ending = reply.outcome ?? ending;
    }
  }
  return ending;
}

async function play(root: string, scenario: Scenario) {
  const { project, commit, tasks } = scenario;
  await git(root, ["checkout", "--quiet", "--force", "--detach", `${commit}^`]);
  await git(root, ["clean", "--quiet", "--force", "-d"]);
  removeIfPresent(join(root, ".git", "graphyloop"), { recursive: true });
  const write: Write = (paths = ["."]) =>
    git(root, ["restore", "--source", commit, "--", ...paths]);
  await using home = await scratch({}, { git: false });
  await using agent = new Agent(flags.replies ? console.error : undefined);
  const { NO_COLOR: _, ...env } = home.env;
  await agent.connect(root, { ...env, npm_config_update_notifier: "false" });
  const save = () => Deno.writeTextFileSync(join(root, "NOTES.md"), `Saved at ${Date.now()}.\n`);
  const typing = tasks && setInterval(save, SAVE_EVERY_MS);
  const ending = await (tasks ? feature : fix)(agent, scenario, async (paths) => {
    await write(paths);
    if (tasks) save();
  }).finally(() => clearInterval(typing));
  const { calls, waits, tokens, wholeSuites, milliseconds } = agent;
  return [`${project} ${commit}`, calls, waits, tokens, wholeSuites, milliseconds / 1000, ending];
}

if (!flags.projects) console.log("Skipped: give --projects, a folder of installed clones");
else {
  const rows = [];
  for (const scenario of SCENARIOS.filter(({ project }) => project === (flags.only ?? project))) {
    rows.push(await play(join(flags.projects, scenario.project), scenario));
  }
  printTable(
    ["Commit", "Calls", "Of them waits", "Tokens", "Whole suites", "Seconds", "End"],
    rows,
  );
}
