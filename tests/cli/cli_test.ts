import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { VERSION } from "../../embedded.ts";
import { parseArguments } from "../../src/cli/arguments.ts";
import { commandHelp, optionRows } from "../../src/cli/help.ts";
import { sections } from "../../src/cli/main.ts";
import { commandsStartingWith } from "../../src/catalogue.ts";
import { exec, scratch } from "../support/scratch.ts";

Deno.test("every command has help that explains each flag, takes --json, and loads by its word", async () => {
  for (const [heading, operations] of await sections()) {
    for (const operation of operations) {
      const { command } = operation;
      assertStringIncludes(commandHelp(operation), `graphyloop ${command}`);
      assertEquals(optionRows(operation).filter(([, meaning]) => !meaning), [], command);
      assert(parseArguments(operation, ["--json"]).json);
      const found = (await commandsStartingWith(command.split(" ")[0])).includes(operation);
      assert(found || heading === "For harnesses and shells", command);
    }
  }
});

Deno.test("the exit code tells done from refused from misused", async () => {
  await using project = await scratch();
  const cases = [
    [["--version"], 0, VERSION],
    [[], 0, "graphyloop install"],
    [["run", "--help"], 0, "run retry"],
    [["run", "retry", "ghost"], 1, 'Cannot find run "ghost"'],
    [["instal"], 2, 'did you mean "install"?'],
    [["run", "lsit"], 2, 'did you mean "list"?'],
    [["run", "list", "--limt", "1"], 2, 'did you mean "--limit"?'],
    [["run", "list", "--limit", "many"], 2, '"limit" is not valid'],
    [["run", "list", "extra"], 2, 'unexpected argument "extra"'],
    [["call", "swarm_state", "{"], 2, "not a JSON object"],
  ];
  await Promise.all(cases.map(async ([args, expected, text]) => {
    const { code, stdout, stderr } = await project.cli(args);
    assertEquals(code, expected, args.join(" "));
    assertStringIncludes(stdout + stderr, text);
  }));
});

Deno.test("stored text cannot drive the terminal", async () => {
  await using project = await scratch();
  await project.cli([
    "call",
    "task_distribute",
    JSON.stringify({ goal: "a\x1b[2J\x1b]0;b\x07", tasks: [{ id: "a" }] }),
  ]);
  assert(!(await project.cli(["run", "list"])).stdout.includes("\x1b"));
});

Deno.test("bash completes commands, subcommands and flags", async () => {
  await using project = await scratch();
  const { stdout: script } = await project.cli(["completions", "bash"]);
  const complete = async (...words: string[]) => {
    const line =
      `COMP_WORDS=(graphyloop "$@"); COMP_CWORD=$#; _graphyloop; echo "\${COMPREPLY[*]}"`;
    return (await exec("bash", ["-c", `${script}\n${line}`, "bash", ...words], {
      env: project.env,
    })).stdout.trim();
  };
  assertEquals(await complete("ver"), "verify");
  assertEquals(await complete("run", "re"), "report retry resume");
  assertEquals(await complete("run", "prune", "--dr"), "--dry-run");
});

Deno.test("an argument that could not be decoded is refused, unless the command only reads", async () => {
  await using project = await scratch();
  const { code, stderr } = await project.cli(["memory", "store", "The caf\uFFFD opens at nine"]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, "argument 1 is not UTF-8");
  const search = await project.cli(["memory", "search", "caf\uFFFD opens"]);
  assertEquals([search.code, search.stdout.includes("nine")], [0, false]);
});
