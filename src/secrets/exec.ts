import { Buffer } from "node:buffer";
import process from "node:process";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project/project.ts";
import type { Environment } from "./environments.ts";
import { outputUse } from "./output_use.ts";
import { catalogueEntry } from "./providers.ts";
import { storedValues } from "./vault.ts";

/** How long the start of a line waits for its end. A question has none, and must still be shown. */
const PROMPT_DELAY_MS = 300;
const MAX_LINE = 1 << 22;

const ALTERED =
  "Secrets in the output were replaced by [redacted] marks. If it is data, send it to a file " +
  "of its own with >, or pipe it within the command: secrets exec -- sh -c 'dump | gzip > FILE'";

/** Options of {@linkcode execWithSecrets}. */
export interface ExecOptions {
  /** The key whose value is the program's input. */
  stdin?: string;
  environment?: Environment;
  signal: AbortSignal;
}

/**
 * Runs a program with the vault's values in its environment. Its output is redacted, unless it
 * is going to a file. `corrupted` means that redaction altered what may be data.
 */
export async function execWithSecrets(
  project: Project,
  [program = "", ...args]: string[],
  { stdin, environment = "development", signal }: ExecOptions,
): Promise<{ exitCode: number; corrupted: boolean }> {
  const stored = storedValues(project, environment);
  const env: Record<string, string> = {};
  for (const [key, { value }] of Object.entries(stored)) {
    env[key] = value;
    env[catalogueEntry(key)?.alsoNamed ?? key] ??= value;
  }
  if (stdin !== undefined && !Object.hasOwn(env, stdin)) {
    throw new Refusal(
      "not-found",
      `Cannot run "${program}": "${stdin}" is not in the vault for ${environment}`,
    );
  }
  const use = outputUse();
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program, {
      args,
      env,
      signal,
      stdin: stdin === undefined ? "inherit" : "piped",
      stdout: use === "file" ? "inherit" : "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) {
      throw new Refusal("denied", `Cannot run "${program}": it is not executable`);
    }
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Refusal("not-found", `Cannot run "${program}": there is no such program on PATH`);
  }
  // The program may exit without reading; its exit code then tells the story.
  if (stdin !== undefined) new Blob([env[stdin]!]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code }, isAltered] = await Promise.all([
    child.status,
    use !== "file" && relay(child.stdout, process.stdout, project.redact),
    relay(child.stderr, process.stderr, project.redact),
  ]);
  const corrupted = isAltered && use === "data";
  if (isAltered && use !== "terminal") {
    console.error(corrupted ? `${ALTERED}. The command itself exited with ${code}` : ALTERED);
  }
  return { exitCode: code, corrupted };
}

/**
 * Passes output on in whole lines, so that no value is cut in two before it is redacted. Returns
 * whether any was.
 */
async function relay(
  output: ReadableStream<Uint8Array<ArrayBuffer>>,
  target: NodeJS.WriteStream,
  redact: (text: string) => string,
): Promise<boolean> {
  let [isClosed, isAltered] = [false, false];
  target.on("error", () => isClosed = true);
  // One character for each byte, so that output which is not UTF-8, such as a dump, stays intact.
  let pending = "";
  let timer: ReturnType<typeof setTimeout> | undefined;
  const flush = (end = pending.length) => {
    const bytes = Buffer.from(pending.slice(0, end), "latin1");
    const text = bytes.toString();
    const clean = redact(text);
    isAltered ||= clean !== text;
    if (end > 0) target.write(clean === text ? bytes : clean);
    pending = pending.slice(end);
  };
  for await (const bytes of output) {
    clearTimeout(timer);
    // The reader has gone, as `head` does. Closing the pipe tells the program so.
    if (isClosed) return isAltered;
    const chunk = Buffer.from(bytes).toString("latin1");
    pending += chunk;
    if (chunk.includes("\n")) flush(pending.lastIndexOf("\n") + 1);
    else if (pending.length > MAX_LINE) flush(pending.lastIndexOf(" ") + 1 || pending.length);
    timer = setTimeout(() => flush(pending.lastIndexOf(" ") + 1), PROMPT_DELAY_MS);
  }
  clearTimeout(timer);
  flush();
  return isAltered;
}
