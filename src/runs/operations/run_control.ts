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

type Fields = Partial<Record<"run" | "taskId" | "text" | "answer" | "topic", string>>;
type Command = [Operation, Record<string, unknown>];

const crew = () => import("../../crew/mod.ts");

/** Each action's command and input. Flags that only a person may give, such as `--force`, are never set. */
const ACTIONS = {
  show: ({ run }) => [showCommand, { run }],
  retry: ({ run, taskId }) => [retryCommand, { run, taskId }],
  resume: ({ run, taskId, topic }) => [resumeCommand, { run, taskId, topic }],
  note: (
    { run, taskId, text, answer, topic },
  ) => [noteCommand, { run, taskId, text, answer, topic }],
  handoff: ({ run, text }) => [handoffCommand, { run, text }],
  cancel: ({ run, taskId }) => [cancelCommand, { run, taskId }],
  report: ({ run }) => [reportCommand, { run }],
  commit: ({ run, text }) => [commitCommand, { run, message: text }],
  crew_start: async ({ run }) => [(await crew()).crewCommand, { run, detach: true }],
  crew_stop: async ({ run }) => [(await crew()).crewStopCommand, { run }],
} satisfies Record<string, (fields: Fields) => Command | Promise<Command>>;

const input = z.object({
  action: z.enum(Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]),
  run: name.optional(),
  taskId: name.optional(),
  text: text.optional().describe("Note, handoff or commit message"),
  answer: text.optional(),
  topic: name.optional().describe("Side thread"),
});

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
    const [command, fields] = await ACTIONS[request.action](request);
    const given = parseInput(`run_control ${request.action}`, command.input, fields);
    const result = await command.run(given, call);
    const reply = command.reply?.(result);
    return typeof reply === "object" ? reply : result;
  },
});

/** The one tool for all that a model may do with a run. */
export const operations: Operation[] = [control];
