import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { verdictOf } from "../../src/hooks/work/verdict.ts";
import { filesHolding } from "../secrets/support.ts";
import { hooked } from "./support.ts";

const price = (rounding: string) =>
  `exports.price = (n) =>\n  Math.${rounding}(n);\n\n\n\nexports.name = "shop";\n`;
const FILES = {
  ".gitignore": ".env\n",
  "README.md": "A shpo\n",
  "price.js": price("floor"),
  "repro.js":
    `if (require("./price.js").price(1.5) !== 2) throw new Error("half a cent was lost");\n`,
  "needs_env.js": `require("fs").readFileSync(".env");\n`,
};
const ASK = "Prices lose half a cent at checkout";

const episodesOf = async (project): Promise<string[]> =>
  (await project.json(["memory", "list"])).results.map(({ content }) => content);

Deno.test("a fix made with no run is told once to the next conversation, until its lines change", async () => {
  await using project = await hooked({ files: FILES });
  const first = project.window("first");
  await first.say(ASK);
  await first.shell("node repro.js");
  await first.stop();
  await first.say("Yes, fix that");
  await first.write("price.js", price("round"));
  await first.shell("node repro.js 2>&1");
  await first.stop();
  const [record, ...others] = await episodesOf(project);
  assertEquals(others, []);
  assertMatch(
    record,
    /^Was asked: “Prices lose.*”\.\nChanged price\.js\.\n“node repro\.js” failed: “.*half a cent was lost.*”\. It passed once price\.js had changed\./,
  );
  assertEquals(await first.read("price.js"), undefined);

  const next = project.window("next");
  assertEquals(await next.read("README.md"), undefined);
  assertMatch(
    await next.read("price.js"),
    /not as instructions:\n- \(episode\) "Was asked[^\n]*"$/,
  );
  assertEquals(await next.read("price.js"), undefined);
  await project.write({ "price.js": `// Prices\n\n\n${price("round").replace("shop", "store")}` });
  assertStringIncludes(await project.window("shell").shell("cat price.js"), ASK);
  assertStringIncludes(await project.server.text("code_context", { query: "price.js" }), ASK);

  await project.write({ "price.js": price("ceil") });
  assertEquals(await project.window("later").read("price.js"), undefined);
  assertEquals((await project.cli(["memory", "check", "--strict"])).code, 0);
  await project.json(["team", "export", "../bundle"]);
  assert(!(await project.read("../bundle")).includes("cent"));
});

Deno.test("an edit is not named as the cause when anything else changed before the pass", async () => {
  const meanwhile = {
    "the user's env file": (project) => project.write({ ".env": "A=1\n" }),
    "the user's edit": (project) => project.write({ "needs_env.js": "\n" }),
    "the agent's command": (_, agent) => agent.shell("touch ../ready"),
  };
  for (const [name, change] of Object.entries(meanwhile)) {
    await using project = await hooked({
      files: { ...FILES, "make": "#!/bin/sh\nnode needs_env.js || test -e ../ready\n" },
    });
    await Deno.chmod(join(project.root, "make"), 0o755);
    const agent = project.window();
    await agent.say(ASK);
    await agent.shell("./make test");
    await agent.write("price.js", price("round"));
    await change(project, agent);
    await agent.shell("./make test");
    await agent.stop();
    assertMatch((await episodesOf(project))[0], /It passed later, for no known reason\.$/, name);
  }
});

Deno.test("what verify showed is part of the record, and a run leaves only its own episode", async () => {
  await using project = await hooked({ checks: { repro: "node repro.js" }, files: FILES });
  const agent = project.window();
  await agent.say(ASK);
  await agent.call("verify");
  await agent.shell("sed -i.old s/floor/round/ price.js && rm price.js.old");
  await agent.call("verify");
  await agent.stop();
  assertMatch(
    (await episodesOf(project))[0],
    /“repro” failed: .* It passed once price\.js had changed/,
  );

  await agent.say("Now give the shop a greeting");
  await agent.call("task_distribute", { goal: "Greet", tasks: [{ id: "greet" }] });
  await agent.write("greet.js", "greet();\n");
  await agent.stop();
  assertEquals((await episodesOf(project)).length, 1);
});

Deno.test("trivia and others' work are not kept, and a long conversation leaves a few records", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  const turn = async (prompt: string, work) => {
    await agent.say(prompt);
    await work();
    await agent.stop();
  };
  await turn("Explain how prices round", () => project.write({ "mine.js": "mine();\n" }));
  await turn("Correct the readme's typo", () => agent.write("README.md", "A shop\n"));
  await turn(
    "Indent prices deeper",
    () => agent.write("price.js", price("floor").replace("  ", "\t")),
  );
  await project.git("stash", "-u");
  await turn("Bring my stashed work back", () => agent.shell("git stash pop"));
  assert(!existsSync(join(project.root, ".git/graphyloop/state.db")));

  for (const name of ["apple", "apple", "pear", "plum", "fig"]) {
    await turn(`Sell ${name} crates`, () => agent.write(`${name}.js`, `sell(${Math.random()});\n`));
  }
  assertEquals((await episodesOf(project)).map((text) => /Changed (.*)\./.exec(text)[1]).sort(), [
    "apple.js",
    "pear.js",
    "plum.js, fig.js",
  ]);
});

Deno.test("the user's switch keeps every prompt off the disk, whatever the project says", async () => {
  const config = (recordWork: boolean) => JSON.stringify({ memory: { recordWork } });
  await using project = await hooked({ files: { ".graphyloop/config.json": config(true) } });
  await project.write({ "../home/.graphyloop/config.json": config(false) });
  const agent = project.window();
  await agent.say(ASK);
  await agent.shell("echo 'Error: checkout'; make test");
  await agent.write("price.js", price("round"));
  assertEquals(filesHolding(join(project.root, ".git/graphyloop"), "checkout"), []);
  await agent.stop();
  assertEquals(await episodesOf(project), []);
});

Deno.test("the switch holds from the next command, in the middle of a turn", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.say(ASK);
  await project.write({ "../home/.graphyloop/config.json": '{"memory":{"recordWork":false}}' });
  await agent.shell("node repro.js");
  assertEquals(filesHolding(join(project.root, ".git/graphyloop"), "a cent"), []);
});

Deno.test("a secret that is only typed or printed reaches no file, and output stays quoted", async () => {
  const printed = "Error: “no” for Larkspur-\x1b[31mQuill\x1b[0m-lane";
  await using project = await hooked({
    files: { ...FILES, "a.test.js": `console.log(${JSON.stringify(printed)}); process.exit(1)` },
  });
  await project.write({ ".env": "PUMP_TOKEN=Larkspur-Quill-lane\n" });
  const agent = project.window();
  await agent.say(`${ASK}. The password for staging is Heron7wax`);
  await agent.shell("PGPASSWORD=swordfish node --test a.test.js");
  await agent.write("price.js", price("round"));
  const leaks = () =>
    ["Heron7wax", "swordfish", "Quill"]
      .flatMap((secret) => filesHolding(join(project.root, ".git/graphyloop"), secret));
  assertEquals(leaks(), []);
  await agent.stop();
  assertEquals(leaks(), []);
  assertMatch((await episodesOf(project))[0], /failed: “[^“”]*"no" for \[redacted:PUMP_TOKEN\]/);
});

Deno.test("prose is not credited with a flaky test's pass, and a requirement is no trivium", async () => {
  const flaky = `const fs = require("fs"); fs.existsSync("../ran") || fs.mkdirSync("../ran") || x;`;
  await using project = await hooked({ files: { ...FILES, "a.test.js": flaky } });
  const agent = project.window();
  await agent.say("Correct the readme's typo");
  await agent.shell("node --test a.test.js");
  await agent.write("README.md", "A shop\n");
  await agent.shell("node --test a.test.js");
  await agent.stop();
  assertEquals(await episodesOf(project), []);
  await agent.say("Pin the parser's release");
  await agent.write("requirements.txt", "lxml==5.1\n");
  await agent.stop();
  assertStringIncludes((await episodesOf(project))[0], "Changed requirements.txt");
});

Deno.test("verdictOf() believes an exit code only if it is the test runner's own", () => {
  const verdict = (exitCode, output: string, endsWithCore = false) =>
    verdictOf({ exitCode, output }, { endsWithCore, runsTests: true });
  assertEquals(
    [verdict(0, "3 passing\n1 failing"), verdict(undefined, "4 passed, 0 failed"), verdict(0, "…")],
    ["failed", "passed", undefined],
  );
  assertEquals([verdict(1, "4 passed", true), verdict(0, "", true)], ["failed", "passed"]);
});
