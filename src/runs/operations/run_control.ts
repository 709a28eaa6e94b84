import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { type Operation, operation } from "../../core/operation.ts";
import { reportCommand, showCommand } from "./show_runs.ts";
import { name, RUN_HELP, text } from "../task_input.ts";
import {
  cancelCommand,
  commitCommand,
  handoffCommand,
  noteCommand,
  resumeCommand,
  retryCommand,
} from "./manage_runs.ts";

const input = z.object({
  action: z.enum([
    "show",
    "retry",
    "resume",
    "note",
    "handoff",
    "cancel",
    "report",
    "commit",
    "crew_start",
    "crew_stop",
  ]),
  run: name.optional(),
  taskId: name.optional(),
  text: text.optional().describe("Note, handoff or commit message"),
  answer: text.optional(),
  topic: name.optional().describe("Side thread"),
});

type Request = z.output<typeof input>;

/** Each action's command and input. Flags that only a person may give, such as `--force`, are never set. */
async function commandFor(
  { action, run, taskId, text, answer, topic }: Request,
): Promise<[Operation, Record<string, unknown>]> {
  switch (action) {
    case "show":
      return [showCommand, { run }];
    case "report":
      return [reportCommand, { run }];
    case "retry":
      return [retryCommand, { run, taskId }];
    case "resume":
      return [resumeCommand, { run, taskId, topic }];
    case "note":
      return [noteCommand, { run, taskId, text, answer, topic }];
    case "handoff":
      return [handoffCommand, { run, text }];
    case "cancel":
      return [cancelCommand, { run, taskId }];
    case "commit":
      return [commitCommand, { run, message: text }];
    case "crew_start":
      return [(await import("../../crew/mod.ts")).crewCommand, { run, detach: true }];
    case "crew_stop":
      return [(await import("../../crew/mod.ts")).crewStopCommand, { run }];
  }
}

const control = operation({
  tool: "run_control",
  summary: "Manage a run. Commit only when the user asks; crew_start hands it to headless workers",
  details: "Each action is the command of that name: run show, run retry, crew --run, crew stop.",
  input,
  help: { run: RUN_HELP, answer: "The answer to the note's question" },
  effect: "destroy",
  async run(request, call) {
    if (request.action === "crew_start" && !request.run) {
      throw new Refusal(
        "usage",
        'Cannot start a crew: give the "run" that task_distribute returned',
      );
    }
    const [command, fields] = await commandFor(request);
    const given = parseInput(`run_control ${request.action}`, command.input, fields);
    const result = await command.run(given, call);
    const reply = command.reply?.(result);
    return typeof reply === "object" ? reply : result;
  },
});

/** The one tool for all that a model may do with a run. */
export const operations: Operation[] = [control];
