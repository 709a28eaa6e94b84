import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { mcp } from "../mcp/command.ts";
import { MAX_REQUEST_BYTES } from "../mcp/limits.ts";
import { globalOperation, type Operation } from "../core/operation.ts";
import { locateProject } from "../core/project/location.ts";
import { readStdin } from "../lib/terminal/input.ts";
import { completionsCommand } from "./completions.ts";

const call = globalOperation({
  command: "call",
  summary: "Call an MCP tool and print what a model would get",
  input: z.object({ tool: z.string(), arguments: z.string().default("{}") }),
  positionals: ["tool", "arguments"],
  help: { arguments: "A JSON object, or - to read one from standard input" },
  effect: "destroy",
  interruptible: true,
  async run({ tool, arguments: text }, caller) {
    const { callTool } = await import("../mcp/call_tool.ts");
    const { replyText } = await import("../mcp/reply.ts");
    const args = parseObject(text === "-" ? await readStdin(MAX_REQUEST_BYTES, "run call") : text);
    const { operation, outcome } = await callTool(tool, args, caller, locateProject);
    if ("failure" in outcome) {
      const { code, message, details } = outcome.failure;
      throw new Refusal(code, message, details);
    }
    const failed = operation?.failed?.(outcome.result) === true;
    return { result: outcome.result, reply: replyText(operation, outcome), failed };
  },
  json: ({ result }) => result,
  text: ({ reply }) => reply,
  failed: ({ failed }) => failed,
});

function parseObject(text: string): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    // The parser's message would quote the text, which may hold a secret.
    throw new Refusal("usage", "Cannot run call: the arguments are not a JSON object");
  }
}

const hook = globalOperation({
  command: "hook",
  summary: "Answer a harness's hook event, given on standard input",
  input: z.object({ harness: z.string(), event: z.string() }),
  positionals: ["harness", "event"],
  effect: "write",
  async run({ harness, event }) {
    return { exitCode: await (await import("../hooks/mod.ts")).runHook(harness, event) };
  },
  text: () => "",
});

/** Commands that are themselves ways into the catalogue, and so cannot be part of it. */
export const SURFACE_COMMANDS: Operation[] = [
  mcp,
  call,
  hook,
  completionsCommand([mcp, call, hook]),
];
