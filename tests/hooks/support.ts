import { assertEquals } from "@std/assert";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { exec, scratch } from "../support/scratch.ts";

export const TASK = { id: "fix", description: "Fix it", owns: ["src"], checks: ["test"] };
export const SCOPE = { behavior: "Works", acceptance: ["Passes"], paths: ["src"], confidence: 1 };

/** A project whose one check passes once `src/fixed` exists, with our server and Claude's hooks. */
export async function hooked(
  { checks = { test: "git hash-object src/fixed" } as object, files = {} } = {},
) {
  const project = await scratch({
    ".graphyloop/config.json": JSON.stringify({ checks }),
    ...files,
  });
  const server = await connect(project);

  /** One conversation. Each method sends a hook event and returns the part of the reply that matters. */
  function window(session_id = "one", { harness = "claude", env = {} } = {}) {
    async function send(event: string, fields = {}) {
      const stdin = JSON.stringify({ session_id, cwd: project.root, ...fields });
      const ran = await project.cli(["hook", harness, event], { stdin, env });
      assertEquals([ran.code, ran.stderr], [0, ""]);
      return ran.stdout ? JSON.parse(ran.stdout) : undefined;
    }
    return {
      send,
      start: async () => (await send("start"))?.hookSpecificOutput.additionalContext,
      say: async (prompt: string, fields = {}) =>
        (await send("prompt", { prompt, ...fields }))?.hookSpecificOutput.additionalContext,
      edit: async (path: string) =>
        (await send("pre-edit", { tool_input: { file_path: join(project.root, path) } }))
          ?.hookSpecificOutput.permissionDecisionReason,
      /** Writes a file as an edit tool does, between its hooks, and returns what the model is told. */
      async write(path: string, text: string) {
        const call = { tool_name: "Write", tool_input: { file_path: join(project.root, path) } };
        assertEquals(await send("pre-edit", call), undefined);
        await project.write({ [path]: text });
        return (await send("post-edit", call))?.hookSpecificOutput.additionalContext;
      },
      read: async (path: string) =>
        (await send("post-read", { tool_input: { file_path: join(project.root, path) } }))
          ?.hookSpecificOutput.additionalContext,
      /** Runs a command as the shell tool does. `meanwhile` happens while it runs. */
      async shell(command: string, meanwhile = () => Promise.resolve()) {
        const call = { tool_name: "Bash", tool_input: { command } };
        await send("pre-shell", call);
        await meanwhile();
        const { code, stdout, stderr } = await exec("sh", ["-c", command], {
          cwd: project.root,
          env: project.env,
        });
        const ending = code === 0 ? { tool_response: { stdout, stderr, interrupted: false } } : {
          hook_event_name: "PostToolUseFailure",
          error: `Exit code ${code}\n${stdout}${stderr}`,
        };
        return (await send("post-shell", { ...call, ...ending }))?.hookSpecificOutput
          .additionalContext;
      },
      stop: async (fields = {}) => (await send("stop", fields))?.reason,
      /** Calls a tool, then its hook. */
      async call(tool: string, tool_input = {}) {
        const text = await server.text(tool, tool_input);
        const tool_response = [{ type: "text", text }];
        await send("post-tool", {
          tool_name: `mcp__graphyloop__${tool}`,
          tool_input,
          tool_response,
        });
        return JSON.parse(text);
      },
    };
  }

  return {
    ...project,
    server,
    window,
    stateOf: async (run: string) => (await server.call("swarm_state", { run })).state,
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}
