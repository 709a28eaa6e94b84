import { WATCHED_TOOLS } from "../../harnesses/mod.ts";
import type { HookEvent } from "./event.ts";

/** What a call of one of our tools says about a conversation and a run. */
interface ToolUse {
  /** It `works` on the run, only `saw` it wait for approval, or `left` it to others. */
  kind: "works" | "saw" | "left";
  run: string;
}

const TOOL = new RegExp(`(?:^|graphyloop[_-]+)(${WATCHED_TOOLS.join("|")})$`);

// Each harness wraps and escapes a reply in its own way, and some cut it short.
const RUN_FIELD = /"run\\{0,15}": ?\\{0,15}"([\w-]+)/;
const APPROVAL_FIELD = /"approval\\{0,15}":/;

/** Reads a finished tool call. Most say nothing that matters here. */
export function toolUseOf({ tool: name, toolInput, toolReply }: HookEvent): ToolUse | undefined {
  const tool = TOOL.exec(name)?.[1];
  const reply = JSON.stringify(toolReply ?? "");
  const run = RUN_FIELD.exec(reply)?.[1];
  if (!tool || !run) return undefined;
  const action = toolInput.action;
  if (action === "handoff" || action === "crew_start") return { kind: "left", run };
  const works = ["task_distribute", "task_record", "scope_set"].includes(tool) ||
    action === "resume" || action === "retry" || action === "merge" ||
    (tool === "verify" && Boolean(toolInput.run ?? toolInput.taskId));
  if (works) return { kind: "works", run };
  return APPROVAL_FIELD.test(reply) ? { kind: "saw", run } : undefined;
}
