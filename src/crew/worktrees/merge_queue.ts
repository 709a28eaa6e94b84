import { failuresOf } from "../../checks/engine/mod.ts";
import { planChecks, runChecks } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { Queue } from "../../lib/async.ts";
import { clip, quoteList } from "../../lib/text/phrases.ts";
import { AttemptFailure, checkFailure } from "../supervision/attempt_failure.ts";
import type { Work } from "./capture.ts";
import { crewGit } from "./git.ts";
import type { CrewContext, Worktree } from "./worktree.ts";

const TRAILER = "GraphyLoop-Task: ";

/** The message of a task's commit. Its last line tells a later supervisor that the task landed. */
export function commitMessage(task: { id: string; description: string }, answer: string): string {
  const subject = clip(task.description.trim().split("\n")[0]!, 72);
  return `${subject}\n\n${clip(answer, 4_000)}\n\n${TRAILER}${task.id}\n`.replaceAll("\0", "");
}

/** What each task's worker answered, for the tasks with a commit between two others. */
export async function landedTasks(top: string, from: string, to: string) {
  const log = from === to
    ? ""
    : await crewGit(top, ["log", "-z", "--format=%B", `${from}..${to}`, "--"]);
  const messages = log.split("\0").map((message) => message.trim().split("\n"));
  return new Map(
    messages.filter((lines) => lines.at(-1)!.startsWith(TRAILER))
      .map((lines) => [lines.at(-1)!.slice(TRAILER.length), lines.slice(1, -1).join("\n").trim()]),
  );
}

/** One task's turn. Without `work`, its checks are run on the branch as it is. */
export interface Landing {
  taskId: string;
  work?: Work;
  checks: string[];
  signal: AbortSignal;
  /** Records the task, given the snapshot that its checks ran on, before the next turn begins. */
  complete(tree: string): Promise<unknown>;
}

/** Puts work on the run's branch, one task at a time. The branch moves only once checks pass. */
export class MergeQueue {
  readonly #turns = new Queue();
  #waiting = 0;

  /** `project` is the one in `worktree`, which holds the branch, whose commit is `tip`. */
  constructor(
    private readonly crewContext: CrewContext,
    private readonly worktree: Worktree,
    readonly project: Project,
    public tip: string,
  ) {}

  /** Whether work that started from this commit would land on it unchanged, and at once. */
  isClearFor(base: string): boolean {
    return this.#waiting === 0 && this.tip === base;
  }

  /** Waits its turn, then merges, verifies and commits, or throws an {@linkcode AttemptFailure}. */
  land(landing: Landing): Promise<void> {
    this.#waiting++;
    return this.#turns.run(() => this.#take(landing)).finally(() => this.#waiting--);
  }

  async #take(landing: Landing): Promise<void> {
    const { work, signal } = landing;
    const { path } = this.worktree;
    signal.throwIfAborted();
    let tree: string;
    try {
      const conflicts = work && await this.worktree.apply(work.commit);
      if (conflicts) {
        throw new AttemptFailure(
          `It conflicts with work that landed meanwhile, in ${quoteList(conflicts)}`,
        );
      }
      tree = await this.#verify(landing);
    } catch (error) {
      await this.worktree.checkOut(this.crewContext.crewPaths.branch, { detach: false });
      throw error;
    }
    if (work) {
      const commit = [
        "commit",
        "--quiet",
        "--allow-empty",
        "--cleanup=verbatim",
        "-C",
        work.commit,
      ];
      await crewGit(path, [...this.crewContext.identity, ...commit]);
      this.tip = await crewGit(path, ["rev-parse", "HEAD"]);
    }
    await landing.complete(tree);
  }

  async #verify({ taskId, checks, signal }: Landing): Promise<string> {
    const { project, crewContext: { crewPaths: { run } } } = this;
    if (checks.length === 0) return await project.engine.checks.snapshotTree();
    try {
      const plan = await planChecks(project, { run, taskId, checks });
      await this.worktree.setUp(signal);
      const tree = await runChecks(project, plan, { signal });
      // Not the task's own verdict, which overlooks its siblings' files: here nobody else edits.
      const statuses = await project.engine.checks.checkStatuses(plan.checks, tree);
      const failed = statuses.find(({ passed }) => !passed);
      const { tests, output } = failed?.evidence ?? {};
      if (failed) {
        throw checkFailure(failed.name, failed.reason!, (tests && failuresOf(tests)) || output);
      }
      return tree;
    } catch (error) {
      if (!(error instanceof Refusal) || signal.aborted) throw error;
      // The work changed a check, or broke the setup.
      throw new AttemptFailure(error.message);
    }
  }
}
