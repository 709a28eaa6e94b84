import { delimiter, dirname, join } from "node:path";
import { ASSET_ROOT } from "../../../../embedded.ts";
import { isWithin, readTextIfPresent, statIfPresent } from "../../../lib/files.ts";
import { decodeLossily } from "../../../lib/text/decode.ts";
import { quoted } from "../../../lib/text/shell.ts";
import { isOnPath } from "../path.ts";
import type { RunnerJob } from "../runner.ts";

const POLL_MS = 10;
const KILLED = 137;
/** Set by the runners of Python and JavaScript for their tests, whose calls are not the check's. */
const IN_A_TEST = ["PYTEST_CURRENT_TEST", "JEST_WORKER_ID", "VITEST", "NODE_TEST_CONTEXT"];

/** How a run of the real program ended, with both of its streams in one text. */
export interface Ran {
  exitCode: number;
  output: string;
}

/** One start of a program by the check's command, held until an adapter has answered it. */
export interface Call {
  cwd: string;
  args: string[];
  /** Runs the real program in the caller's folder and environment, and shows nothing. */
  run(args: string[], env?: Record<string, string>): Promise<Ran>;
  /** Adds to what the caller sees the program print. */
  show(text: string, stream?: "stdout" | "stderr"): void;
}

/** The caller's exit code, or the arguments with which the real program takes over, unobserved. */
export type Answer = number | string[];

/** A program to stand in for. */
export interface Shim {
  name: string;
  /** A shell pattern for the calls to answer, matched on the arguments with a space around each. */
  wanted: string;
  /** The variable that names the folder with the program in its `bin`, if scripts prefer that. */
  home?: string;
  answer(call: Call): Promise<Answer>;
}

/**
 * Puts a script first on the job's PATH that hands a program's calls within the project to
 * `answer`. Returns its path and what ends the service, or `undefined` where there can be no shim.
 */
export function intercept(job: RunnerJob, shim: Shim) {
  if (Deno.build.os === "windows" || job.scratch.includes(delimiter)) return undefined;
  const path = install(job, shim);
  if (!path) return undefined;
  const calls = callsFolder(job, shim);
  const root = Deno.realPathSync(job.root);
  const served = new Map<string, Promise<void>>();
  let isOver = false;
  const hasEnded = () => isOver || !statIfPresent(calls);
  const listening = (async () => {
    for (; !hasEnded(); await pause()) {
      for (const { name } of Deno.readDirSync(calls)) {
        if (served.has(name)) continue;
        const folder = join(calls, name);
        const request = readTextIfPresent(join(folder, "request"), decodeLossily);
        const [count, cwd, ...args] = request?.split("\0") ?? [];
        if (!cwd || args.length !== Number(count) + 1) continue;
        const real = Deno.realPathSync(cwd);
        const inProject = join(job.root, real.slice(root.length));
        const answer = isWithin(root, real) ? shim.answer : (call: Call) => call.args;
        const serving = serve(
          folder,
          { cwd: inProject, args: args.slice(0, -1) },
          answer,
          hasEnded,
        );
        // `finish` throws it.
        serving.catch(() => {});
        served.set(name, serving);
      }
    }
  })();
  listening.catch(() => {});
  return {
    path,
    async finish(): Promise<void> {
      isOver = true;
      await Promise.all([listening, ...served.values()]);
    },
  };
}

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
const callsFolder = (job: RunnerJob, { name }: Shim) => join(job.scratch, "calls", name);

function install(job: RunnerJob, shim: Shim): string | undefined {
  const { name, wanted, home } = shim;
  const { env, scratch } = job;
  const shims = join(scratch, "shims");
  const realHome = home && env[home];
  const isAtHome = realHome && statIfPresent(join(realHome, "bin", name));
  const isFound = isOnPath(job, name);
  if (!isAtHome && !isFound) return undefined;

  const standIn = join(scratch, "homes", name);
  const body = Deno.readTextFileSync(join(ASSET_ROOT, "templates", "runners", "shim.sh"));
  const write = (path: string, program: string) => {
    const variables = { name, program, shims, calls: callsFolder(job, shim) };
    const script = [
      "#!/bin/sh",
      ...Object.entries(variables).map(([key, value]) => `_gl_${key}=${quoted(value)}`),
      isAtHome ? `[ "$${home}" != ${quoted(standIn)} ] || ${home}=${quoted(realHome)}` : "",
      "_gl_is_wanted() {",
      ...IN_A_TEST.map((key) => `  [ "$${key}" = ${quoted(env[key] ?? "")} ] || return`),
      `  case " $* " in ${wanted}) ;; *) return 1 ;; esac`,
      "}",
      body,
    ];
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, script.join("\n"), { mode: 0o755 });
  };

  Deno.mkdirSync(callsFolder(job, shim), { recursive: true });
  const path = join(shims, name, name);
  write(path, name);
  if (isFound) env.PATH = `${dirname(path)}${delimiter}${env.PATH}`;
  if (isAtHome) {
    write(join(standIn, "bin", name), join(realHome, "bin", name));
    for (const folder of [".", "bin"]) {
      for (const { name: entry } of Deno.readDirSync(join(realHome, folder))) {
        const link = join(standIn, folder, entry);
        if (!statIfPresent(link)) Deno.symlinkSync(join(realHome, folder, entry), link);
      }
    }
    env[home] = standIn;
  }
  return path;
}

async function serve(
  folder: string,
  request: Pick<Call, "cwd" | "args">,
  answer: (call: Call) => Answer | Promise<Answer>,
  hasEnded: () => boolean,
): Promise<void> {
  // Opened for both, a pipe does not block, and holds what is written until the shim reads it.
  using next = Deno.openSync(join(folder, "next"), { read: true, write: true });
  const send = (lines: string[]) => {
    Deno.writeTextFileSync(join(folder, "new"), `${lines.join("\n")}\n`);
    Deno.renameSync(join(folder, "new"), join(folder, "step"));
    next.writeSync(Uint8Array.of(10));
  };
  let files = 0;
  const shown: string[] = [];
  const call: Call = {
    ...request,
    run(args, env = {}) {
      const log = join(folder, `${files++}.log`);
      const settings = Object.entries(env).map(([key, value]) => quoted(`${key}=${value}`));
      const program = [...settings.length > 0 ? ["env", ...settings] : [], '"$_gl_program"'];
      send([
        ...shown.splice(0),
        ["_gl_run", quoted(log), ...program, ...args.map(quoted)].join(" "),
      ]);
      return follow(log, hasEnded);
    },
    show(text, stream = "stdout") {
      if (!text) return;
      const path = join(folder, `${files++}.txt`);
      Deno.writeTextFileSync(path, text);
      shown.push(`cat ${quoted(path)}${stream === "stderr" ? " >&2" : ""}`);
    },
  };
  let ending: Answer = 1;
  try {
    ending = await answer(call);
  } finally {
    const last = Array.isArray(ending)
      ? `exec "$_gl_program" ${ending.map(quoted).join(" ")}`
      : `exit ${ending}`;
    send([...shown, `: >${quoted(join(folder, "done"))}`, last]);
    while (!hasEnded() && !statIfPresent(join(folder, "done"))) await pause();
  }
}

/** Reads a growing log up to the mark with which the shim ends it, or until the job is over. */
async function follow(log: string, hasEnded: () => boolean): Promise<Ran> {
  while (!statIfPresent(log)) {
    if (hasEnded()) return { exitCode: KILLED, output: "" };
    await pause();
  }
  using file = Deno.openSync(log);
  const mark = `\n${log} `;
  const [decoder, buffer] = [new TextDecoder(), new Uint8Array(1 << 16)];
  let [output, tail] = ["", ""];
  while (true) {
    const size = file.readSync(buffer);
    if (size === null) {
      if (hasEnded()) return { exitCode: KILLED, output };
      await pause();
      continue;
    }
    const text = decoder.decode(buffer.subarray(0, size), { stream: true });
    output += text;
    tail = tail.slice(-mark.length - 4) + text;
    const code = /^(\d+)\n/.exec(tail.split(mark)[1] ?? "");
    if (code) return { exitCode: Number(code[1]), output: output.slice(0, output.indexOf(mark)) };
  }
}
