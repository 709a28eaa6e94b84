// Operations that no input reaches by itself: they need a crew, a team, a terminal or earlier steps.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { assert, assertMatch, assertStringIncludes } from "@std/assert";
import { crewProject } from "../crew/support.ts";
import { writeModel } from "../embeddings/support.ts";
import { scratch } from "../support/scratch.ts";
import { sayYesAtTerminal } from "../support/terminal.ts";
import { serveProcess } from "../team/support.ts";

/**
 * Each scene makes a project and then plays in it, once the canary is in its vault. `text` holds the
 * canary. `run` runs a command that must succeed, and `note` records the screen of one that did.
 * A scene that this system cannot play excuses the commands that it `reaches`.
 */
export const SCENES = [
  {
    async play({ project, run, text }) {
      await run(["memory", "store", text]);
      await run(["embeddings", "install", writeModel(join(project.dir, "model"))]);
      await run(["embeddings", "update"]);
    },
  },
  {
    isPossible: Deno.build.os !== "windows",
    reaches: /^crew/,
    project: (text: string) =>
      crewProject({ any: `echo "$task" > "$task.txt"; echo "${text}" >&2; say "${text}"` }),
    async play({ project, run, text }) {
      const id = await project.plan([{ id: "a", description: text }], { goal: text });
      await run(["crew", "--run", id, "--harness", "claude"]);
      assertStringIncludes(await project.note("a.1.prompt"), "[redacted:");
      assertStringIncludes(await run(["crew", "logs"]), "[redacted:");
      await run(["crew", "status", "--task", "a"]);
      await run(["crew", "watch"]);
      await run(["crew", "stop"]);
      await run(["crew", "collect", "--apply", "--harness", "claude"]);
      await run(["crew", "reset"]);
    },
  },
  {
    async play({ project, run, json, text }) {
      await using server = await serveProcess(project.env);
      const { token } = await json(["team", "token", "ana", "--role", "admin"]);
      await run(["team", "add", server.url], { stdin: token });
      const { id } = await json(["memory", "store", text, "--share", "--type", "decision"]);
      await run(["team", "push"]);
      assertStringIncludes(await run(["team", "list"]), "[redacted:");
      await run(["team", "review", "approve", id]);
      await run(["team", "pull"]);
      await run(["team", "retention", "30"]);
      await run(["team", "audit"]);
      await run(["team", "export", "../bundle.jsonl"]);
      await run(["team", "import", "../bundle.jsonl"]);
      await run(["team", "revoke", (await json(["team", "token", "bo"])).id]);
      await run(["team", "remove", server.url]);
    },
  },
  {
    project: (text: string) =>
      scratch({
        ".graphyloop/config.json": JSON.stringify({ checks: { test: "node ../inputs/say.cjs" } }),
        "../inputs/say.cjs": `console.log(${JSON.stringify(text)})`,
        "../inputs/lesson.jsonl": JSON.stringify({ id: "mem-1", type: "lesson", content: text }),
      }),
    async play({ project, run, text }) {
      const call = (tool: string, input) => run(["call", tool, JSON.stringify(input)]);
      const tasks = [{ id: "a", description: text, owns: ["a.txt"], checks: ["test"] }];
      await call("task_distribute", { goal: text, tasks });
      await project.write({ "a.txt": "done" });
      await run(["verify"]);
      await call("task_record", { taskId: "a", status: "completed", result: text });
      await run(["run", "commit", "--yes", "--message", text]);
      await run(["gate", "--verify", "--summary", "../summary.md"]);

      assertStringIncludes(
        await run(["secrets", "exec", "--", "node", "../inputs/say.cjs"]),
        "[redacted:",
      );
      await run(["memory", "import", "../inputs/lesson.jsonl"]);
      const [id] = (await run(["memory", "list", "--untrusted"])).split(" ");
      await run(["skills", "trial", id]);

      const copy = join(project.dir, "copy");
      cpSync(project.root, copy, { recursive: true });
      await run(["secrets", "adopt"], { cwd: copy });
      await run(["install", "--harness", "gemini", "--yes"]);
      await run(["doctor", "--harness", "gemini"]);
    },
  },
  {
    async play({ project, run, text }) {
      const send = (event: string, fields = {}, session_id = "one") =>
        run(["hook", "claude", event], { stdin: JSON.stringify({ session_id, ...fields }) });
      const shell = { tool_input: { command: `npm test -- "${text}"` } };
      const edit = (file_path: string) => ({ tool_input: { file_path } });
      // Wherever a text is cut, some copy of the canary lies across the cut.
      const repeated = Array.from({ length: 40 }, (_, n) => "x".repeat(n % 7) + text).join(" ");
      for (const session of ["one", "never ends"]) {
        await send("prompt", { prompt: repeated }, session);
        await send("pre-shell", shell, session);
        const failure = { hook_event_name: "PostToolUseFailure", error: `Error: ${repeated}` };
        await send("post-shell", { ...shell, ...failure }, session);
      }
      for (const path of ["a.js", `${text.replaceAll("/", "")}.js`]) {
        await send("pre-edit", edit(path));
        await project.write({ [path]: "run();\n" });
        await send("post-edit", edit(path));
      }
      await send("stop");
      assertMatch(
        await send("post-read", edit("a.js"), "two"),
        /asked.*\[redacted:.*failed.*\[redacted:/,
      );
      await project.git("clean", "-fq");
    },
  },
  {
    isPossible: Deno.build.os === "linux",
    reaches: /^(scope approve|audit accept)$/,
    async play({ project, run, note, text }) {
      const plan = { goal: text, tasks: [{ id: "ship", description: text, gate: text }] };
      await run(["call", "task_distribute", JSON.stringify(plan)]);
      for (const command of ["scope approve", "audit accept"]) {
        const screen = await sayYesAtTerminal(project, command);
        assert(screen.includes("[y/N]"), screen);
        note(command, screen);
      }
    },
  },
];
