import { sumUsage, type Usage } from "../../runs/engine/mod.ts";
import { flag, type Launch, toolLine, type WorkerJob, workerTools } from "../launch.ts";
import { NAME } from "../profile.ts";

type Event =
  | { type: "assistant.message"; data: { content: string } }
  | {
    type: "tool.execution_start";
    data: { toolName: string; arguments?: Record<string, unknown> };
  }
  | { type: "session.error"; data: { message: string } }
  | { type: "result"; exitCode: number };

/** Copilot knows a command by its program, and for these also by the word that follows. */
const WITH_SUBCOMMANDS = "bundle cargo dotnet gh git go gradle mvn npm npx pip pnpm poetry yarn"
  .split(" ");

function ruleFor(command: string): string {
  const words = command.split(/ +/);
  return words.slice(0, WITH_SUBCOMMANDS.includes(words[0]!) ? 2 : 1).join(" ");
}

function permissionsOf({ rights, commands }: WorkerJob): string[] {
  if (rights === "unrestricted") return ["--allow-all"];
  const ours = workerTools(rights === "write").map((tool) => `--allow-tool=${NAME}(${tool})`);
  // A denial outranks whatever the user's settings and variables allow.
  if (rights === "read") return [...ours, "--deny-tool=write", "--deny-tool=shell"];
  const shell = [...new Set(commands.map(ruleFor))].map((rule) => `--allow-tool=shell(${rule}:*)`);
  return [...ours, "--allow-tool=write", ...shell];
}

/** GitHub Copilot CLI. */
export const copilot: Launch<Event> = {
  program: "copilot",
  billingKeys: [],
  start: (job) => ({
    args: [
      ...["--output-format", "json", "--no-ask-user", "--usage-output-file", job.sideFile],
      ...[...permissionsOf(job), ...flag("--model", job.model)],
    ],
  }),
  read(event, transcript) {
    switch (event.type) {
      case "assistant.message":
        return transcript.answer = event.data.content;
      case "tool.execution_start":
        return toolLine(event.data.toolName, event.data.arguments);
      case "session.error":
        transcript.error = event.data.message;
        return;
      case "result":
        transcript.finished = true;
        // It gets over some errors by itself.
        if (event.exitCode === 0) transcript.error = undefined;
    }
  },
  usageFromSideFile(text) {
    const { modelMetrics }: { modelMetrics: Record<string, { usage: Usage }> } = JSON.parse(text);
    return sumUsage(Object.values(modelMetrics).map(({ usage }) => usage));
  },
};
