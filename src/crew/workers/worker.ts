import { join } from "node:path";
import { type Launch, LAUNCHES, type Transcript, type WorkerJob } from "../../harnesses/mod.ts";
import { readTextIfPresent } from "../../lib/files.ts";
import { runProcessTree } from "../../lib/process.ts";
import { decodeLossily } from "../../lib/text/decode.ts";
import { clip, count } from "../../lib/text/phrases.ts";
import { sumUsage, type Usage } from "../../runs/engine/mod.ts";
import { WORKER_VARIABLE } from "../../runs/mod.ts";
import { type CrewSettings, programPath } from "./staffing.ts";

/** An event longer than this is a tool's bulk output, and is dropped unread. */
const LONGEST_LINE = 16_000_000;
const KEPT_STRAY_LINES = 6;

/** One conversation of a headless harness. */
interface WorkerRequest extends Pick<WorkerJob, "rights" | "commands" | "budgetUsd"> {
  harness: string;
  prompt: string;
  cwd: string;
  env: Record<string, string>;
  settings: CrewSettings;
  signal: AbortSignal;
  /** Where to keep its prompt meanwhile. By default the system's temporary folder. */
  scratch?: string;
  log(text: string): void;
}

/** How it went. With a `fault`, the answer is not to be believed. */
export interface WorkerReport {
  answer: string;
  usage: Usage;
  fault?: string;
}

/** Runs a harness to its end, or to a limit, and leaves none of its processes behind. */
export async function runWorker(request: WorkerRequest): Promise<WorkerReport> {
  const { scratch: dir } = request;
  if (dir) Deno.mkdirSync(dir, { recursive: true });
  const folder = Deno.makeTempDirSync({ dir, prefix: "graphyloop-worker-" });
  try {
    return await converse(request, join(folder, "prompt.md"), join(folder, "launch.toml"));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

async function converse(request: WorkerRequest, inputFile: string, sideFile: string) {
  const { harness, cwd, rights, settings: { models, taskMinutes, silentMinutes } } = request;
  const launch = LAUNCHES[harness]!;
  const { args, env, sideText } = launch.start({ ...request, model: models[harness], sideFile });
  Deno.writeTextFileSync(inputFile, request.prompt);
  if (sideText !== undefined) Deno.writeTextFileSync(sideFile, sideText);

  const command = [programPath(launch.program) ?? launch.program, ...args];
  const listener = new Listener(launch, request.log);
  const silence = new AbortController();
  const countDown = () => setTimeout(() => silence.abort(), silentMinutes * 60_000);
  let timer = countDown();
  const { exitCode, stopped } = await runProcessTree(command, {
    cwd,
    // OpenCode believes PWD over its working directory.
    env: {
      ...request.env,
      ...env,
      PWD: cwd,
      [WORKER_VARIABLE]: rights === "read" ? "read" : "write",
    },
    inputFile,
    timeoutMs: taskMinutes * 60_000,
    signal: AbortSignal.any([request.signal, silence.signal]),
    onOutput(text, stream) {
      clearTimeout(timer);
      timer = countDown();
      listener.hear(text, stream);
    },
  }).finally(() => clearTimeout(timer));

  const { answer, usage, finished, error } = listener.end();
  const said = clip(error ?? listener.strayLines.join("\n"), 1000);
  const fault = [
    request.signal.aborted && "was stopped",
    stopped === "aborted" && `was silent for ${count(silentMinutes, "minute")}`,
    stopped === "timeout" && `ran past its ${count(taskMinutes, "minute")}`,
    exitCode !== 0 && `exited with ${exitCode}${said && `: ${said}`}`,
    error !== undefined && `failed: ${said}`,
    !finished && `ended without finishing its turn${said && `: ${said}`}`,
  ].find((reason) => typeof reason === "string");
  const sideUsage = finished && launch.usageFromSideFile &&
    readTextIfPresent(sideFile, decodeLossily);
  return {
    answer: answer.trim(),
    usage: sumUsage(sideUsage ? launch.usageFromSideFile!(sideUsage) : usage),
    fault: fault && `${harness} ${fault}`,
  };
}

/** Turns a harness's output into a transcript and whole lines for the log. */
class Listener {
  /** The last lines that were no events, which is where a crash explains itself. */
  readonly strayLines: string[] = [];
  readonly #transcript: Transcript = { answer: "", usage: [], finished: false };
  readonly #unfinished = { stdout: "", stderr: "" };

  constructor(private readonly launch: Launch, private readonly log: (text: string) => void) {}

  hear(text: string, stream: "stdout" | "stderr"): void {
    const lines = text.split("\n");
    lines[0] = this.#unfinished[stream] + lines[0];
    const rest = lines.pop()!;
    this.#unfinished[stream] = rest.length > LONGEST_LINE ? "" : rest;
    for (const line of lines.filter((line) => line.trim())) {
      if (stream === "stdout" && this.#readEvent(line)) continue;
      this.log(line);
      if (this.strayLines.push(line.trim()) > KEPT_STRAY_LINES) this.strayLines.shift();
    }
  }

  end(): Transcript {
    this.hear("\n", "stdout");
    this.hear("\n", "stderr");
    return this.#transcript;
  }

  #readEvent(line: string): boolean {
    if (!line.startsWith("{")) return false;
    let shown: string | undefined;
    try {
      shown = this.launch.read(JSON.parse(line) as never, this.#transcript);
    } catch (error) {
      // An event of a shape that we do not know is logged as it is.
      if (error instanceof SyntaxError || error instanceof TypeError) return false;
      throw error;
    }
    if (shown) this.log(shown);
    return true;
  }
}
