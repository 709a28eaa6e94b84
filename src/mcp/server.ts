import {
  acceptedContent,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Implementation,
  isSpecType,
  type ProtocolEra,
  Server,
} from "@modelcontextprotocol/server";
import { VERSION } from "../../embedded.ts";
import { callTool, offeredTools } from "./call_tool.ts";
import type { Caller } from "../core/operation.ts";
import type { Locator } from "../core/perform.ts";
import { progressNotifier } from "./progress.ts";
import { replyText } from "./reply.ts";
import { type Ask, SuspendedCalls } from "./suspended_calls.ts";
import { describeTool, INSTRUCTIONS } from "./tool_list.ts";

/** Clients abandon a call after a minute, so a question asked within one must end sooner. */
const IN_CALL_PATIENCE_MS = 50_000;
const SUSPENDED_PATIENCE_MS = 600_000;

/** Shared by all servers, since over HTTP each request has its own. */
const suspended = new SuspendedCalls(SUSPENDED_PATIENCE_MS);

/** What differs between transports. */
export interface ServerOptions {
  /** Finds the project. `firstRoot` asks the client for the URL of the folder that it works in. */
  locate(
    requested: string | undefined,
    firstRoot: () => Promise<string | undefined>,
  ): ReturnType<Locator>;
  /** Fires when the client has gone for good. */
  signal: AbortSignal;
  /** Names the session of a client that outlives this server. */
  sessionOf?: (client?: Implementation) => string;
  /** Told of each call as it starts, with a promise of its reply. */
  onCall?: (replied: Promise<unknown>) => void;
}

/** Creates a server of every tool, for one client. The `modern` era begins with 2026-07-28. */
export function createServer(era: ProtocolEra, options: ServerOptions): Server {
  const { locate, signal, sessionOf, onCall } = options;
  const session = crypto.randomUUID();
  const server = new Server({ name: "graphyloop", version: VERSION }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
  });
  server.setRequestHandler("tools/list", async () => ({
    tools: (await offeredTools()).map(describeTool),
  }));
  server.setRequestHandler("tools/call", ({ params: { name, arguments: args } }, { mcpReq }) => {
    const declared = mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
    const { elicitation, roots } = declared?.[CLIENT_CAPABILITIES_META_KEY] ??
      server.getClientCapabilities() ?? {};
    const showsForms = elicitation && (elicitation.form || !elicitation.url);
    const run = async (ask: Ask): Promise<CallToolResult> => {
      const caller: Caller = {
        surface: "mcp",
        session: sessionOf?.(server.getClientVersion()) ?? session,
        interactive: false,
        signal,
        progress: progressNotifier(mcpReq),
        confirm: async (question) =>
          showsForms && await approves(ask, question) ? "elicitation" : undefined,
      };
      const firstRoot = async () => {
        const answer = roots && await ask({ method: "roots/list" });
        return isSpecType.ListRootsResult(answer) ? answer.roots[0]?.uri : undefined;
      };
      const locator = (requested?: string) => locate(requested, firstRoot);
      const { operation, outcome } = await callTool(name, args ?? {}, caller, locator);
      const content = [{ type: "text" as const, text: replyText(operation, outcome) }];
      return "failure" in outcome ? { content, isError: true } : { content };
    };
    const state = mcpReq.requestState<string>();
    const reply = era === "legacy"
      // No answer, for whatever reason, is a no: the other ways to approve remain.
      ? run((request) => mcpReq.send(request, { timeout: IN_CALL_PATIENCE_MS }).catch(() => {}))
      : state === undefined
      ? suspended.start([name, args], run)
      : suspended.resume([name, args], state, mcpReq.inputResponses);
    onCall?.(reply);
    return reply;
  });
  return server;
}

async function approves(ask: Ask, message: string): Promise<boolean> {
  const answer = await ask({
    method: "elicitation/create",
    params: {
      mode: "form",
      message,
      requestedSchema: {
        type: "object",
        properties: { approve: { type: "boolean", title: "Approve" } },
        required: ["approve"],
      },
    },
  });
  return acceptedContent({ answer }, "answer")?.approve === true;
}
