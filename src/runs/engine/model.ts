import { HOUR_MS } from "../../lib/time.ts";
import type { Checks } from "../../checks/engine/mod.ts";

/** The most tasks of one run. */
export const MAX_TASKS = 20_000;

/** How much ceremony a run gets. A heavy one waits for a person. */
export type Lane = "trivial" | "standard" | "heavy";

/** How a run ended. It is verified only if its checks passed on the bytes it ended with. */
export type RunOutcome = "verified" | "unverified" | "failed";

/** Where a task stands. Whether a pending one may start is the scheduler's to say. */
export type TaskStatus = "pending" | "running" | "completed" | "failed";

/** What stands behind a completed task: evidence, the agent's word, or an earlier run. */
export type Proof = "verified" | "reported" | "cached";

/** How the work strayed, as its agent admits. */
export type Deviation = "misread-requirement" | "scope-creep" | "tech-drift";

/** How a person said yes. */
export type ApprovalSource = "terminal" | "prompt" | "elicitation";

/** A task as it was planned. */
export interface TaskSpec {
  id: string;
  description: string;
  /** The squad member to give it to. */
  agent: string;
  /** Absent, it is the latest wave among its dependencies. */
  wave?: number;
  dependsOn: string[];
  /** Files, folders or globs that only this task may change while it runs. */
  owns: string[];
  /** Names of the checks that must pass before it completes. */
  checks: string[];
  acceptance?: string;
  /** Why a person must approve it first. */
  gate?: string;
  /** "epic/feature", for backlogs. */
  group?: string;
  priority?: string;
  /** All that its result depends on. Absent, that is the whole tree. */
  reads?: string[];
  /** The scope's acceptance criteria that it serves, counted from 1. */
  criteria?: number[];
  /** Whether it makes its run heavy. */
  sensitive?: boolean;
}

/** A task and where it stands. */
export interface Task extends TaskSpec {
  run: string;
  wave: number;
  specHash: string;
  waiting: number;
  dispatched: boolean;
  gateOpen: boolean;
  status: TaskStatus;
  proof?: Proof;
  /** Attempts begun, the current one included. */
  attempts: number;
  agentId?: string;
  session?: string;
  pid?: number;
  leaseUntil?: number;
  startedAt?: number;
  endedAt?: number;
  result?: string;
  error?: string;
  tree?: string;
}

/** One goal and its tasks. It is open until it has an outcome. */
export interface Run {
  id: string;
  goal: string;
  lane: Lane;
  /** The root in which its files change. */
  worktree: string;
  alwaysApprove: boolean;
  maxRetries: number;
  /** Why it waits for a person, if it does. */
  awaiting?: string;
  startTree?: string;
  endTree?: string;
  outcome?: RunOutcome;
  /** A cancelled run has failed for good. */
  cancelled: boolean;
  createdAt: number;
  touchedAt: number;
  endedAt?: number;
}

/** A run's requirements. */
export interface Scope {
  behavior: string;
  nonGoals: string[];
  acceptance: string[];
  /** Where files may change. Empty means anywhere. */
  paths: string[];
  questions: { question: string; answer?: string }[];
  confidence: number;
}

/** What the host knows and a new run must keep. */
export interface RunSetup {
  checks: Checks;
  alwaysApprove: boolean;
  maxRetries: number;
  tree: string;
  /** Files with uncommitted changes from before the run. */
  dirty: string[];
}

/** What a harness reported spending. Nothing here is estimated. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

/** A call that names no run is not meant for one left alone this long. */
export const STALE_MS = 12 * HOUR_MS;
