import { basename, dirname, join } from "node:path";
import { Refusal } from "../core/errors.ts";

/** Options of {@linkcode tryGit} and {@linkcode git}. */
export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** Settings that outrank the files of config. They are added to those that we inherited. */
  config?: Record<string, string>;
}

/** How a git command ended. */
export interface GitOutput {
  code: number;
  stdout: string;
  stderr: string;
}

/** Variables that git's own hooks set, which would point git at another repository or index. */
export const GIT_REDIRECTIONS = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_PREFIX",
];

/** Keeps a partial clone from fetching what it lacks, with a program that its config names. */
export const NO_FETCHING = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

/**
 * Runs git in a folder, without the repository's file monitor. `status`, `diff` and `add` still
 * run its filters, so code that only opens a project uses plumbing such as `ls-files`.
 */
export async function tryGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<GitOutput> {
  const { code, stdout, stderr } = await outputOf(cwd, args, options);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Like {@linkcode git}, for output that is not text. */
export async function gitBytes(
  cwd: string,
  args: string[],
  options: GitOptions,
): Promise<Uint8Array> {
  const { code, stdout, stderr } = await outputOf(cwd, args, options);
  if (code === 0) return stdout;
  throw new Refusal(
    "unavailable",
    `Cannot run "git ${args[0]}": ${new TextDecoder().decode(stderr).trim()}`,
  );
}

/** Runs git and returns its output, or refuses with git's own complaint. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options);
  if (code === 0) return stdout;
  throw new Refusal("unavailable", `Cannot run "git ${args[0]}": ${(stderr || stdout).trim()}`);
}

/** Whether git tracks a file of the project, or anything in a folder of it. */
export function isTracked(root: string, path: string): boolean {
  const lists = (cwd: string, name: string) =>
    startGit(cwd, ["ls-files", "--", `:(literal,icase)${name}`], {}, (git) => git.outputSync())
      .stdout.length > 0;
  // A submodule answers for its own files, but a folder that poses as a repository must not.
  return lists(root, path) || lists(join(root, dirname(path)), basename(path));
}

/** Whether git, or a submodule's, ignores a file of the project. `undefined` outside git. */
export async function isIgnored(root: string, path: string): Promise<boolean | undefined> {
  const args = ["check-ignore", "--quiet", "--", basename(path)];
  const { code } = await tryGit(join(root, dirname(path)), args);
  return code > 1 ? undefined : code === 0;
}

function outputOf(cwd: string, args: string[], options: GitOptions): Promise<Deno.CommandOutput> {
  const { input } = options;
  const child = startGit(cwd, args, options, (command) => command.spawn());
  // Git may exit before reading everything; its exit code then tells the story.
  if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  return child.output();
}

function startGit<T>(
  cwd: string,
  args: string[],
  options: GitOptions,
  start: (command: Deno.Command) => T,
): T {
  const command = new Deno.Command("git", {
    cwd,
    args: ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", ...args],
    clearEnv: true,
    env: environmentOf(options),
    stdin: options.input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  });
  try {
    return start(command);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Refusal("unavailable", `Cannot run git: ${error.message}. Is it on PATH?`);
  }
}

function environmentOf({ env, config = {} }: GitOptions): Record<string, string> {
  const variables = Deno.env.toObject();
  for (const name of GIT_REDIRECTIONS) delete variables[name];
  for (const [key, value] of Object.entries(config)) {
    const at = Number(variables.GIT_CONFIG_COUNT) || 0;
    variables[`GIT_CONFIG_KEY_${at}`] = key;
    variables[`GIT_CONFIG_VALUE_${at}`] = value;
    variables.GIT_CONFIG_COUNT = String(at + 1);
  }
  return { ...variables, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...env };
}
