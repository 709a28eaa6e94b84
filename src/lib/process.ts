import { Refusal } from "../core/errors.ts";

/** How long a process gets to end by itself once asked to. */
const GRACE_MS = 2_000;
/** How long to keep reading from a stranger that was handed the output pipes. */
const DRAIN_MS = 1_000;

// The command runs in a process group of its own, beside a watchdog that reads a pipe from us.
// When that pipe closes, because we are done or because we were killed, the watchdog kills the
// group. As long as it lives the group's id stays taken, so no stranger can be signalled.
// If it closes without our farewell, we were killed, and the watchdog first kills the descendants
// that left the group, as the shells of agents do.
const STRAYS = `ps -A -o pid= -o ppid= -o pgid= | awk -v ours=$$ '{ up[$1] = $2; group[$1] = $3 }
END { for (pid in up) if (group[pid] != ours)
  for (at = up[pid]; at > 1 && at in up; at = up[at]) if (group[at] == ours) { print pid; break } }'`;
// A daemon has left both the group and its parent, so it is found by a mark that all descendants
// inherit, and no process that was running before has. On Linux that is the limit on file locks,
// which the kernel ignores and which, unlike a variable, outlasts `env -i` and a changed title. The
// watchdog sheds the mark of a GraphyLoop above ours, so as to outlive us and do its own work.
const MARKS = `if [ -r /proc/self/limits ]; then
  set_mark() { ulimit -S -x "$1" || ulimit -S -w "$1"; }
  marked() { for file in $(grep -ls "^Max file locks  *$gl_mark " /proc/[0-9]*/limits); do
    file=\${file#/proc/}; echo "\${file%/*}"; done; }
else
  set_mark() { export "GRAPHYLOOP_STARTED_$1=1"; }
  marked() { ps -A -E -ww -o pid= -o command= | awk "/GRAPHYLOOP_STARTED_\${gl_mark}[=]/ { print \\$1 }"; }
fi`;
// The watchdog holds the command's stderr open, so that we see when it is done.
const WATCHED = `exec 3<&0; gl_mark=$1 gl_input=$2; shift 2
${MARKS}
( (trap '' INT TERM HUP; set_mark unlimited; read _ <&3 || kill -s KILL $(${STRAYS})
  for _ in 1 2 3; do pids=$(marked); [ "$pids" ] || break; kill -s KILL $pids; done
  kill -s KILL 0) 4>&2 >/dev/null 2>&1 & )
set_mark "$gl_mark" 2>/dev/null; exec "$@" <"$gl_input" 3<&-`;

/** What to run, and for how long. */
export interface ProcessOptions {
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  /** A file to read as standard input. Without one, input is at its end at once. */
  inputFile?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  onOutput(text: string, stream: "stdout" | "stderr"): void;
}

/** How a process ended. `stopped` says why, if we ended it. */
export interface ProcessEnd {
  exitCode: number;
  stopped?: "timeout" | "aborted";
}

/** The program and arguments that run a line in the system's shell. */
export function shellCommand(line: string): string[] {
  return Deno.build.os === "windows"
    ? ["cmd", "/d", "/s", "/c", `"${line}"`]
    : ["/bin/sh", "-c", line];
}

/** Runs a program, and leaves none of its descendants behind, however it or we end. */
export async function runProcessTree(argv: string[], options: ProcessOptions): Promise<ProcessEnd> {
  const { timeoutMs, signal, onOutput } = options;
  if (signal?.aborted) return { exitCode: 130, stopped: "aborted" };
  const child = spawn(argv, options);
  const draining = new AbortController();
  const drained = Promise.allSettled(
    (["stdout", "stderr"] as const).map((stream) =>
      child[stream].pipeThrough(new TextDecoderStream()).pipeTo(
        new WritableStream({ write: (text) => onOutput(text, stream) }),
        { signal: draining.signal },
      )
    ),
  );

  const stop = Promise.withResolvers<ProcessEnd["stopped"]>();
  const abort = () => stop.resolve("aborted");
  signal?.addEventListener("abort", abort);
  const timer = timeoutMs &&
    setTimeout(() => stop.resolve("timeout"), Math.min(timeoutMs, 2 ** 31 - 1));
  const stopped = await Promise.race([child.status.then(() => undefined), stop.promise]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);

  if (stopped) await terminate(child);
  // The command may have killed its whole group, watchdog included.
  if (Deno.build.os !== "windows") {
    await new Blob(["\n"]).stream().pipeTo(child.stdin).catch(() => {});
  }
  const { code } = await child.status;
  await within(DRAIN_MS, drained);
  draining.abort();
  return { exitCode: code, stopped };
}

function spawn(argv: string[], { cwd, env, inputFile }: ProcessOptions): Deno.ChildProcess {
  const common = { cwd, env, clearEnv: true, stdout: "piped", stderr: "piped" } as const;
  try {
    if (Deno.build.os !== "windows") {
      const mark = String(2 ** 48 + Math.floor(Math.random() * 2 ** 48));
      const args = ["-c", WATCHED, "sh", mark, inputFile ?? "/dev/null", ...argv];
      return new Deno.Command("/bin/sh", { ...common, args, stdin: "piped", detached: true })
        .spawn();
    }
    const child = new Deno.Command(argv[0]!, {
      ...common,
      args: argv.slice(1),
      stdin: inputFile ? "piped" : "null",
      windowsRawArguments: argv[0] === "cmd",
    }).spawn();
    // A program may exit without reading its input; its exit code then tells the story.
    if (inputFile) Deno.openSync(inputFile).readable.pipeTo(child.stdin).catch(() => {});
    return child;
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Refusal("unavailable", `Cannot start "${argv[0]}": ${error.message}`);
  }
}

async function terminate(child: Deno.ChildProcess): Promise<void> {
  if (Deno.build.os === "windows") {
    await new Deno.Command("taskkill", { args: ["/pid", `${child.pid}`, "/t", "/f"] }).output();
    return;
  }
  const before = await processTable();
  const strays = strayDescendants(before, child.pid);
  for (const pid of [-child.pid, ...strays]) signalIfAlive(pid, "SIGTERM");
  await within(GRACE_MS, child.status);
  if (strays.length === 0) return;
  const after = await processTable();
  for (const pid of strays) {
    if (after.get(pid)?.started === before.get(pid)!.started) signalIfAlive(pid, "SIGKILL");
  }
}

type ProcessTable = Map<number, { parent: number; group: number; started: string }>;

async function processTable(): Promise<ProcessTable> {
  // Through the shell, so that a system without `ps` yields an empty table.
  const args = ["-c", "ps -A -o pid= -o ppid= -o pgid= -o lstart="];
  const { stdout } = await new Deno.Command("/bin/sh", { args }).output();
  const rows = new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +(\d+) +(\d+) +(.+)$/gm);
  return new Map(rows.map(([, pid, parent, group, started]) => [
    Number(pid),
    { parent: Number(parent), group: Number(group), started: started! },
  ]));
}

/** Descendants that left the process group, as browsers and shells of agents do. */
function strayDescendants(table: ProcessTable, leader: number): number[] {
  const children = Map.groupBy(table, ([, { parent }]) => parent);
  const family = new Set(
    [...table].filter(([, { group }]) => group === leader).map(([pid]) => pid),
  );
  for (const pid of family) for (const [child] of children.get(pid) ?? []) family.add(child);
  return [...family].filter((pid) => table.get(pid)!.group !== leader);
}

function signalIfAlive(pid: number, signal: Deno.Signal): void {
  try {
    Deno.kill(pid, signal);
  } catch (error) {
    const { NotFound, PermissionDenied } = Deno.errors;
    if (!(error instanceof NotFound || error instanceof PermissionDenied)) throw error;
  }
}

/** What `work` gives, or `undefined` if that takes longer than the limit. */
export async function within<T>(limitMs: number, work: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), limitMs);
  return await Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}
