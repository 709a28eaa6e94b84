import { Refusal } from "../core/errors.ts";

/** Options of {@linkcode tryGit} and {@linkcode git}. */
export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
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

/**
 * Runs git in a folder, without the repository's file monitor. `status`, `diff` and `add` still
 * run its filters, so code that only opens a project uses plumbing such as `ls-files`.
 */
export async function tryGit(
  cwd: string,
  args: string[],
  { input, env = {} }: GitOptions = {},
): Promise<GitOutput> {
  const inherited = Deno.env.toObject();
  for (const name of GIT_REDIRECTIONS) delete inherited[name];
  const child = spawnGit({
    cwd,
    args: ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", ...args],
    clearEnv: true,
    env: { ...inherited, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...env },
    stdin: input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  });
  // Git may exit before reading everything; its exit code then tells the story.
  if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Runs git and returns its output, or refuses with git's own complaint. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options);
  if (code === 0) return stdout;
  throw new Refusal("unavailable", `Cannot run "git ${args[0]}": ${(stderr || stdout).trim()}`);
}

function spawnGit(options: Deno.CommandOptions): Deno.ChildProcess {
  try {
    return new Deno.Command("git", options).spawn();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Refusal("unavailable", `Cannot run git: ${error.message}. Is it on PATH?`);
  }
}
