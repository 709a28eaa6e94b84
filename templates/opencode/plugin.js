// GraphyLoop's hooks for OpenCode. `graphyloop update` replaces this file.
// deno-lint-ignore-file require-await -- OpenCode expects a promise from every handler
import { execFile, execFileSync } from "node:child_process";

const PROGRAM = "__GRAPHYLOOP_BIN__";
const EDIT_TOOLS = ["write", "edit", "multiedit", "patch", "apply_patch"];
/** Other servers' tools that may write files, which are watched as commands are. */
const WRITING = /_.*(write|edit|replace|insert|create|delete|rename|move|patch|refactor|execute)/;

function kindOf(tool) {
  if (EDIT_TOOLS.includes(tool)) return "edit";
  if (tool.startsWith("graphyloop_")) return "tool";
  return WRITING.test(tool) ? "shell" : { bash: "shell", read: "read" }[tool];
}

export const GraphyLoop = async ({ client, directory }) => {
  const sessions = new Map();

  /** What is known of a session. A subagent's `root` is the user's conversation. */
  function sessionOf(id) {
    if (!sessions.has(id)) {
      sessions.set(id, client.session.get({ path: { id } }).then(async ({ data }) => ({
        root: data.parentID ? (await sessionOf(data.parentID)).root : id,
      })));
    }
    return sessions.get(id);
  }

  /** Asks GraphyLoop about an event. Whatever goes wrong, the user carries on. */
  async function ask(event, id, fields) {
    try {
      const { root } = await sessionOf(id);
      const session = { session_id: root, agent_id: root === id ? undefined : id, cwd: directory };
      const input = JSON.stringify({ ...session, ...fields });
      const [args, timeout] = [["hook", "opencode", event], 10_000];
      // `opencode run` exits when the turn ends, and waits for no promise.
      if (event === "stop") return JSON.parse(execFileSync(PROGRAM, args, { input, timeout, stdio: "pipe" }));
      return JSON.parse(await new Promise((resolve) => {
        execFile(PROGRAM, args, { timeout }, (_, out) => resolve(out))
          .stdin.on("error", () => {}).end(input);
      }));
    } catch {
      // A failed look-up that stayed here would turn the hooks off for the whole session.
      sessions.get(id)?.catch(() => sessions.delete(id));
      return {};
    }
  }

  const briefings = new Map();
  const turns = new Map();

  return {
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID) return;
      // Asked once, because a system prompt that changes is never cached.
      if (!briefings.has(sessionID)) briefings.set(sessionID, ask("start", sessionID));
      const { context } = await briefings.get(sessionID);
      if (context) system.push(context);
    },

    async "chat.message"({ sessionID }, { message: { agent, model }, parts }) {
      turns.set(sessionID, { agent, model });
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      const prompt = typed.map(({ text }) => text).join("\n");
      const { context } = await ask("prompt", sessionID, { prompt });
      if (!context) return;
      const last = typed.at(-1);
      parts.push({ ...last, id: `${last.id}-graphyloop`, text: context, synthetic: true });
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const kind = kindOf(tool);
      if (kind !== "edit" && kind !== "shell") return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { deny } = await ask(`pre-${kind}`, sessionID, call);
      if (deny) throw new Error(deny);
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, tool_response) {
      const kind = kindOf(tool);
      if (!kind) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID, tool_response };
      const { context } = await ask(`post-${kind}`, sessionID, call);
      if (context) tool_response.output += `\n\n${context}`;
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      if (turns.has(sessionID)) turns.get(sessionID).said = text;
    },

    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      if (type === "session.compacted") briefings.delete(id);
      const turn = turns.get(id);
      if (!turn || !["session.idle", "session.error"].includes(type)) return;
      turns.delete(id);
      // Pressing Escape arrives as an error.
      const status = type === "session.error" ? "error" : "completed";
      const { hold } = await ask("stop", id, { status, last_assistant_message: turn.said });
      if (!hold) return;
      const body = { agent: turn.agent, model: turn.model, parts: [{ type: "text", text: hold }] };
      await client.session.promptAsync({ path: { id }, body }).catch(() => {});
    },
  };
};
