// What each hook costs beside `graphyloop --version`: idle (no state), active, and under faults.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { connect } from "../tests/support/mcp.ts";
import { type Scratch, scratch } from "../tests/support/scratch.ts";
import { printTable, sideBySide } from "./measure.ts";

const ROUNDS = Number(Deno.args[0] ?? 25);
const TASKS = 100;
const FILES = Object.fromEntries(
  Array.from({ length: 500 }, (_, n) => [`src/file_${n}.ts`, `export const n = ${n};\n`]),
);

interface Case {
  label: string;
  event: string;
  fields?: (round: number) => object;
  /** Part of what the hook must print. Without it, the hook must print nothing. */
  says?: string;
  stdin?: string;
}

async function hook(project: Scratch, { label, event, fields, says, stdin }: Case, round = 0) {
  const input = JSON.stringify({ session_id: "tied", cwd: project.root, ...fields?.(round) });
  const { code, stdout, stderr } = await project.cli(["hook", "claude", event], {
    stdin: stdin ?? input,
  });
  if (code !== 0 || (says ? !stdout.includes(says) : stdout !== "")) {
    throw new Error(
      `Cannot time "${label}": it exited with ${code} and printed "${stdout}${stderr}"`,
    );
  }
}

async function table(title: string, project: Scratch, cases: Case[]) {
  const [version, ...times] = await sideBySide(
    ROUNDS,
    () => project.cli(["--version"]),
    ...cases.map((each) => (round: number) => hook(project, each, round)),
  );
  printTable([title, "Median ms", "× --version"], [
    ["`--version`", version!, 1],
    ...cases.map(({ label }, at) => [label, times[at]!, times[at]! / version!]),
  ]);
}

await using project = await scratch(FILES);
const edit = (path: string) => () => ({ tool_input: { file_path: join(project.root, path) } });
const shell = (command: string) => () => ({ tool_input: { command } });
const prompt = (prompt: string, session_id = "tied") => () => ({ prompt, session_id });
const reply = (run: string, session_id = "tied") => ({
  session_id,
  tool_name: "mcp__graphyloop__task_record",
  tool_response: [{ type: "text", text: JSON.stringify({ ok: true, run }) }],
});

await table("Idle: no state", project, [
  { label: "start", event: "start" },
  { label: "prompt", event: "prompt", fields: prompt("Rename the button") },
  { label: "pre-edit", event: "pre-edit", fields: edit("src/a.ts") },
  { label: "post-edit", event: "post-edit", fields: edit("src/a.ts") },
  { label: "pre-shell, a command that only reads", event: "pre-shell", fields: shell("ls src") },
  { label: "pre-shell, any other", event: "pre-shell", fields: shell("make") },
  { label: "post-shell", event: "post-shell", fields: shell("make") },
  { label: "post-tool", event: "post-tool", fields: () => reply("none") },
  { label: "stop", event: "stop" },
]);

await using server = await connect(project);
const scope = { behavior: "Work", acceptance: ["Done"], paths: ["src"], confidence: 1 };
const tasks = Array.from({ length: TASKS }, (_, n) => ({ id: `t${n}`, description: `Task ${n}` }));
const { run } = await server.call("task_distribute", { tasks, goal: "Work" });
await server.call("scope_set", { ...scope, run });
const waiting: string[] = [];
for (let round = 0; round < ROUNDS; round++) {
  waiting.push((await server.call("scope_set", { ...scope, run: "new", confidence: 0.1 })).run);
}
for (let n = 0; n < 50; n++) {
  await server.call("memory_store", {
    type: "decision",
    content: `Module ${n} keeps its own cache`,
  });
}
const cited = "src/file_1.ts";
await server.call("memory_store", { type: "decision", content: "It is one", files: [cited] });
const tie = (id: string) =>
  hook(project, { label: id, event: "post-tool", fields: () => reply(run, id) });
await tie("tied");
for (let round = 0; round < ROUNDS; round++) {
  await tie(`loop${round}`);
  await hook(project, { label: "arm", event: "prompt", fields: prompt("/grind", `loop${round}`) });
}

const denied = { label: "pre-edit, denied", event: "pre-edit", fields: edit("a"), says: "deny" };
await table(`Active: ${TASKS} tasks, 500 files`, project, [
  { label: "start", event: "start", says: "keeps its own cache" },
  { label: "prompt", event: "prompt", fields: prompt("Rename the button") },
  {
    label: "pre-edit, outside any run",
    event: "pre-edit",
    fields: () => ({ ...edit("src/a.ts")(), session_id: "free" }),
  },
  { label: "pre-edit, allowed by a scope", event: "pre-edit", fields: edit("src/a.ts") },
  denied,
  { label: "post-edit", event: "post-edit", fields: edit("src/a.ts") },
  {
    label: "post-read, with a memory to tell",
    event: "post-read",
    fields: (round) => ({ ...edit(cited)(), session_id: `reader${round}` }),
    says: "It is one",
  },
  { label: "post-tool", event: "post-tool", fields: (round) => reply(run, `new${round}`) },
  { label: "stop", event: "stop" },
  {
    label: "stop, held by a loop",
    event: "stop",
    fields: (round) => ({ session_id: `loop${round}` }),
    says: "block",
  },
  {
    label: "prompt, approving",
    event: "prompt",
    fields: (round) => ({ session_id: "user", prompt: `approve ${waiting[round]}` }),
    says: "The user approved",
  },
]);

const database = new DatabaseSync(join(project.root, ".git", "graphyloop", "state.db"));
database.exec("BEGIN IMMEDIATE");
await table("Faults", project, [
  { label: "garbage on stdin", event: "pre-edit", stdin: "\0{]" },
  { ...denied, label: "database locked, a hook that reads" },
  {
    label: "database locked, a hook that writes",
    event: "post-tool",
    fields: () => reply(run, "locked"),
  },
]);
database.close();
