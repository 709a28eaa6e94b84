import { assert, assertEquals, assertMatch, assertStringIncludes, assertThrows } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { homeWith, smallSquad, snapshot } from "./support.ts";

const OPENCODE = ".config/opencode/opencode.json";
const posixOnly = { ignore: Deno.build.os === "windows" };

Deno.test("a config that does not parse is named by line, and nothing is written", async () => {
  const broken = {
    opencode: [OPENCODE, '{\n  "theme": "dark"\n', /opencode.json" at line 3/],
    codex: [".codex/config.toml", "a = 1\n[b\n", /config.toml" at line 2/],
    dsh: [".dsh/cordis.patch.yml", "- a\n- [b\n", /patch.yml" at line 3/],
    openclaw: [".openclaw/openclaw.json", "{\na: }", /openclaw.json" at line 2/],
    gemini: [".gemini/GEMINI.md", "x\n<!-- graphyloop:begin -->\nmine", /GEMINI.md" at line 2/],
    claude: [".claude.json", '{"mcpServers": []}', /"mcpServers" must be an object/],
    cursor: [".cursor/hooks.json", '{"hooks": {"stop": {}}}', /"hooks.stop" must be a list/],
  };
  for (const [id, [path, text, message]] of Object.entries(broken)) {
    await using home = await homeWith({ [path]: text });
    const before = home.snapshot();
    assertMatch(home.wire(id).error, message);
    assertEquals(home.snapshot(), before);
  }
});

Deno.test("a file that is not UTF-8 is refused rather than mangled", async () => {
  await using home = await homeWith({ ".codex/AGENTS.md": "" });
  Deno.writeFileSync(home.at(".codex/AGENTS.md"), new Uint8Array([0x63, 0xe9, 0x0a]));
  assertStringIncludes(home.wire("codex").error, "not UTF-8");
});

Deno.test("only our lines are added to a commented opencode.jsonc", async () => {
  const own = '{\n\t// work laptop\n\t"default_agent": "mine",\n}\n';
  await using home = await homeWith({ [`${OPENCODE}c`]: own });
  home.wire("opencode");
  const text = home.text(`${OPENCODE}c`);
  assert(
    text.startsWith(
      '{\n\t// work laptop\n\t"default_agent": "mine",\n\t"mcp": {\n\t\t"graphyloop"',
    ),
  );
  assertEquals(text.match(/default_agent/g).length, 1);
  assert(!existsSync(home.at(OPENCODE)));
});

Deno.test("OpenCode's rules and main agent mask nothing in a weaker file", async () => {
  await using home = await homeWith({
    [OPENCODE]: '{"instructions": ["mine.md"], "default_agent": "plan"}',
    [`${OPENCODE}c`]: "{}",
    ".claude/CLAUDE.md": "Mine",
  });
  home.wire("opencode");
  assertEquals(Object.keys(home.parsed(`${OPENCODE}c`)), ["mcp", "permission"]);
  assertEquals(home.parsed(OPENCODE).instructions, [
    "mine.md",
    home.at(".config/opencode/graphyloop.md"),
  ]);
  assert(!existsSync(home.at(".config/opencode/AGENTS.md")));
});

Deno.test("a default agent that the user removes or changes stays that way", async () => {
  await using home = await homeWith();
  home.wire("opencode");
  const { default_agent, ...rest } = home.parsed(OPENCODE);
  assertEquals(default_agent, "lead");
  home.put({ [OPENCODE]: JSON.stringify(rest) });
  assertEquals(home.wire("opencode").changes, []);
  home.put({ [OPENCODE]: JSON.stringify({ ...rest, default_agent: "plan" }) });
  home.unwire("opencode");
  assertEquals(home.parsed(OPENCODE), { default_agent: "plan" });
});

Deno.test("Codex's entry is found under any spelling, and keeps the user's fields", async () => {
  const own =
    '[mcp_servers."graphyloop"]\ncommand = "old"\n\n[mcp_servers.graphyloop.env]\nA = "b"\n';
  await using home = await homeWith({ ".codex/config.toml": own });
  home.wire("codex");
  home.wire("codex");
  const { command, args, env } = parseToml(home.text(".codex/config.toml")).mcp_servers.graphyloop;
  assertEquals([command, args, env.A], ["graphyloop", ["mcp"], "b"]);
});

Deno.test("uninstall removes the tables that Codex added below ours, and no comment", async () => {
  await using home = await homeWith({ ".codex/config.toml": "a = 1\n" });
  home.wire("codex");
  const added =
    '\n[mcp_servers.graphyloop.tools.verify]\napproval_mode = "approve"\n\n# mine\n[b]\n';
  home.put({ ".codex/config.toml": home.text(".codex/config.toml") + added });
  home.unwire("codex");
  assertEquals(home.text(".codex/config.toml"), "a = 1\n\n# mine\n[b]\n");
});

Deno.test("a remote server of our name is replaced only by force", async () => {
  await using home = await homeWith({
    ".cursor/mcp.json": '{"mcpServers":{"graphyloop":{"url":"x"}}}',
  });
  assertEquals(home.wire("cursor").kept, [{
    path: home.at(".cursor/mcp.json"),
    reason: "foreign",
  }]);
  home.wire("cursor", { force: true });
  assertEquals(home.parsed(".cursor/mcp.json").mcpServers.graphyloop, {
    command: "graphyloop",
    args: ["mcp"],
  });
});

Deno.test(
  "a chain of links is followed, and the target keeps its mode",
  posixOnly,
  async () => {
    await using home = await homeWith({ "dots/s.json": "{}", "store/x": "", ".gemini/x": "" });
    Deno.chmodSync(home.at("dots/s.json"), 0o640);
    Deno.symlinkSync("../dots/s.json", home.at("store/s.json"));
    Deno.symlinkSync("../store/s.json", home.at(".gemini/settings.json"));
    const before = home.snapshot();
    home.wire("gemini");
    assert(home.parsed("dots/s.json").mcpServers.graphyloop);
    assertEquals(Deno.statSync(home.at("dots/s.json")).mode & 0o777, 0o640);
    assert(Deno.lstatSync(home.at(".gemini/settings.json")).isSymlink);
    home.unwire("gemini");
    assertEquals(home.snapshot(), before);
  },
);

Deno.test(
  "a read-only config is left alone, with the entry to add by hand",
  posixOnly,
  async () => {
    await using home = await homeWith({ ".gemini/settings.json": "{}" });
    Deno.chmodSync(home.at(".gemini/settings.json"), 0o444);
    const before = home.snapshot();
    const { error, paste } = home.wire("gemini");
    assertMatch(error, /settings.json": it is read-only/);
    assertEquals(JSON.parse(paste.text).mcpServers.graphyloop.args, ["mcp"]);
    assertEquals(home.snapshot(), before);
  },
);

Deno.test("a write that fails halfway undoes the writes before it", async () => {
  await using home = await homeWith({
    ".claude.json": "{}",
    ".claude/settings.json.graphyloop-new/x": "",
  });
  const before = home.snapshot();
  assertMatch(home.wire("claude").error, /^Cannot write ".*settings.json"/);
  assertEquals(home.snapshot(), before);
});

Deno.test("an update refreshes untouched files and reports edited and foreign ones", async () => {
  await using home = await homeWith({
    ".claude/agents/reviewer.md": "Mine",
    ".claude/CLAUDE.md": "Mine",
  });
  home.wire("claude");
  home.put({ ".claude/agents/lead.md": "Edited" });
  const { kept } = home.wire("claude", { squad: smallSquad(2) });
  assertEquals(kept.map(({ reason }) => reason), ["edited", "foreign"]);
  assertStringIncludes(home.text(".claude/commands/go.md"), "Version 2");
  assert(!existsSync(home.at(".claude/agents/only-in-1.md")));
  home.unwire("claude");
  const left = Object.keys(home.snapshot()).filter((path) => path.endsWith(".md")).sort();
  assertEquals(left, [".claude/CLAUDE.md", ".claude/agents/lead.md", ".claude/agents/reviewer.md"]);
});

Deno.test("force replaces an agent after a backup, but never a skill", async () => {
  await using home = await homeWith({
    ".claude/agents/reviewer.md": "Mine",
    ".claude/skills/waves/SKILL.md": "Mine",
    ".codex/skills/waves/SKILL.md": "Mine",
  });
  home.wire("claude", { force: true });
  home.wire("codex", { force: true });
  assertStringIncludes(home.text(".claude/agents/reviewer.md"), "Version 1");
  const [{ name }] = Deno.readDirSync(home.at(".graphyloop/backups"));
  assertEquals(home.text(`.graphyloop/backups/${name}/.claude/agents/reviewer.md`), "Mine");
  assertEquals(home.text(".claude/skills/waves/SKILL.md"), "Mine");
  assert(!existsSync(home.at(".agents/skills/waves")), "ours would shadow the user's");
});

Deno.test("a file that only gained Windows line endings still counts as ours", async () => {
  await using home = await homeWith();
  home.wire("claude");
  const path = ".claude/agents/lead.md";
  home.put({ [path]: home.text(path).replaceAll("\n", "\r\n") });
  assertEquals(home.wire("claude", { squad: smallSquad(2) }).kept, []);
});

Deno.test("text around our block survives, and so does an edit inside it", async () => {
  await using home = await homeWith({ ".codex/AGENTS.md": "Before\n" });
  home.wire("codex");
  home.put({
    ".codex/AGENTS.md": home.text(".codex/AGENTS.md").replace("Rules 1", "Mine") + "After\n",
  });
  assertEquals(home.wire("codex", { squad: smallSquad(2) }).kept[0].reason, "edited");
  home.wire("codex", { squad: smallSquad(2), force: true });
  home.unwire("codex");
  assertEquals(home.text(".codex/AGENTS.md"), "Before\nAfter\n");
});

Deno.test("uninstall leaves the snapshot plus the hooks added since", async () => {
  const hook = (command) => ({ type: "command", command });
  const format = (value) => `${JSON.stringify(value, null, 2)}\n`;
  const own = { hooks: { Stop: [{ hooks: [hook("first")] }] } };
  await using home = await homeWith({ ".claude/settings.json": format(own) });
  home.wire("claude");
  const settings = home.parsed(".claude/settings.json");
  settings.hooks.Stop.push({ hooks: [hook("second")] });
  settings.hooks.SessionStart[0].hooks.push(hook("in our group"));
  settings.hooks.PreToolUse[0].hooks[0].timeout = 99;
  home.put({ ".claude/settings.json": format(settings) });
  assertEquals(home.wire("claude").changes, []);
  home.unwire("claude");
  own.hooks.Stop.push({ hooks: [hook("second")] });
  own.hooks.SessionStart = [{ hooks: [hook("in our group")] }];
  assertEquals(home.text(".claude/settings.json"), format(own));
});

Deno.test("Cursor's hooks file keeps its version while the user has hooks in it", async () => {
  await using home = await homeWith();
  home.wire("cursor");
  const file = home.parsed(".cursor/hooks.json");
  file.hooks.stop.push({ command: "mine" });
  home.put({ ".cursor/hooks.json": JSON.stringify(file) });
  home.unwire("cursor");
  assertEquals(home.parsed(".cursor/hooks.json"), {
    version: 1,
    hooks: { stop: [{ command: "mine" }] },
  });
});

Deno.test("installing again after the manifest was lost adopts our files and entries", async () => {
  await using home = await homeWith({ ".claude.json": '{"mcpServers":{"a":{}}}' });
  home.wire("claude");
  Deno.removeSync(home.at(".graphyloop/manifest.json"));
  assertEquals(home.wire("claude").changes, []);
  home.unwire("claude");
  assertEquals(home.text(".claude.json"), '{"mcpServers":{"a":{}}}');
  assert(!home.text(".claude/settings.json").includes("graphyloop"));
});

Deno.test("a project's AGENTS.md is not created where it would hide CLAUDE.md", async () => {
  await using home = await homeWith();
  await home.write({ "CLAUDE.md": "Mine" });
  assertMatch(home.wire("codex", { project: home.root }).notes[0], /would hide ".*CLAUDE.md"/);
  assert(!existsSync(join(home.root, "AGENTS.md")));
});

Deno.test("a repository's links and manifest cannot reach outside it", posixOnly, async () => {
  await using home = await homeWith({ "notes.md": "Mine\n" });
  const project = home.root;
  Deno.symlinkSync(home.at("notes.md"), join(project, "AGENTS.md"));
  assertStringIncludes(home.wire("codex", { project }).error, "leads out of the project");
  assertEquals(Object.keys(snapshot(project)), ["AGENTS.md"]);

  home.wire("claude", { project });
  const manifest = await home.read(".graphyloop/manifest.json");
  await home.write({
    ".graphyloop/manifest.json": manifest.replace(".claude/agents/lead.md", "../home/notes.md"),
  });
  assertThrows(() => home.unwire("claude", { project, force: true }), Error, "leads out");
  assertEquals(home.text("notes.md"), "Mine\n");
});

Deno.test("a read-only folder is named, and nothing is changed", posixOnly, async () => {
  await using home = await homeWith({ ".claude/CLAUDE.md": "Mine" });
  Deno.chmodSync(home.at(".claude"), 0o555);
  const before = home.snapshot();
  const { error } = home.wire("claude");
  Deno.chmodSync(home.at(".claude"), 0o755);
  assertEquals(error, `Cannot write "${home.at(".claude")}": it is read-only`);
  assertEquals(home.snapshot(), before);
});

Deno.test("Codex's rules go into the file that it reads", async () => {
  await using home = await homeWith({
    ".codex/AGENTS.override.md": "",
    ".codex/AGENTS.md": "Mine",
  });
  home.wire("codex");
  assertEquals(home.text(".codex/AGENTS.override.md"), "");
  home.put({ ".codex/AGENTS.override.md": "Stronger" });
  home.wire("codex");
  assertStringIncludes(home.text(".codex/AGENTS.override.md"), "Rules 1");
  assertEquals(home.text(".codex/AGENTS.md"), "Mine");
});

Deno.test(
  "a folder moved into dotfiles after the install is still ours",
  posixOnly,
  async () => {
    await using home = await homeWith({ "dots/x": "" });
    home.wire("codex");
    Deno.renameSync(home.at(".codex"), home.at("dots/codex"));
    Deno.symlinkSync("dots/codex", home.at(".codex"));
    assertEquals(home.wire("codex").changes, []);
    assertEquals(home.wire("codex", { squad: smallSquad(2) }).kept, []);
    assertStringIncludes(home.text("dots/codex/agents/lead.toml"), "Version 2");
  },
);

Deno.test("two harnesses whose folders are linked share one copy", posixOnly, async () => {
  await using home = await homeWith({ ".agents/skills/x": "", ".claude/x": "" });
  Deno.symlinkSync("../.agents/skills", home.at(".claude/skills"));
  const before = home.snapshot();
  for (const id of ["claude", "codex"]) assertEquals(home.wire(id).kept, []);
  home.unwire("claude");
  assertEquals(home.wire("codex").changes, []);
  home.unwire("codex");
  assertEquals(home.snapshot(), before);
});

Deno.test("a hard link into the dotfiles stays one file", posixOnly, async () => {
  await using home = await homeWith({ "dots/claude.json": "{}" });
  Deno.linkSync(home.at("dots/claude.json"), home.at(".claude.json"));
  home.wire("claude");
  assert(home.parsed("dots/claude.json").mcpServers.graphyloop);
  home.unwire("claude");
  assertEquals(home.text("dots/claude.json"), "{}");
});

Deno.test("a dry run foresees a read-only config", posixOnly, async () => {
  await using home = await homeWith({ ".gemini/settings.json": "{}" });
  Deno.chmodSync(home.at(".gemini/settings.json"), 0o444);
  assertMatch(home.wire("gemini", { dryRun: true }).error, /it is read-only/);
});

Deno.test("neither a parser's message nor the manifest repeats a key from a config", async () => {
  const config = '{"env": {"KEY": "hunter2secret"}, "mcpServers": { }}';
  await using home = await homeWith({
    ".codex/config.toml": "key = hunter2secret\n",
    ".claude.json": config,
  });
  assertMatch(home.wire("codex").error, /at line 1: Invalid float$/);
  home.wire("claude");
  assert(!home.text(".graphyloop/manifest.json").includes("hunter2"));
  home.unwire("claude");
  assertEquals(home.text(".claude.json"), config);
});

Deno.test("our markers in the user's code fence are an example, and stay", async () => {
  const mine = "Mine\n```md\n<!-- graphyloop:begin -->\nexample\n<!-- graphyloop:end -->\n```\n";
  await using home = await homeWith({ ".codex/AGENTS.md": mine });
  home.wire("codex");
  assertStringIncludes(home.text(".codex/AGENTS.md"), `${mine}\n<!-- graphyloop:begin -->`);
  home.unwire("codex");
  assertEquals(home.text(".codex/AGENTS.md"), mine);
});

Deno.test("a hook that a merge has doubled is removed both times", async () => {
  await using home = await homeWith({ ".claude/settings.json": "{}" });
  home.wire("claude");
  const settings = home.parsed(".claude/settings.json");
  settings.hooks.Stop.push(settings.hooks.Stop[0]);
  home.put({ ".claude/settings.json": JSON.stringify(settings) });
  home.unwire("claude");
  assertEquals(home.parsed(".claude/settings.json"), {});
});
