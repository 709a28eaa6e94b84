import type { Usage } from "../runs/engine/mod.ts";

/** What one headless worker may do. */
export interface WorkerJob {
  /** `unrestricted` turns the client's permission checks off. Only the user can ask for it. */
  rights: "read" | "write" | "unrestricted";
  /** Shell commands that a writer may run, with any further arguments. */
  commands: string[];
  model?: string;
  /** What is left of the run's budget. */
  budgetUsd?: number;
  /** A path outside the worktree for one file of the client's. */
  sideFile: string;
}

/** What a worker has said so far. */
export interface Transcript {
  /** Its latest message. */
  answer: string;
  usage: Usage;
  /** Whether it reported the end of its turn. Some clients exit with 0 before that. */
  finished: boolean;
  error?: string;
}

/** How to run a client headless. It reads its prompt from stdin and prints one JSON event a line. */
export interface Launch<Event = never> {
  program: string;
  /** Variables that make it bill an API key in place of the user's subscription. */
  billingKeys: string[];
  /** Its arguments and variables, and the text that `job.sideFile` must hold. */
  start(job: WorkerJob): { args: string[]; env?: Record<string, string>; sideText?: string };
  /** Takes one event into the transcript, and returns what is worth a line in the log. */
  read(event: Event, transcript: Transcript): string | undefined;
  /** The usage in what the client wrote to `job.sideFile`. */
  usageFromSideFile?(text: string): Usage;
}

/** Those of our tools that a worker may call. Its supervisor claims and records the task. */
export function workerTools(writes: boolean): string[] {
  const reading = ["code_context", "code_impact", "memory_search"];
  return writes ? [...reading, "memory_store", "verify"] : reading;
}

/** A flag with its value, or nothing if there is no value. */
export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}

/** A tool call as a line of the log: its name and what it is aimed at. */
export function toolLine(name: string, input: Record<string, unknown> = {}): string {
  const keys = ["command", "file_path", "filePath", "pattern", "path", "query"];
  const target = keys.map((key) => input[key]).find((value) => typeof value === "string");
  return `> ${name} ${target ?? ""}`.trimEnd();
}
