import { assert, assertEquals, assertMatch, assertStringIncludes, assertThrows } from "@std/assert";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { loadSquad } from "../../src/harnesses/squad/prompts.ts";
import { scratch } from "../support/scratch.ts";
import { PROMPTS, squad } from "./references.ts";

const { rules, agents, commands, skills } = squad;
const namesOf = (prompts) => prompts.map(({ name }) => name);
const matching = (pattern: RegExp) =>
  PROMPTS.filter(([, text]) => pattern.test(text)).map(([name]) => name);

async function copyOfSources() {
  const copy = await scratch({}, { git: false });
  for (const folder of ["agents", "workflow"]) {
    await cp(join(ASSET_ROOT, folder), join(copy.root, folder), { recursive: true });
  }
  return copy;
}

Deno.test("the squad has 25 agents under one conductor, 19 commands and 5 skills", () => {
  assertEquals([agents.length, commands.length, skills.length], [25, 19, 5]);
  assertEquals(namesOf(agents.filter(({ primary }) => primary)), ["agent-chadi"]);
});

Deno.test("names are unique across kinds, since some harnesses install commands as skills", () => {
  const names = namesOf([...agents, ...commands, ...skills]);
  assertEquals(new Set(names).size, names.length);
  for (const name of names) assertMatch(name, /^[a-z]+(-[a-z]+)*$/);
});

Deno.test("roles that look and judge have neither edit tools nor a shell", () => {
  assertEquals(namesOf(agents.filter(({ access }) => access === "read")), [
    "chadi-architect",
    "chadi-council",
    "chadi-explorer",
    "chadi-memory",
    "chadi-performance",
    "chadi-reviewer",
    "chadi-security",
    "chadi-think",
    "chadi-vision",
    "graphcrew-investigator",
    "graphcrew-reviewer",
  ]);
});

Deno.test("each agent and skill says in one line when to use it", () => {
  for (const { description } of [...agents, ...skills]) {
    assertMatch(description, /^Use [^\n]{20,140}\.$/);
  }
});

Deno.test("each agent has ordered steps and a reply that opens with a status", () => {
  for (const { name, body, primary } of agents) {
    const [method, reply] = body.split("\nReply with, in order");
    assertMatch(method, /^1\. .*\n2\. /m, name);
    assertMatch(reply, primary ? /\n1\. `verified`/ : /\n1\. `(done|pass)`.*`blocked`/, name);
  }
});

Deno.test("each command takes the user's words once and says how to reply", () => {
  for (const { name, body } of commands) {
    assertEquals(body.split("$ARGUMENTS").length, 2, name);
    assertMatch(body, /^Reply with/m, name);
  }
});

Deno.test("no prompt holds syntax that a harness would expand or run", () => {
  assertEquals(matching(/\$(?!ARGUMENTS)[\w{(]|!`|[!@{]\{|(^|\s)@[\w.]/), []);
});

Deno.test("no prompt names a model or one harness's spelling of a tool", () => {
  assertEquals(matching(/\b(opus|sonnet|haiku|gpt-|deepseek|mcp_)/i), []);
});

Deno.test("only /graph and /grind hold the line that keeps a conversation going", () => {
  assertEquals(matching(/GraphyLoop mode/i), ["/graph", "/grind"]);
  for (const mode of ["graph", "grind"]) {
    const { body } = commands.find(({ name }) => name === mode);
    assert(body.startsWith(`GraphyLoop mode: ${mode}\n`));
  }
});

Deno.test("the rules excuse a worker from the gates before they list them", () => {
  assertMatch(rules, /`GraphyLoop worker brief`.*skip the gates.*1\. \*\*Classify/s);
});

Deno.test("the rules and every worker that can write rule out a stash", () => {
  const workers = agents.filter(({ access, primary }) => access !== "read" && !primary);
  for (const text of [rules, ...workers.map(({ body }) => body)]) {
    assertStringIncludes(text, "Never `git stash`");
  }
});

Deno.test("each skill has its folder's name and links to exactly the files it ships", () => {
  for (const { name, files: { "SKILL.md": text, ...references } } of skills) {
    assert(Deno.statSync(join(ASSET_ROOT, "workflow", "skills", name)).isDirectory);
    const links = [...text.matchAll(/\]\(([^)]+)\)/g)].map(([, target]) => target);
    assertEquals(links.sort(), Object.keys(references), name);
  }
});

Deno.test("loadSquad() reads a checkout with CRLF, BOMs and stray files like a clean one", async () => {
  await using copy = await copyOfSources();
  const paths = [
    "agents/chadi-backend.md",
    "workflow/rules.md",
    "workflow/writers.md",
    "workflow/commands/grind.md",
    "workflow/skills/graphyloop-waves/SKILL.md",
    "workflow/skills/graphyloop-waves/references/recovery.md",
  ];
  for (const path of paths) {
    await copy.write({ [path]: `\uFEFF${(await copy.read(path)).replace(/\r?\n/g, "\r\n")}` });
  }
  await copy.write({ "workflow/skills/.DS_Store": "", "agents/chadi-backend.md~": "" });
  assertEquals(loadSquad(copy.root), squad);
});

Deno.test("loadSquad() refuses missing, mistyped or foreign front matter, naming the file", async () => {
  await using copy = await copyOfSources();
  const sources = [
    "No front matter\n",
    "---\ndescription: Use it.\naccess: reed\n---\nBody\n",
    "---\ndescription: Use it.\naccess: read\nmodel: large\n---\nBody\n",
  ];
  for (const source of sources) {
    await copy.write({ "agents/broken.md": source });
    assertThrows(() => loadSquad(copy.root), Error, "broken.md");
  }
});
