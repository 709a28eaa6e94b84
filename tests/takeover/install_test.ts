import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { homeWith } from "../harnesses/support.ts";

const RULES = "# Rules\nGraphyLoop rules for agent-chadi\n";
const INSTALLED = new Date("2026-09-01T10:00:00Z");

/** A home laid out as GraphyLoop 0.4 leaves it, in which the user later edited one agent. */
async function legacyHome() {
  const home = await homeWith();
  const args = [home.at(".graphyloop/mcp-server.mjs")];
  const files = {
    ".graphyloop/mcp-server.mjs": "old",
    ".graphyloop/package.json": '{"version":"0.4.1"}',
    ".graphyloop/lib/engine.mjs": "old",
    ".claude.json": JSON.stringify({
      mcpServers: { graphyloop: { command: "node", args, env: { A: "b" } } },
    }),
    ".claude/AGENTS.md": RULES,
    ".claude/agents/chadi-explorer.md": "old",
    ".claude/agents/chadi-reviewer.md": "edited",
    ".claude/agents/operating-rules.md": "old",
    ".claude/agents/mine.md": "mine",
    ".claude/commands/chadi-fast.md": "old",
    ".claude/skills/swarm-memory/SKILL.md": "old",
    ".claude/skills/brainstorming/SKILL.md": "other",
    ".codex/AGENTS.md": RULES,
    ".codex/AGENTS.md.bak-20260901-100000": "My rules",
    ".codex/prompts/chadi-fast.md": "old",
    ".codex/config.toml": `model = "x"\n# graphyloop MCP server (graphyloop) — managed entry\n` +
      `[mcp_servers.graphyloop]\ncommand = "node"\nargs = ${JSON.stringify(args)}\n`,
    ".cursor/rules/AGENTS.md": RULES,
    ".cursor/mcp.json": JSON.stringify({
      mcpServers: { graphyloop: { command: "node", args, enabled: true } },
    }),
    ".config/opencode/AGENTS.md": "The user's own",
    ".config/opencode/plugins/graphyloop/plugin.js": "old",
    ".config/opencode/skills/swarm-memory/SKILL.md": "old",
    ".config/opencode/opencode.json": JSON.stringify({
      plugin: ["./plugins/graphyloop/plugin.js", "mine"],
      command: { "chadi-fast": { template: "old" }, mine: { template: "mine" } },
      default_agent: "agent-chadi",
    }),
    ".dsh/graphyloop/agents/chadi-explorer.md": "old",
    ".dsh/cordis.patch.yml": "# mine\n- insert:\n    - id: graphyloop-mcp\n      config:\n" +
      `        command: node\n        args:\n          - '${args[0]}'\n- id: mine\n`,
  };
  home.put(files);
  for (const path of Object.keys(files)) {
    const time = files[path] === "edited" ? new Date("2026-09-03T08:00:00Z") : INSTALLED;
    Deno.utimeSync(home.at(path), time, time);
  }
  return home;
}

Deno.test("install takes over GraphyLoop 0.4, duplicating nothing and keeping edits", async () => {
  await using home = await legacyHome();
  const { ok, harnesses, backups, executable } = await home.json(["install"]);
  assert(ok, JSON.stringify(harnesses.map(({ error }) => error)));
  assertEquals(harnesses.map(({ id }) => id), ["claude", "codex", "opencode", "cursor", "dsh"]);
  const texts = Object.entries(home.snapshot())
    .filter(([, entry]) => /^\d/.test(entry)).map(([path]) => [path, home.text(path)]);
  const stale = texts.filter(([, text]) =>
    text === "old" || text.includes(RULES) || text.includes("mcp-server.mjs")
  );
  assertEquals(stale, []);
  assertEquals(home.text(".claude/agents/chadi-reviewer.md"), "edited");
  assertEquals(home.text(".claude/agents/mine.md"), "mine");
  assertEquals(home.text(".claude/skills/brainstorming/SKILL.md"), "other");
  assertEquals(home.text(".config/opencode/AGENTS.md"), "The user's own");
  assertEquals(Deno.readTextFileSync(`${backups}/.claude/agents/chadi-explorer.md`), "old");
  const { command, env } = home.parsed(".claude.json").mcpServers.graphyloop;
  assertEquals([command, env], [executable.path, { A: "b" }]);
  assertStringIncludes(harnesses[1].notes.join(), "AGENTS.md.bak-20260901-100000");
  assert(!existsSync(home.at(".graphyloop/lib")));

  assert((await home.json(["uninstall"])).ok);
  assertEquals(home.text(".codex/config.toml"), 'model = "x"\n');
  assertEquals(home.text(".dsh/cordis.patch.yml"), "# mine\n- id: mine\n");
  assertEquals(home.parsed(".claude.json"), { mcpServers: {} });
  assertEquals(home.parsed(".config/opencode/opencode.json"), {
    plugin: ["mine"],
    command: { mine: { template: "mine" } },
  });
});

Deno.test("0.4's program stays while a harness still starts it", async () => {
  await using home = await legacyHome();
  home.wire("claude");
  assertEquals(home.text(".graphyloop/mcp-server.mjs"), "old");
  assertEquals(home.text(".codex/AGENTS.md"), RULES);
});

Deno.test("an edit is known by its text when copying the home has reset every time", async () => {
  await using home = await legacyHome();
  const edited = `${RULES}Always answer in French\n`;
  home.put({ ".cursor/rules/AGENTS.md": edited });
  Deno.utimeSync(home.at(".cursor/rules/AGENTS.md"), INSTALLED, INSTALLED);
  assert((await home.json(["install"])).ok);
  assertEquals(home.text(".cursor/rules/AGENTS.md"), edited);
  assert(!existsSync(home.at(".claude/AGENTS.md")));
});

Deno.test("a harness that is taken over later is not judged by our files in the first", async () => {
  await using home = await legacyHome();
  for (const id of ["claude", "opencode"]) await home.cli(["install", "--harness", id]);
  assert(!existsSync(home.at(".config/opencode/skills/swarm-memory")));
});
