import { recordAudit } from "../audit/mod.ts";
import type { Project } from "../core/project/project.ts";
import { Queue } from "../lib/async.ts";
import { sha256 } from "../lib/hash.ts";
import type { VerifyPlan } from "../runs/engine/mod.ts";
import { isProse } from "./affected/engine/file_roles.ts";
import type { Base } from "./base/base.ts";
import { baseFor } from "./base/kept_bases.ts";
import type { Evidence } from "./engine/evidence.ts";
import { noFindings } from "./engine/proof/comparison.ts";
import { Progress } from "./progress.ts";
import { Change } from "./proof/change.ts";
import { Outcome } from "./proof/outcome.ts";
import { prove } from "./proof/prove.ts";
import { runWithSecondChance, type Tried } from "./proof/second_chance.ts";
import { environmentDigest } from "./sparing/environment.ts";
import { checksToRunAside } from "./sparing/side_by_side.ts";
import { overlookUnread } from "./sparing/unread.ts";
import { carriedOver, distanceOf, mustRun, partOf, type Work, workFor } from "./sparing/work.ts";
import { watchedRun } from "./watched_run.ts";

/** The most checks that run beside the main one. */
const MAX_LANES = 3;

/** How to follow and stop checks. */
export interface VerifyOptions {
  signal?: AbortSignal;
  progress?: (message: string) => void;
  /** Told of a check's tests as soon as they have run, and whether others are yet to. */
  onRan?: (name: string, outcome: Outcome, hasMore: boolean) => void;
  /** Told of each check that an earlier result answers for. */
  onReused?: (name: string) => void;
  /** What to compare with, if not the start of the run or of the conversation. */
  base?: Base;
  /** Whether to go on past failed tests, as where a person is about to accept them. */
  carryOn?: boolean;
  /** Whether to run checks although their earlier results still hold. */
  fresh?: boolean;
  /** Whether the user's edits count like any others. */
  exact?: boolean;
}

type Ran = Awaited<ReturnType<typeof watchedRun<Tried>>>;

/** One pass over a plan's checks, by a caller that holds the worktree's turn. */
export class Round implements AsyncDisposable {
  readonly base: Promise<Base | undefined>;
  /** What differs from the base in `tree`. It is read while a check runs. */
  change: Promise<Change | undefined>;
  readonly #environment = environmentDigest();
  readonly #stop = new AbortController();
  readonly #progress: Progress;
  readonly #begun = new Map<string, Promise<Ran>>();
  #toRun = new Map<string, Work>();

  private constructor(
    private readonly project: Project,
    private readonly plan: VerifyPlan,
    private readonly options: VerifyOptions,
    public tree: string,
    private readonly habits: { name: string; durationMs: number; writes: boolean }[],
  ) {
    this.base = options.base ? Promise.resolve(options.base) : baseFor(project, plan.startTree);
    this.change = this.#readChange();
    const usual = new Map(habits.map(({ name, durationMs }) => [name, durationMs]));
    this.#progress = new Progress(usual, options.progress);
  }

  /** Takes the snapshot that the round starts from. */
  static async begin(project: Project, plan: VerifyPlan, options: VerifyOptions): Promise<Round> {
    const { snapshotTree, habitsOfChecks } = project.engine.checks;
    const [tree, habits] = await Promise.all([snapshotTree(), habitsOfChecks()]);
    return new Round(project, plan, options, tree, habits);
  }

  /** Gives each check a result. One that reads a document which was saved meanwhile runs again. */
  async runAll(): Promise<void> {
    const { project, plan, options, tree: first } = this;
    if (!options.fresh) await overlookUnread(project, first);
    await this.#runEach(Object.keys(plan.checks));
    if (this.tree === first) return;
    await overlookUnread(project, this.tree);
    const outdated = await project.engine.checks.outdatedPasses(this.tree);
    await this.#runEach(
      outdated.filter(({ paths }) => paths.every(isProse)).map(({ evidence }) => evidence.name)
        .filter((name) => Object.hasOwn(plan.checks, name)),
    );
  }

  /** Of affected tests the nearest come first, and a failure ends them. */
  async #runEach(names: string[]): Promise<void> {
    const { plan, tree: first } = this;
    this.#begun.clear();
    const works: [string, Work][] = [];
    for (const name of names) works.push([name, await this.#workFor(name)]);
    this.#toRun = new Map(works.filter(([, work]) => mustRun(work)));
    this.#beginAside();
    const turnOf = ([name, work]: [string, Work]) =>
      this.#begun.has(name) ? Number.MAX_SAFE_INTEGER : distanceOf(work);
    let hasFailed = false;
    for (const [name, planned] of works.toSorted((a, b) => turnOf(a) - turnOf(b))) {
      const isSettled = this.#begun.has(name) || this.tree === first;
      const work = isSettled ? planned : await this.#workFor(name);
      if (hasFailed && plan.affected && mustRun(work) && !this.#begun.has(name)) continue;
      const { tests } = await this.#settle(name, work);
      hasFailed ||= Boolean(tests?.broken.length || tests?.fault);
      this.#progress.end(name);
    }
  }

  /** Ends the checks that still run beside one that could not be finished. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await Promise.allSettled([...this.#begun.values(), this.change]);
    this.#progress[Symbol.dispose]();
  }

  #readChange(): Promise<Change | undefined> {
    const change = this.base.then((base) => base && Change.since(this.project, base));
    change.catch(() => {});
    return change;
  }

  async #baseDigest(name: string): Promise<string> {
    const base = await this.base;
    const isApproved = this.plan.approvedChecks?.includes(name) ?? false;
    return sha256(JSON.stringify([base?.commit, base?.kept, isApproved]));
  }

  async #workFor(name: string): Promise<Work> {
    const {
      project,
      plan: { checks, affected, deferring },
      options: { fresh, exact },
      tree,
      change,
    } = this;
    const [definition, environment] = [checks[name]!, this.#environment];
    const base = await this.#baseDigest(name);
    return workFor(project, {
      name,
      definition,
      tree,
      environment,
      base,
      affected,
      deferring,
      fresh,
      exact,
      change,
    });
  }

  #beginAside(): void {
    const toRun = this.#toRun;
    const checks = Object.entries(this.plan.checks).filter(([name]) => toRun.has(name));
    const writers = new Set(this.habits.filter(({ writes }) => writes).map(({ name }) => name));
    const lanes = new Queue();
    const laneCount = Math.max(1, Math.min(MAX_LANES, navigator.hardwareConcurrency - 1));
    for (const [at, name] of checksToRunAside(Object.fromEntries(checks), writers).entries()) {
      const begun = lanes.run(() => this.#run(name, toRun.get(name)!), String(at % laneCount));
      begun.catch(() => {});
      this.#begun.set(name, begun);
    }
  }

  #following(name: string) {
    const signals = [this.#stop.signal, this.options.signal ?? []].flat();
    return {
      signal: AbortSignal.any(signals),
      progress: (step: string) => this.#progress.step(name, step),
    };
  }

  async #run(name: string, { selection }: Work): Promise<Ran> {
    const { project, options: { carryOn } } = this;
    const check = this.plan.checks[name]!;
    const how = { ...this.#following(name), carryOn, selection };
    how.progress(`Running ${name}: ${project.redact(check.command)}`);
    const run = () => runWithSecondChance(project, name, check, how);
    const ran = await watchedRun(project, name, run, this.tree);
    this.#progress.end(name);
    this.#toRun.delete(name);
    this.options.onRan?.(name, ran.now, this.#toRun.size > 0);
    return ran;
  }

  async #settle(name: string, work: Work): Promise<Pick<Evidence, "tests">> {
    const { project, plan: { run, taskId: task }, options } = this;
    const { earlier } = work;
    if (earlier) options.onReused?.(name);
    const base = await this.#baseDigest(name);
    if (earlier && !earlier.outcome) {
      const { id, tests } = earlier.evidence;
      await project.engine.checks.adoptEvidence({ id, name, run, task, tests });
      return { tests };
    }
    const { now, tries, report: _, carryOn: __, ...result } = await this.#resultOf(name, work);
    if (result.treeAfter !== this.tree && result.tree !== result.treeAfter) {
      this.tree = result.treeAfter;
      this.change = this.#readChange();
    }
    const definition = this.plan.checks[name]!;
    const request = {
      ...{ name, check: definition, now, tries, tree: this.tree, durationMs: result.durationMs },
      change: await this.change,
      approved: this.plan.approvedChecks?.includes(name) ?? false,
      ...this.#following(name),
    };
    const part = partOf(work, now);
    const tests = work.restsOn
      ? await carriedOver(project, name, work.restsOn.evidence, now)
      : work.selection?.kind === "none"
      ? noFindings()
      : await prove(project, request);
    const id = await project.engine.checks.recordEvidence({
      ...{ ...result, tests, run, task, name, definition },
      ...{ base, environment: this.#environment, part },
    });
    const { tree, treeAfter, exitCode, timedOut } = result;
    const data = { id, run, tree, treeAfter, exitCode, timedOut, leftOut: part?.leftOut };
    await recordAudit(project, { action: "evidence", subject: name, data });
    return { tests };
  }

  #resultOf(name: string, work: Work): Promise<Ran> {
    const { earlier } = work;
    if (mustRun(work)) {
      return this.#begun.get(name) ?? this.#run(name, work);
    }
    const now = earlier?.outcome ?? Outcome.ofNothing();
    const { durationMs = 0, endedAt = Date.now() } = earlier?.evidence ?? {};
    const known = { ...now.ran, durationMs, endedAt, now, tries: [] };
    return watchedRun(this.project, name, () => Promise.resolve(known), this.tree);
  }
}
