import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  StdioClientTransport,
  type StdioServerParameters,
} from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Place } from "../oracles/census.ts";
import type { Project } from "../projects.ts";

/** Long enough for a language server to load a project on a busy machine. */
const PATIENCE = { timeout: 900_000 };

/** The files that a system gives as a function's callers. */
export interface Answer {
  resolved: string[];
  possible: string[];
  /** Why there is no answer. */
  failure?: string;
}

/** A fresh clone of a project, and an empty home. */
export interface Workplace {
  project: Project;
  root: string;
  home: string;
}

/** Answers for each of some functions. */
export type System = (workplace: Workplace, functions: Place[]) => Promise<Answer[]>;

/** The empty answer of a system that could not give one. */
export function failed(failure: string): Answer {
  return { resolved: [], possible: [], failure };
}

/** Calls a tool, and gives its answer as text. */
export type CallTool = (name: string, input: Record<string, unknown>) => Promise<string>;

class ToolFailure extends Error {}

/** Asks about each function in one MCP session. */
export async function askOverMcp(
  server: StdioServerParameters,
  functions: Place[],
  ask: (call: CallTool, place: Place) => Promise<Answer>,
): Promise<Answer[]> {
  const client = new Client({ name: "bench", version: "1" });
  await using _ = { [Symbol.asyncDispose]: () => client.close() };
  await client.connect(new StdioClientTransport({ stderr: "ignore", ...server }), PATIENCE);
  const call: CallTool = async (name, input) => {
    const result = await client.callTool({ name, arguments: input }, undefined, PATIENCE);
    if (result.isError) throw new ToolFailure(result.content[0].text);
    return result.content[0].text;
  };
  const answers = [];
  for (const place of functions) {
    try {
      answers.push(await ask(call, place));
    } catch (error) {
      if (!(error instanceof ToolFailure)) throw error;
      answers.push(failed(error.message));
    }
  }
  return answers;
}
