import type { Usage } from "../../runs/engine/mod.ts";

/** What one headless worker may do. */
export interface WorkerJob {
  /** `unrestricted` turns the harness's permission checks off. Only the user can ask for it. */
  rights: "read" | "write" | "unrestricted";
  /** Shell commands that a writer may run, with any further arguments. */
  commands: string[];
  model?: string;
  /** What is left of the run's budget. */
  budgetUsd?: number;
  /** A path outside the worktree for one file of the harness's. */
  sideFile: string;
}

/** What a worker has said so far. */
export interface Transcript {
  /** Its latest message. */
  answer: string;
  /** What it reported spending, in parts that add up. */
  usage: Usage[];
  /** Whether it reported the end of its turn. Some harnesses exit with 0 before that. */
  finished: boolean;
  error?: string;
}

/** How to run a harness headless. It reads a prompt from stdin and prints one JSON event a line. */
export interface Launch<Event = never> {
  program: string;
  /** Variables that make it bill an API key in place of the user's subscription. */
  billingKeys?: string[];
  /** Variables of a conversation that would tell a worker it runs inside one, or widen its rights. */
  notInherited?: string[];
  /** Its arguments and variables, and the text that `job.sideFile` must hold. */
  start(job: WorkerJob): { args: string[]; env?: Record<string, string>; sideText?: string };
  /** Takes one event into the transcript, and returns what is worth a line in the log. */
  read(event: Event, transcript: Transcript): string | undefined;
  /** The usage in what the harness wrote to `job.sideFile`. */
  usageFromSideFile?(text: string): Usage[];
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
