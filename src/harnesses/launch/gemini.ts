import { flag, type Launch, toolLine, type WorkerJob, workerTools } from "../launch.ts";
import { NAME } from "../profile.ts";

type Event =
  | { type: "message"; role: string; content: string }
  | { type: "tool_use"; tool_name: string; parameters?: Record<string, unknown> }
  | { type: "result"; status: string; error?: { message: string }; stats?: Record<string, number> };

const MODES = { read: "default", write: "auto_edit", unrestricted: "yolo" };

function rule(decision: string, priority: number, fields: object): string {
  const lines = Object.entries({ ...fields, decision, priority })
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\n${lines.join("")}`;
}

function policyOf({ rights, commands }: WorkerJob): string {
  if (rights === "unrestricted") return "";
  const shell = "run_shell_command";
  // A headless model that enters plan mode and leaves it again has every permission.
  const denied = ["enter_plan_mode", "exit_plan_mode", shell];
  const ours = workerTools(rights === "write");
  return [
    rule("deny", 900, {
      toolName: rights === "read" ? [...denied, "write_file", "replace"] : denied,
    }),
    rule("deny", 900, { mcpName: "*", toolName: "*" }),
    ...ours.map((toolName) => rule("allow", 950, { mcpName: NAME, toolName })),
    ...commands.map((commandPrefix) => rule("allow", 950, { toolName: shell, commandPrefix })),
  ].join("\n");
}

/** Gemini CLI. Only a policy makes it read-only; none of its modes does. */
export const gemini: Launch<Event> = {
  program: "gemini",
  billingKeys: [],
  start: (job) => ({
    args: [
      ...["--skip-trust", "-o", "stream-json", "--approval-mode", MODES[job.rights]],
      ...["--policy", job.sideFile, ...flag("--model", job.model)],
    ],
    sideText: policyOf(job),
  }),
  read(event, transcript) {
    // A message comes in pieces, and is whole once something else follows.
    if (event.type === "message" && event.role === "assistant") transcript.answer += event.content;
    if (event.type === "tool_use") {
      const said = transcript.answer;
      transcript.answer = "";
      return `${said}\n${toolLine(event.tool_name, event.parameters)}`;
    }
    if (event.type !== "result") return;
    const { input_tokens: inputTokens, output_tokens: outputTokens } = event.stats ?? {};
    transcript.usage = { inputTokens, outputTokens };
    transcript.finished = true;
    if (event.status !== "success") transcript.error = event.error?.message ?? event.status;
    return transcript.answer;
  },
};
