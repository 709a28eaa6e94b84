import { tmpdir } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import { ifPresent, statIfPresent } from "../../src/lib/files.ts";
import { git, tryGit } from "../../src/lib/git.ts";
import { runProcessTree } from "../../src/lib/process.ts";
import { quoted } from "../../src/lib/text/shell.ts";
import { BIN } from "../../tests/support/scratch.ts";
import type { Files } from "./languages/language.ts";
import { LANGUAGES, type Project } from "./projects.ts";

/** Goes before a command, to give it a network of its own. */
export const LOOPBACK_ONLY = [
  "unshare",
  "--net",
  "sh",
  "-c",
  'ip link set lo up && exec "$@"',
  "sh",
];
const AUTHOR = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];

/** How a command ended. */
export interface Outcome {
  exitCode: number;
  stdout: string;
  /** Both streams. */
  log: string;
}

/** A file's text in a commit. */
export async function textAt(project: Project, commit: string, path: string) {
  const { code, stdout } = await tryGit(project.path, ["show", `${commit}:${path}`]);
  return code === 0 ? stdout : undefined;
}

/** A copy of an installed clone and a home beside it, in which one case at a time is laid out. */
export class Copy {
  readonly root: string;
  readonly #home: string;

  private constructor(readonly project: Project, folder: string) {
    this.root = join(folder, project.name);
    this.#home = join(folder, `${project.name}.home`);
  }

  /** The project's copy in a folder, made on first use. */
  static async open(project: Project, folder: string): Promise<Copy> {
    const copy = new Copy(project, folder);
    const ready = `${copy.root}.ready`;
    if (statIfPresent(ready)) return copy;
    remove(copy.root);
    Deno.mkdirSync(copy.root, { recursive: true });
    const script = `cp -a "$0"/. . && ${project.afterCopy ?? "true"}`;
    const { exitCode, log } = await copy.#run(["sh", "-c", script, project.path]);
    if (exitCode !== 0) throw new Error(`Cannot copy "${project.path}": ${log}`);
    Deno.writeTextFileSync(ready, "");
    return copy;
  }

  git(args: string[], input?: string): Promise<string> {
    return git(this.root, [...AUTHOR, "-c", "core.hooksPath=/dev/null", ...args], { input });
  }

  /** Checks out a commit, with a new home and nothing that GraphyLoop knew before. */
  async checkOut(commit: string): Promise<void> {
    await this.git(["checkout", "--quiet", "--force", "--detach", commit]);
    await this.git(["clean", "--quiet", "--force", "-d"]);
    remove(join(this.root, ".git", "graphyloop"));
    remove(this.#home);
    const config = JSON.stringify({ checks: { test: this.project.check } });
    writeFiles(this.#home, { ".graphyloop/config.json": config });
  }

  /** Leaves a commit's change uncommitted on its parent. */
  async replay(commit: string): Promise<void> {
    await this.checkOut(commit);
    await this.git(["reset", "--quiet", `${commit}^`]);
  }

  /** Checks out a commit, and puts its parent's code back in `sources`, uncommitted. */
  async unfix(commit: string, sources: string[]): Promise<void> {
    await this.checkOut(commit);
    const { split } = LANGUAGES[this.project.language];
    for (const path of sources) {
      const [before, after] = await Promise.all(
        [`${commit}^`, commit].map((at) => textAt(this.project, at, path)),
      );
      const keepsTests = split && before !== undefined && after !== undefined;
      this.write({ [path]: keepsTests ? split(before).code + split(after).tests : before ?? null });
    }
  }

  async commit(): Promise<void> {
    await this.git(["add", "--all"]);
    await this.git(["commit", "--quiet", "--allow-empty", "--no-gpg-sign", "-m", "Change"]);
  }

  write(files: Files): void {
    writeFiles(this.root, files);
  }

  /** Runs a command line, by default the bare check. */
  shell(line = this.project.check, env: Record<string, string> = {}): Promise<Outcome> {
    return this.#run(["sh", "-c", line], env);
  }

  /** Those of the paths that exist and that the runner can be given. */
  testFiles(paths: string[]): string[] {
    const { testFile } = LANGUAGES[this.project.language];
    return paths.filter((path) => testFile.test(path) && statIfPresent(join(this.root, path)));
  }

  /** Runs these test files only. */
  runSome(paths: string[]): Promise<Outcome> {
    const classes = paths.map((path) => basename(path, extname(path))).join(",");
    return this.shell(
      this.project.some.replace("{files}", () => paths.map(quoted).join(" "))
        .replace("{classes}", () => quoted(classes)),
    );
  }

  verify(): Promise<Outcome> {
    return this.#run([BIN, "verify", "--json"]);
  }

  async #run(argv: string[], env: Record<string, string> = {}): Promise<Outcome> {
    const outcome = { stdout: "", log: "" };
    const { exitCode } = await runProcessTree([...LOOPBACK_ONLY, ...argv], {
      cwd: this.root,
      env: {
        PATH: Deno.env.get("PATH")!,
        HOME: this.#home,
        LANG: "C.UTF-8",
        // Shared, so that a self-extracting build unpacks once.
        XDG_CACHE_HOME: join(tmpdir(), "graphyloop-test-cache"),
        ...this.project.env,
        ...env,
      },
      onOutput(text, stream) {
        outcome.log += text;
        if (stream === "stdout") outcome.stdout += text;
      },
    });
    // Otherwise every suite would look red, and every shortcut refused.
    if (/^(unshare|RTNETLINK answers): /.test(outcome.log)) {
      throw new Error(`Cannot run in a network namespace: ${outcome.log.trim()}`);
    }
    return { exitCode, ...outcome };
  }
}

function remove(path: string): void {
  ifPresent(() => Deno.removeSync(path, { recursive: true }));
}

function writeFiles(root: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) {
      remove(join(root, path));
      continue;
    }
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  }
}
