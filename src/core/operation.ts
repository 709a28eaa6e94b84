import type * as z from "zod";
import type { Project } from "./project/project.ts";

/** How a person, and not the model, said yes. */
export type ApprovalChannel = "terminal" | "elicitation";

/** What an operation may know about, and ask of, whoever called it. */
export interface Caller {
  surface: "cli" | "mcp";
  /** Tells one client, or one command, from all others. */
  session: string;
  /** Whether a person is at a terminal and wants words rather than JSON. */
  interactive: boolean;
  /** Fires on Ctrl-C and when the client goes away. */
  signal: AbortSignal;
  /** Shows how far a long job has come. Each message replaces the last. */
  progress(message: string): void;
  /** Puts a yes-or-no question to a person. `undefined` means no, or that nobody can be asked. */
  confirm(question: string): Promise<ApprovalChannel | undefined>;
}

/** One call of an operation on a project. */
export interface Call extends Caller {
  project: Project;
}

interface Definition<Input extends z.ZodObject, Result, Context> {
  /** Its name as an MCP tool, if a model needs it. */
  tool?: string;
  /** Its words on the command line, such as "memory store", if people need it. */
  command?: string;
  /** One line. For a tool, every conversation pays for it. */
  summary: string;
  /** More help, for `--help` and the reference only. */
  details?: string;
  /**
   * Validated before `run`. Field `dryRun` is the flag `--dry-run`. A field with
   * `.meta({ unlisted: true })` is accepted, but costs no tokens in the tool list.
   */
  input: Input;
  /**
   * Fields that the command line gives in order, without flags. The last takes all that is left:
   * as items if it is an array, else joined by spaces.
   */
  positionals?: (keyof Input["shape"] & string)[];
  /** Fields that a tool call cannot set. */
  cliOnly?: (keyof Input["shape"] & string)[];
  /** Help for fields, kept out of the tool list. A field's `describe` text appears in both. */
  help?: { [Field in keyof Input["shape"]]?: string };
  /**
   * `write` adds to our own state; `destroy` also deletes, changes the user's files or runs the
   * project's code, so harnesses ask first.
   */
  effect: "read" | "write" | "destroy";
  /** Whether it keeps the network permission, which the process otherwise gives up. */
  network?: boolean;
  /** Whether it ends by itself when `signal` fires. Otherwise Ctrl-C ends the process at once. */
  interruptible?: boolean;
  run(input: z.output<Input>, call: Context): Result | Promise<Result>;
  /** The result for a person. Without it, the CLI prints an outline of the result. */
  text?(result: Result): string | Promise<string>;
  /** The whole output in parts, where it is too large to hold. It must redact them itself. */
  stream?(result: Result, json: boolean): AsyncIterable<string> | undefined;
  /** The result for `--json`, where that is less than all of it. */
  json?(result: Result): object;
  /** The result for a model, where that is text, or less than all of it. */
  reply?(result: Result): string | object;
  /** Whether a result, though no error, should make the command exit with 1. */
  failed?(result: Result): boolean;
}

/** Something the product does, defined once for MCP, the CLI and the reference. */
export interface Operation extends Definition<z.ZodObject, object, Call> {
  needsProject: boolean;
}

/** Defines an operation on the project that the caller is in. */
export function operation<Input extends z.ZodObject, Result extends object>(
  definition: Definition<Input, Result, Call>,
): Operation {
  return { ...definition, needsProject: true } as unknown as Operation;
}

/** Defines an operation that works anywhere, such as `install`. It gets no project. */
export function globalOperation<Input extends z.ZodObject, Result extends object>(
  definition: Definition<Input, Result, Caller>,
): Operation {
  return { ...definition, needsProject: false } as unknown as Operation;
}
