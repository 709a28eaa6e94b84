import { delimiter, join } from "node:path";
import { assert, assertEquals } from "@std/assert";
import { allOperations } from "../../src/catalogue.ts";
import { statIfPresent } from "../../src/lib/files.ts";
import { connect } from "../support/mcp.ts";
import { BIN, scratch } from "../support/scratch.ts";
import { commandLine, inputsFor } from "./canary_inputs.ts";
import { SCENES } from "./canary_scenes.ts";
import { filesHolding, manifest, store } from "./support.ts";

// Of no known shape. One is in the vault from the start, and the other is stored at the very end.
const EARLY = "Kestrelvx-Marlowqz-71";
const LATE = "Ospreyjw-Tindallkx-38";
const TEXT = `swivel ${EARLY} and ${LATE}`;
const SOURCE = "src/settings.ts";
/** A command that serves or watches has no end of its own: it gets Ctrl-C after this long. */
const SERVING_MS = 2500;

const FILES = {
  "../inputs/memories.jsonl": `${
    JSON.stringify({ id: "mem-1", type: "lesson", content: `imported ${TEXT}` })
  }\n`,
  "../inputs/SKILL.md": `---\nname: swivel\ndescription: ${TEXT}\n---\n${TEXT}\n`,
  "package.json": manifest("next"),
  [SOURCE]: `/** Swivel ${EARLY} often. */\nexport const key = "${EARLY}";\n` +
    `export function swivel(old = "${EARLY}") {\n  return old + key;\n}\n`,
  ".graphyloop/config.json": JSON.stringify({
    checks: { test: `git grep -h swivel ${SOURCE}`, lint: `git grep -h key ${SOURCE} && exit 1` },
  }),
};

/** A PATH with only what the product and its launcher need, so that no real harness can start. */
function bareTools(folder: string): string {
  const folders = Deno.env.get("PATH").split(delimiter);
  if (Deno.build.os === "windows") {
    return folders.filter((path) => /git|system32/i.test(path)).join(delimiter);
  }
  Deno.mkdirSync(folder);
  for (
    const tool of [
      "git",
      "sh",
      "ps",
      "dirname",
      "mkdir",
      "mktemp",
      "mv",
      "rm",
      "tail",
      "tar",
      "gzip",
    ]
  ) {
    const found = folders.map((path) => join(path, tool)).find((path) => statIfPresent(path));
    if (found) Deno.symlinkSync(found, join(folder, tool));
  }
  return folder;
}

async function runCommand(project, args: string[], serves: boolean) {
  const options = { args, cwd: project.root, env: project.env, clearEnv: true, stdin: "null" };
  const child = new Deno.Command(BIN, { ...options, stdout: "piped", stderr: "piped" }).spawn();
  const interrupt = setTimeout(() => child.kill("SIGINT"), serves ? SERVING_MS : 60_000);
  const { success, stdout, stderr } = await child.output();
  clearTimeout(interrupt);
  return { success, text: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

// A half of the value also gives it away, as in a search term or a name made from a goal.
const halves = (value: string) => value.toLowerCase().split("-").slice(0, 2);

/** The files of a scratch folder that hold the canary, less those that the test or the vault put it in. */
function filesLeaking(project): string[] {
  const ownPlace =
    /^inputs\/|^notes\/any\.sh$|^home\/\.graphyloop\/vault\/|\/src\/settings\.ts$|\/\.env\.local$/;
  return [...new Set(halves(EARLY).flatMap((half) => filesHolding(project.dir, half)))]
    .filter((path) => !ownPlace.test(path));
}

/** Plays a scene in a project of its own, and gives `note` each command line that succeeded. */
async function playScene(scene, note: (line: string, output: string) => void) {
  await using project = await (scene.project?.(TEXT) ?? scratch());
  await store(project, { EARLY_TOKEN: EARLY });
  const run = async (args: string[], options?) => {
    const { code, stdout, stderr } = await project.cli(args, options);
    assertEquals(code, 0, `${args.join(" ")}: ${stdout}${stderr}`);
    note(args.join(" "), stdout + stderr);
    return stdout;
  };
  const json = async (args: string[]) => JSON.parse(await run([...args, "--json"]));
  await scene.play({ project, run, json, note, text: TEXT });
  assertEquals(filesLeaking(project), []);
  assert(!(await project.git("log", "--all", "--patch", "--format=%B %D")).includes(EARLY));
}

Deno.test("no operation lets a secret into a reply, a request, our state or git", async () => {
  await using project = await scratch(FILES);
  project.env.PATH = bareTools(join(project.dir, "tools"));
  const seen: [string, string][] = [];
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) => {
      seen.push(["a request", request.url + await request.text()]);
      return Response.json({ choices: [{ message: { content: EARLY } }] });
    },
  );
  const url = `http://127.0.0.1:${server.addr.port}`;
  project.env.HF_ENDPOINT = url;
  await project.write({
    "../home/.graphyloop/config.json": JSON.stringify({
      models: { endpoints: [{ url, smart: "m" }] },
    }),
  });
  await store(project, { EARLY_TOKEN: EARLY });
  await using servers = new AsyncDisposableStack();
  let mcp = servers.use(await connect(project));

  const operations = await allOperations();
  const [worked, worded] = [new Set(), new Set()];
  const longestFirst = operations.filter(({ command }) => command)
    .sort((a, b) => b.command.length - a.command.length);
  for (const scene of SCENES.filter(({ isPossible = true }) => isPossible)) {
    await playScene(scene, (line, output) => {
      worded.add(longestFirst.find(({ command }) => `${line} `.startsWith(`${command} `)));
      seen.push([line.replaceAll(TEXT, "…"), output]);
    });
  }

  const byEffect = ["write", "read", "destroy"].flatMap((kind) =>
    operations.filter(({ effect }) => effect === kind)
  );
  for (const [at, operation] of byEffect.entries()) {
    const { tool, command } = operation;
    // Each gets a run and a memory of its own, since others end or delete theirs.
    const tasks = [{ id: "task", description: TEXT, acceptance: TEXT, checks: ["test"] }];
    const { run } = await mcp.call("task_distribute", { goal: `${TEXT} ${at}`, tasks });
    const { id } = await mcp.call("memory_store", { content: `${TEXT} ${at}`, type: "lesson" });
    assert(run && id);
    const out = `out-${at}`;
    const real = {
      ...{
        run,
        runs: [run],
        taskId: "task",
        id,
        ids: [id],
        tasks,
        url,
        key: "OTHER_TOKEN",
        value: "another-value-5",
      },
      ...{ files: [SOURCE], targets: [SOURCE], checks: ["test", "lint"] },
      ...{ file: out, folder: out, dir: out, output: out, out },
      ...command === "gate" && { summary: out },
      ...command?.endsWith(" import") &&
        { file: "../inputs/memories.jsonl", path: "../inputs/SKILL.md" },
    };
    for (const [turn, input] of inputsFor(operation, TEXT, real).entries()) {
      if (tool) {
        const given = Object.entries(input).filter(([name]) => !operation.cliOnly?.includes(name));
        const { content, isError } = await mcp.client.callTool({
          name: tool,
          arguments: Object.fromEntries(given),
        });
        seen.push([tool, content[0].text]);
        if (!isError) worked.add(operation);
        if (tool === "shutdown") mcp = servers.use(await connect(project));
      }
      // Starting a process is slow, and for a tool it adds only how the result is worded.
      if (command && !(tool && (worded.has(operation) || turn > 3))) {
        const { success, text } = await runCommand(
          project,
          commandLine(operation, input),
          operation.interruptible,
        );
        seen.push([command, text]);
        if (success) worded.add(operation);
      }
    }
  }

  const excused = SCENES.filter(({ isPossible = true }) => !isPossible);
  const idle = operations.filter((operation) => !worked.has(operation) && !worded.has(operation))
    .map(({ tool, command }) => command ?? tool)
    .filter((name) => !excused.some(({ reaches }) => reaches.test(name)));
  assertEquals(idle, [], "these were only refused: give each a part in canary_scenes.ts");
  for (const name of ["code_context", "verify", "memory_search", "a request"]) {
    const met = seen.some(([source, text]) =>
      source === name && text.includes("[redacted:EARLY_TOKEN]")
    );
    assert(met, `${name} never met the canary`);
  }

  const leaks = seen.filter(([, text]) =>
    halves(EARLY).some((half) => text.toLowerCase().includes(half))
  );
  assertEquals(
    leaks.map(([source, text]) =>
      `${source}: ${/.{0,80}(?:kestrelvx|marlowqz).{0,40}/i.exec(text)}`
    ),
    [],
  );
  assertEquals(filesLeaking(project), []);
  assertEquals(await project.git("grep", "--untracked", "-il", halves(EARLY)[0]), SOURCE);
  assert(!(await project.git("log", "--all", "--format=%B %D")).includes(EARLY));

  const state = join(project.root, ".git", "graphyloop");
  assert(filesHolding(state, LATE).length > 0);
  assertEquals((await store(project, { LATE_TOKEN: LATE })).warnings, []);
  assertEquals(filesHolding(state, LATE), []);
});
