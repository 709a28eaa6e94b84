import { cpSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type Selection, selectTests } from "../../src/checks/affected/select.ts";
import { baseAt, changesSince, commitOf } from "../../src/checks/base/base.ts";
import { runCheck } from "../../src/checks/run_check.ts";
import { manifestsIn, scriptsBehind } from "../../src/checks/detection/scripts.ts";
import { locationAt } from "../../src/core/project/location.ts";
import { openProject } from "../../src/core/project/open_project.ts";
import { removeIfPresent, statIfPresent } from "../../src/lib/files.ts";
import { git, tryGit } from "../../src/lib/git.ts";
import { runProcessTree } from "../../src/lib/process.ts";
import type { Fault, Source } from "./faults.ts";

/** An entry of the `--projects` file. */
export const SUBJECT = z.strictObject({
  name: z.string().regex(/^[\w.-]+$/),
  path: z.string(),
  check: z.string(),
  source: z.string().transform((source) => new RegExp(source)),
  commits: z.union([z.int().positive(), z.array(z.string())]),
  env: z.record(z.string(), z.string()).default({}),
  graphOnly: z.boolean().default(false),
  afterCopy: z.string().optional(),
  peer: z.strictObject({ name: z.string(), command: z.string(), first: z.string().optional() })
    .optional(),
});

/** A project of the benchmark. */
export type Subject = z.infer<typeof SUBJECT>;

/** What something took, in seconds. */
export interface Cost {
  cpu: number;
  wall: number;
}

/** The time of an action, with that of all the processes that it waited for. */
export async function costOf<T>(action: () => Promise<T>): Promise<[T, Cost]> {
  const cpu = () =>
    Deno.readTextFileSync("/proc/self/stat").replace(/.*\) /, "").split(" ").slice(11, 15)
      .reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
  const [start, used] = [performance.now(), cpu()];
  const value = await action();
  return [value, { cpu: cpu() - used, wall: (performance.now() - start) / 1000 }];
}

/** A copy of a project, in which its history is replayed. */
export class Replay {
  /** A fault may make a test loop for ever. */
  timeoutSeconds = 1_800;

  private constructor(readonly subject: Subject, readonly root: string) {}

  static async open(subject: Subject, folder: string): Promise<Replay> {
    const replay = new Replay(subject, join(folder, subject.name));
    if (statIfPresent(`${replay.root}.ready`)) return replay;
    removeIfPresent(replay.root, { recursive: true });
    Deno.mkdirSync(replay.root, { recursive: true });
    const exitCode = await replay.shell(
      `cp -a "${subject.path}"/. . && ${subject.afterCopy ?? "true"}`,
    );
    if (exitCode !== 0) throw new Error(`Cannot copy "${subject.path}"`);
    Deno.writeTextFileSync(`${replay.root}.ready`, "");
    return replay;
  }

  /** The commits to replay, the oldest first. */
  async commits(): Promise<string[]> {
    const { path, commits, source } = this.subject;
    const log = await git(path, [
      "log",
      "--no-merges",
      "--topo-order",
      "--name-only",
      "--format=%x00%H",
    ]);
    const all = log.split("\0").slice(1).map((entry) => entry.split("\n"))
      .filter(([, ...paths]) => paths.some((path) => source.test(path))).map(([hash]) => hash!);
    return (Array.isArray(commits)
      ? all.filter((hash) => commits.includes(hash))
      : all.slice(0, commits))
      .reverse();
  }

  /** Lays out a commit's files, with `HEAD` at `head`. */
  async layOut(commit: string, head = commit, fault?: Fault): Promise<void> {
    await git(this.root, ["checkout", "--quiet", "--force", "--detach", commit]);
    await git(this.root, ["clean", "--quiet", "--force", "-d", "--exclude=.testmondata*"]);
    await git(this.root, ["reset", "--quiet", head]);
    if (!fault) return;
    const path = join(this.root, fault.path);
    const lines = Deno.readTextFileSync(path).split("\n");
    Deno.writeTextFileSync(path, lines.with(fault.line, fault.now).join("\n"));
  }

  /** The files that a commit changed and did not delete. */
  async changedBy(commit: string): Promise<string[]> {
    const names = await git(this.root, [
      "diff",
      "--name-only",
      "--diff-filter=d",
      `${commit}^`,
      commit,
    ]);
    return names.split("\n").filter(Boolean);
  }

  async sourcesOf(commit: string): Promise<Source[]> {
    const show = async (at: string) => (await tryGit(this.root, ["show", at])).stdout;
    const paths = (await this.changedBy(commit)).filter((path) => this.subject.source.test(path));
    return Promise.all(paths.map(async (path) => ({
      path,
      before: await show(`${commit}^:${path}`),
      after: await show(`${commit}:${path}`),
    })));
  }

  get #state(): string {
    return join(this.root, ".git", "graphyloop", "affected");
  }

  /** Keeps what GraphyLoop has recorded under a name. */
  save(name: string): void {
    const folder = join(`${this.root}.states`, name);
    Deno.mkdirSync(folder, { recursive: true });
    if (statIfPresent(this.#state)) cpSync(this.#state, folder, { recursive: true });
  }

  /** Puts a kept record in place, or without a name none. */
  restore(name?: string): void {
    removeIfPresent(this.#state, { recursive: true });
    if (name) cpSync(join(`${this.root}.states`, name), this.#state, { recursive: true });
  }

  get #check() {
    const { subject: { check: command }, root, timeoutSeconds } = this;
    return { command, timeoutSeconds, scripts: scriptsBehind(command, manifestsIn(root)) };
  }

  /** Chooses the tests for what is uncommitted. */
  async select(): Promise<Selection> {
    const project = openProject(locationAt(this.root));
    const files = await changesSince(project, baseAt((await commitOf(project, "HEAD"))!));
    return selectTests(project, { name: "test", check: this.#check, files });
  }

  /** Runs a selection through GraphyLoop, or without one the whole suite. */
  async run(selection?: Selection) {
    if (selection?.kind === "none") return { fails: false, tests: 0, failedIn: [] };
    const project = openProject(locationAt(this.root));
    const { exitCode, report } = await runCheck(project, this.#check, {
      selection,
      env: this.subject.env,
    });
    const failed = report.tests.filter(({ status }) => status === "failed");
    const failedIn = [...new Set(failed.map(({ file, suite }) => file || suite))];
    return { fails: exitCode !== 0, tests: report.tests.length, failedIn };
  }

  /** Runs a command line without GraphyLoop, and gives its exit code. */
  async shell(line: string): Promise<number> {
    const env = { ...Deno.env.toObject(), ...this.subject.env };
    const timeoutMs = this.timeoutSeconds * 1000;
    const options = { cwd: this.root, env, timeoutMs, onOutput() {} };
    return (await runProcessTree(["sh", "-c", line], options)).exitCode;
  }
}
