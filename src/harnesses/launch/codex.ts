import { sumUsage } from "../../runs/engine/mod.ts";
import { flag, type Launch, toolLine } from "../launch.ts";

type Item =
  | { type: "agent_message"; text: string }
  | { type: "command_execution"; command: string }
  | { type: "file_change"; changes: { path: string }[] }
  | { type: "mcp_tool_call"; tool: string; arguments?: Record<string, unknown> };
type Event =
  | { type: "item.completed"; item: Item }
  | { type: "turn.completed"; usage?: Record<string, number> }
  | { type: "turn.failed"; error: { message: string } };

const PERMISSIONS = {
  read: ["-s", "read-only"],
  write: ["-s", "workspace-write"],
  unrestricted: ["--dangerously-bypass-approvals-and-sandbox"],
};

/** Codex. It has no list of commands: the system's sandbox confines whatever it runs. */
export const codex: Launch<Event> = {
  program: "codex",
  billingKeys: ["CODEX_API_KEY"],
  start: ({ rights, model }) => ({
    args: ["exec", "--json", ...PERMISSIONS[rights], ...flag("--model", model), "-"],
  }),
  read(event, transcript) {
    if (event.type === "turn.failed") transcript.error = event.error.message;
    if (event.type === "turn.completed") {
      const { input_tokens: inputTokens, output_tokens: outputTokens } = event.usage ?? {};
      transcript.usage = sumUsage([transcript.usage, { inputTokens, outputTokens }]);
      transcript.finished = true;
    }
    if (event.type !== "item.completed") return;
    const { item } = event;
    switch (item.type) {
      case "agent_message":
        return transcript.answer = item.text;
      case "command_execution":
        return toolLine("shell", item);
      case "file_change":
        return item.changes.map((change) => toolLine("edit", change)).join("\n");
      case "mcp_tool_call":
        return toolLine(item.tool, item.arguments);
    }
  },
};
