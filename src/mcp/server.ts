// @ts-types="@modelcontextprotocol/sdk/server/index"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { VERSION } from "../../embedded.ts";
import { callTool, offeredTools } from "./call_tool.ts";
import type { ApprovalChannel, Caller } from "../core/operation.ts";
import type { Locator } from "../core/perform.ts";
import { replyText } from "./reply.ts";
import { describeTool, INSTRUCTIONS } from "./tool_list.ts";

/** Clients abandon a call after a minute, so a question nobody answers must end sooner. */
const ELICITATION_TIMEOUT_MS = 50_000;

/** What differs between transports. */
export interface ServerOptions {
  locate: Locator;
  /** Fires when the client has gone for good. */
  signal: AbortSignal;
  /** Told of each call as it starts, with a promise of its end. */
  onCall?: (done: Promise<unknown>) => void;
}

/** Creates a server of every tool, for one client. Connect it to a transport. */
export function createServer({ locate, signal, onCall }: ServerOptions): Server {
  const session = crypto.randomUUID();
  const server = new Server({ name: "graphyloop", version: VERSION }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
    // The default is slow to build, and would check only the yes or no that `elicit` reads itself.
    jsonSchemaValidator: {
      getValidator: () => (data: unknown) => ({
        valid: true,
        data: data as never,
        errorMessage: undefined,
      }),
    },
  });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await offeredTools()).map(describeTool),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId }) => {
    const caller: Caller = {
      surface: "mcp",
      session,
      interactive: false,
      signal,
      progress: () => {},
      confirm: (question) => elicit(server, question, requestId),
    };
    const call = callTool(params.name, params.arguments ?? {}, caller, locate);
    onCall?.(call);
    const { operation, outcome } = await call;
    const content = [{ type: "text", text: replyText(operation, outcome) }];
    return "failure" in outcome ? { content, isError: true } : { content };
  });
  return server;
}

async function elicit(
  server: Server,
  message: string,
  relatedRequestId: string | number,
): Promise<ApprovalChannel | undefined> {
  if (!server.getClientCapabilities()?.elicitation) return undefined;
  const answer = await server.elicitInput({
    message,
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title: "Approve" } },
      required: ["approve"],
    },
    // No answer, for whatever reason, is a no: the other ways to approve remain.
  }, { timeout: ELICITATION_TIMEOUT_MS, relatedRequestId }).catch(() => undefined);
  return answer?.action === "accept" && answer.content?.approve === true
    ? "elicitation"
    : undefined;
}
