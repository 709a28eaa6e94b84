import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN, scratch } from "../support/scratch.ts";

// Stands in for Claude Code. It reads its prompt to the end, as Codex does, saves it, and runs the
// test's script for the task, in which $n is the attempt and `say` answers.
const STAND_IN = `#!/bin/sh
prompt=$(cat)
task=$(printf '%s\\n' "$prompt" | sed -n 's/^Task "\\(.*\\)" of run .*/\\1/p')
: "\${task:=question}"
n=1; while [ -e "$CREW/$task.$n.prompt" ]; do n=$((n + 1)); done
printf '%s\\n' "$prompt" > "$CREW/$task.$n.prompt"
printf '%s\\n' "$@" > "$CREW/$task.$n.args"
say() {
  printf '{"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]}}\\n' "$1"
  printf '{"type":"result","result":"%s","total_cost_usd":0.25,"usage":{"input_tokens":100,"output_tokens":10}}\\n' "$1"
}
mark() { : > "$CREW/$1"; }
await() { until [ -e "$CREW/$1" ]; do sleep 0.02; done; }
hang() { sleep 600 & echo "$! $$" > "$CREW/pids.tmp.$task"; mv "$CREW/pids.tmp.$task" "$CREW/$task.pids"; wait; }
if [ -e "$CREW/$task.sh" ]; then . "$CREW/$task.sh"; else . "$CREW/any.sh"; fi
`;

/** Fails if any text file holds the word "broken". */
export const CHECK = "! grep -rs --include=*.txt broken .";

/** Waits for something that another process does. */
export async function eventually(holds: () => unknown, patienceMs = 60_000) {
  const deadline = Date.now() + patienceMs;
  while (!await Promise.resolve().then(holds).catch(() => false)) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${holds}`);
    await sleep(20);
  }
}

/** Whether a process exists and is more than an entry waiting to be reaped. */
export function isAlive(pid: string): boolean {
  // A bare Linux has no `ps`.
  if (Deno.build.os === "linux") {
    const { stdout } = new Deno.Command("cat", { args: [`/proc/${pid}/stat`] }).outputSync();
    return /\) [^Z]/.test(new TextDecoder().decode(stdout));
  }
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

/** A project whose workers are shell scripts, by task id. `any` serves the other tasks. */
export async function crewProject(
  scripts: Record<string, string>,
  { files = {}, config = {}, user = {} } = {},
) {
  const project = await scratch({
    "base.txt": "one\ntwo\nthree\n",
    ".graphyloop/config.json": JSON.stringify({ checks: { test: CHECK }, ...config }),
    ...files,
  });
  const [bin, notes] = [join(project.dir, "bin"), join(project.dir, "notes")];
  const all = { any: 'echo "$task" > "$task.txt"; say done', ...scripts };
  await project.write({
    [join(bin, "claude")]: STAND_IN,
    [join(project.home, ".graphyloop/config.json")]: JSON.stringify({
      crew: { workerMemoryMb: 0, ...user },
    }),
    ...Object.fromEntries(Object.entries(all).map(([id, text]) => [join(notes, `${id}.sh`), text])),
  });
  await Deno.chmod(join(bin, "claude"), 0o755);
  Object.assign(project.env, {
    CREW: notes,
    GRAPHYLOOP: BIN,
    PATH: bin + delimiter + project.env.PATH,
  });
  const note = (name: string) => project.read(join(notes, name));
  return {
    ...project,
    bin,
    /** A file that a worker left, such as `a.1.prompt`. */
    note,
    mark: (name: string) => project.write({ [join(notes, name)]: "" }),
    /** Starts a run. A task that is only an id owns `ID.txt` and must pass the check. */
    async plan(tasks: (string | object)[], rest = {}, options = {}): Promise<string> {
      const specs = tasks.map((task) => typeof task === "string" ? { id: task } : task)
        .map((task) => ({ owns: [`${task.id}.txt`], checks: ["test"], ...task }));
      const input = JSON.stringify({ goal: "Do the work", tasks: specs, ...rest });
      const { stdout } = await project.cli(["call", "task_distribute", input], options);
      if (!JSON.parse(stdout).ok) throw new Error(stdout);
      return JSON.parse(stdout).run;
    },
    /** Runs a crew to its end. `tasks` holds the run's tasks by id. */
    async crew(args: string[], options = {}) {
      const { code, stdout, stderr } = await project.cli(["crew", ...args, "--json"], options);
      const result = JSON.parse(stdout);
      const tasks = Object.fromEntries(result.view?.tasks.map((task) => [task.id, task]) ?? []);
      return { ...result, exit: code, stderr, tasks };
    },
    /** Starts a crew as a process that the test can signal. */
    spawn: (args: string[]) =>
      new Deno.Command(BIN, {
        ...{ args: ["crew", ...args], cwd: project.root, env: project.env, clearEnv: true },
        ...{ stdin: "null", stdout: "null", stderr: "null" },
      }).spawn(),
    /** The ids of the processes of a worker that has called `hang`. */
    async hanging(task: string): Promise<string[]> {
      await eventually(() => note(`${task}.pids`));
      return (await note(`${task}.pids`)).trim().split(" ");
    },
    filesOn: async (branch: string) =>
      (await project.git("diff", "--name-only", "main", branch)).split("\n"),
  };
}
