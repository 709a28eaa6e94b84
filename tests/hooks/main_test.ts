import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { EVENTS } from "../../src/harnesses/profile/hook_dialect.ts";
import { scratch } from "../support/scratch.ts";
import { hooked, SCOPE, TASK } from "./support.ts";

const HEAVY = { tasks: [TASK], lane: "heavy" };
const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\r\n");

Deno.test("hooks say nothing and leave nothing in a project without state, or at home", async () => {
  await using project = await scratch();
  for (const [event, cwd] of [...EVENTS.map((e) => [e, project.root]), ["start", project.home]]) {
    const stdin = JSON.stringify({ session_id: "s", cwd, prompt: "approve" });
    const ran = await project.cli(["hook", "claude", event], { stdin });
    assertEquals(ran, { code: 0, stdout: "", stderr: "" });
  }
  assert(!existsSync(join(project.root, ".git", "graphyloop")));
  assertEquals([...Deno.readDirSync(project.home)], []);
});

Deno.test("garbage, a locked database and a damaged one all let the user carry on", async () => {
  await using project = await hooked();
  await project.window().call("task_distribute", HEAVY);
  await project.server[Symbol.asyncDispose]();
  const carriesOn = async (event: string, input: unknown, cause = /^$/, said = /^$/) => {
    const stdin = typeof input === "string" ? input : JSON.stringify(input);
    const { code, stdout, stderr } = await project.cli(["hook", "claude", event], { stdin });
    assertEquals(code, 0);
    assertMatch(stdout, said);
    assertMatch(stderr, cause);
  };
  const session = { session_id: "one", cwd: project.root };
  await carriesOn("pre-edit", "\0{]", /not JSON/);
  await carriesOn("pre-edit", [null]);
  await carriesOn("pre-edit", { ...session, tool_input: { file_path: 7 } });

  const path = join(project.root, ".git", "graphyloop", "state.db");
  const database = new DatabaseSync(path);
  database.exec("BEGIN IMMEDIATE");
  await carriesOn("prompt", { ...session, prompt: "/grind" }, /locked/);
  const lost = /^{"systemMessage":"GraphyLoop: The approval may not have been recorded/;
  await carriesOn("prompt", { ...session, prompt: "approve" }, /locked/, lost);
  database.close();
  await Deno.writeTextFile(path, "This is no database, and is long enough to be taken for one");
  await carriesOn("pre-edit", { ...session, tool_input: { file_path: "a" } }, /damaged/);
});

Deno.test("the start hook gives the open run and top memories in under 500 tokens, without secrets", async () => {
  await using project = await hooked();
  const secret = "plum-Orchard-8841-zebra";
  const goal = `Rotate ${secret} ${"龘齉爨".repeat(200)}`;
  const { run } = await project.server.call("task_distribute", { ...HEAVY, goal });
  for (let n = 0; n < 8; n++) {
    const content = `Decision ${n}: ${`${n}qz§ x9 `.repeat(200)}`;
    await project.server.call("memory_store", { type: "decision", content });
  }
  await project.server.call("memory_store", { type: "invariant", content: "Prices are in cents" });
  await project.write({ ".env": `API_TOKEN=${secret}\n` });
  const context = await project.window().start();
  assertStringIncludes(context, `Run "${run}" is open and waits for the user's approval`);
  assertStringIncludes(context, "Prices are in cents");
  assert(!context.includes(secret));
  assert(encode(context).length < 500, `${encode(context).length} tokens`);
});

Deno.test("each harness is tied and denied in its own dialect", async () => {
  await using project = await hooked();
  const text = await project.server.text("task_distribute", { tasks: [TASK] });
  await project.server.call("scope_set", SCOPE);
  const nested = (reply) => reply.hookSpecificOutput.permissionDecisionReason;
  const dialects = {
    codex: [
      { tool_name: "mcp__graphyloop__task_distribute", tool_response: { content: [{ text }] } },
      { tool_input: { command: patch("*** Update File: src/a", "*** Move to: out", "+x") } },
      nested,
    ],
    gemini: [
      { tool_name: "mcp_graphyloop_task_distribute", tool_response: { llmContent: [{ text }] } },
      { tool_input: { file_path: "out" } },
      (reply) => reply.decision === "deny" && reply.reason,
    ],
    copilot: [
      { tool_name: "graphyloop-task_distribute", tool_result: { text_result_for_llm: text } },
      { session_id: "child", parent_agent_id: "one", tool_input: patch("*** Delete File: out") },
      nested,
    ],
    cursor: [
      { tool_name: "MCP:task_distribute", tool_output: JSON.stringify({ content: [{ text }] }) },
      { cwd: "", workspace_roots: [project.root], tool_input: { path: "out" } },
      (reply) => reply.permission === "deny" && reply.agent_message,
    ],
    opencode: [
      { tool_name: "graphyloop_task_distribute", tool_response: { content: [{ text }] } },
      { tool_input: { patchText: patch("*** Add File: src/a", "+x", "*** Add File: out", "+x") } },
      (reply) => reply.deny,
    ],
  };
  await Promise.all(
    Object.entries(dialects).map(async ([harness, [tool, edit, reasonIn]]) => {
      const window = project.window("one", { harness });
      await window.send("post-tool", tool);
      assertMatch(reasonIn(await window.send("pre-edit", edit)), /Cannot edit "out": outside/);
    }),
  );
});

Deno.test("in Codex a read-only agent cannot patch, and a writing one can", async () => {
  await using project = await scratch();
  const edit = async (agent_type: string) => {
    const stdin = JSON.stringify({ session_id: "s", cwd: project.root, agent_id: "a", agent_type });
    return (await project.cli(["hook", "codex", "pre-edit"], { stdin })).stdout;
  };
  assertStringIncludes(await edit("chadi-explorer"), "is read-only");
  assertEquals([await edit("chadi-backend"), await edit("worker")], ["", ""]);
});
