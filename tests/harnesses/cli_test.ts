import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Document } from "../../src/harnesses/install/edit/document.ts";
import { restrictedTools, WATCHED_TOOLS } from "../../src/harnesses/squad/tools.ts";
import { connect } from "../support/mcp.ts";
import { BIN, exec } from "../support/scratch.ts";
import { homeWith, snapshot } from "./support.ts";

const posixOnly = { ignore: Deno.build.os === "windows" };
const idsOf = ({ harnesses }) => harnesses.map(({ id }) => id);

Deno.test("with no harness found, install wires four, and uninstall leaves nothing", async () => {
  await using home = await homeWith();
  assertEquals((await home.json(["update", "--check"])).status, "not-installed");
  assertEquals((await home.cli(["doctor"])).code, 1);
  assertEquals(idsOf(await home.json(["install"])), ["claude", "codex", "opencode", "cursor"]);
  assertEquals((await home.json(["update", "--check"])).status, "up-to-date");
  const { executable } = await home.json(["uninstall", "--harness", "claude,codex"]);
  assertEquals(executable, undefined);
  assert(existsSync(home.at(".agents/skills/swarm-memory/SKILL.md")));
  await home.cli(["uninstall"]);
  assertEquals(home.snapshot(), {});
});

Deno.test("a dry run prints a diff without the user's keys, and writes nothing", async () => {
  const key = `sk-ant-api03-${"x7Qp".repeat(20)}`;
  const own = `{"mcpServers":{"a":{"env":{"PIN":"opensesame"}}},"primaryApiKey":"${key}"}`;
  await using home = await homeWith({ ".claude.json": own });
  const before = home.snapshot();
  const { code, stdout } = await home.cli(["install", "--dry-run"]);
  assertEquals(code, 0);
  assertMatch(stdout, /--- ~\/.claude.json\n\+\+\+ ~\/.claude.json\n@@.*\n-.*\n\+.*"graphyloop"/);
  assert(!stdout.includes(key) && !stdout.includes("opensesame"), stdout);
  assertEquals(home.snapshot(), before);
  assert(!existsSync(home.at(".graphyloop")));
});

Deno.test("one broken harness fails the command but not the others", async () => {
  await using home = await homeWith({ ".claude.json": "{", ".codex/config.toml": "" });
  const { code, stdout } = await home.cli(["install"]);
  assertEquals(code, 1);
  assertMatch(stdout, /✗ Claude Code[^]*at line 1[^]*✓ Codex/);
  assertEquals(idsOf(await home.json(["doctor"])), ["codex"]);
});

Deno.test("an unknown harness is wrong usage", async () => {
  await using home = await homeWith();
  const { code, stderr } = await home.cli(["install", "--harness", "claud"]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, 'did you mean "claude"');
});

Deno.test("a relocated harness is found again from a shell without the variable", async () => {
  await using home = await homeWith({ ".claude": "a plain file" });
  const before = home.snapshot();
  const env = { CLAUDE_CONFIG_DIR: home.at("work-profile") };
  assert((await home.json(["install", "--harness", "claude"], { env })).ok);
  assert(home.parsed("work-profile/.claude.json").mcpServers.graphyloop);
  assert((await home.json(["doctor"])).ok);
  await home.cli(["uninstall"]);
  assertEquals(home.snapshot(), before);
});

Deno.test("--home ignores variables that describe the real home", async () => {
  await using home = await homeWith();
  const other = join(home.dir, "other");
  await home.cli(["install", "--home", other, "--harness", "codex"], {
    env: { CODEX_HOME: home.at("x") },
  });
  assert(existsSync(join(other, ".codex/config.toml")));
  assertEquals(home.snapshot(), {});
});

Deno.test("skipped parts stay skipped at an update", async () => {
  await using home = await homeWith();
  const flags = ["--skip-agents", "--skip-workflow", "--no-config-merge"];
  const { stdout } = await home.cli(["install", "--harness", "claude", ...flags]);
  assertStringIncludes(stdout, '"mcpServers"');
  await home.cli(["update"]);
  const names = [...Deno.readDirSync(home.at(".claude"))].map(({ name }) => name).sort();
  assertEquals([names, existsSync(home.at(".claude.json"))], [["commands", "skills"], false]);
});

Deno.test(
  "server and hook work without PATH once the download is deleted",
  posixOnly,
  async () => {
    await using scratch = await homeWith();
    const HOME = join(scratch.dir, "Ann O'Lee (Ops)");
    const download = join(scratch.dir, "download");
    Deno.copyFileSync(BIN, download);
    const options = { cwd: scratch.root, env: { ...scratch.env, HOME, PATH: "/usr/bin:/bin" } };
    const { stdout } = await exec(download, ["install", "--harness", "claude"], options);
    assertStringIncludes(stdout, "is not on your PATH");
    Deno.removeSync(download);
    const doctor = await exec(join(HOME, ".local/bin/graphyloop"), ["doctor", "--json"], options);
    const [{ written, connected, problems }] = JSON.parse(doctor.stdout).harnesses;
    assertEquals([written, connected, problems], [true, true, []]);
  },
);

Deno.test(
  "under Homebrew, its stable path is registered and never removed",
  posixOnly,
  async () => {
    await using home = await homeWith({ "brew/opt/x": "" });
    const poured = home.at("brew/Cellar/graphyloop/1.0.0/bin/graphyloop");
    Deno.mkdirSync(dirname(poured), { recursive: true });
    Deno.copyFileSync(BIN, poured);
    Deno.symlinkSync("../Cellar/graphyloop/1.0.0", home.at("brew/opt/graphyloop"));
    await exec(poured, ["install", "--harness", "amazonq"], { env: home.env });
    const { command } = home.parsed(".aws/amazonq/mcp.json").mcpServers.graphyloop;
    assertEquals(command, home.at("brew/opt/graphyloop/bin/graphyloop"));
    assert(!existsSync(home.at(".graphyloop/bin")));
    await home.cli(["uninstall"]);
    assert(existsSync(command));
  },
);

Deno.test("doctor tells written, connected and trusted apart, and its repair works", async () => {
  await using home = await homeWith();
  const { executable } = await home.json(["install", "--harness", "gemini", "--harness", "codex"]);
  const states = async () =>
    (await home.json(["doctor"])).harnesses.map((h) => [h.written, h.connected, h.trusted]);
  home.put({ ".gemini/trustedFolders.json": JSON.stringify({ [home.dir]: "TRUST_FOLDER" }) });
  Deno.removeSync(home.at(".codex/agents/chadi-explorer.toml"));
  assertEquals(await states(), [[true, true, true], [false, true, false]]);
  assertEquals((await home.json(["update", "--check"])).status, "incomplete");

  Deno.removeSync(executable.path);
  const { code, stdout } = await home.cli(["doctor"]);
  assertEquals(code, 1);
  assertMatch(stdout, /Cannot connect to .*\n.*Run "graphyloop update"/);
  await home.cli(["update"]);
  assertEquals((await states())[0], [true, true, true]);
});

Deno.test("doctor starts the command that is registered, not the one we wrote", async () => {
  await using home = await homeWith();
  await home.cli(["install", "--harness", "amazonq"]);
  const entry = { command: home.at("gone"), args: ["mcp"] };
  home.put({ ".aws/amazonq/mcp.json": JSON.stringify({ mcpServers: { graphyloop: entry } }) });
  assertEquals((await home.json(["doctor"])).harnesses[0].connected, false);
});

Deno.test("--project writes files that a team can commit, and takes them back", async () => {
  await using home = await homeWith({}, { git: true });
  await home.cli(["install", "--project", ".", "--harness", "claude", "--harness", "opencode"]);
  await home.commit();
  assertEquals(
    JSON.parse(await home.read(".mcp.json")).mcpServers.graphyloop.command,
    "graphyloop",
  );
  assert(!(await home.git("show")).includes(home.dir));
  assertEquals(home.snapshot(), {});
  await home.cli(["uninstall", "--project", "."]);
  assertEquals(snapshot(home.root), {});
});

Deno.test(
  "a kill at any point leaves configs valid, and the next command recovers",
  posixOnly,
  async () => {
    const configs = {
      ".claude.json": ["jsonc", '{"a":1}'],
      ".codex/config.toml": ["toml", "a = 1\n"],
    };
    const texts = Object.fromEntries(
      Object.entries(configs).map(([path, [, text]]) => [path, text]),
    );
    let interrupted = 0;
    const moments = [
      ".graphyloop/bin",
      ".claude",
      ".claude/commands/graph.md",
      ".claude/settings.json",
    ]
      .concat(".agents/skills", ".codex/AGENTS.md");
    for (const moment of moments) {
      await using home = await homeWith(texts);
      const before = home.snapshot();
      const args = ["install", "--harness", "all"];
      const child = new Deno.Command(BIN, { args, env: home.env, clearEnv: true, stdout: "null" })
        .spawn();
      let running = true;
      const status = child.status.finally(() => running = false);
      while (running && !await Deno.stat(home.at(moment)).catch(() => false));
      if (running) child.kill("SIGKILL");
      await status;
      if (existsSync(home.at(".graphyloop/install.journal"))) interrupted++;
      for (const [path, [format]] of Object.entries(configs)) {
        assertEquals(new Document(path, format, home.text(path)).get(["a"]), 1);
      }
      assert((await home.json(["uninstall"])).ok);
      assertEquals(home.snapshot(), before, `killed once ${moment} appeared`);
    }
    assert(interrupted > 0, "no kill landed inside a transaction");
  },
);

Deno.test("installs that run at once lose none of each other's records", async () => {
  await using home = await homeWith();
  const ids = ["codex", "gemini", "zed"];
  await Promise.all(ids.map((id) => home.cli(["install", "--harness", id])));
  assertEquals(idsOf(await home.json(["uninstall"])).sort(), ids);
  assertEquals(home.snapshot(), {});
});

Deno.test("plugin build writes three packages, and only into an empty folder", async () => {
  await using home = await homeWith();
  assertEquals((await home.json(["plugin", "build", "out"])).packages.length, 3);
  const server = JSON.parse(await home.read("out/agent-plugin/mcp.json")).mcpServers.graphyloop;
  assertEquals([server.command, server.args], ["graphyloop", ["mcp"]]);
  assertStringIncludes(
    await home.read("out/claude/graphyloop/agents/chadi-explorer.md"),
    "mcp__plugin_graphyloop_graphyloop__code_context",
  );
  assertStringIncludes(await home.read("out/gemini/commands/graph.toml"), "{{args}}");
  assertEquals((await home.json(["plugin", "build", "out"])).code, "conflict");
});

Deno.test("skills_status reports the user's and the project's skills, and what is missing", async () => {
  await using home = await homeWith({ ".claude/skills/swarm-memory/SKILL.md": "" }, { git: true });
  await home.write({ ".agents/skills/ours/SKILL.md": "", ".agents/skills/empty/x": "" });
  await using server = await connect(home);
  const { installed, bundled, roots } = await server.call("skills_status");
  assertEquals([installed, bundled.installed], [["ours", "swarm-memory"], ["swarm-memory"]]);
  assert(bundled.missing.includes("graphyloop-waves"));
  assertEquals(roots.map(({ count }) => count), [1, 1]);
});

Deno.test("agents and hooks name only the server's tools, and readers get no others that write", async () => {
  await using home = await homeWith();
  await using server = await connect(home);
  const { tools } = await server.client.listTools();
  const names = tools.map(({ name }) => name);
  const granted = restrictedTools({ body: names.map((name) => `\`${name}\``).join(" ") });
  assertEquals([...granted, ...WATCHED_TOOLS].filter((name) => !names.includes(name)), []);
  const writing = tools.filter(({ annotations }) => !annotations.readOnlyHint);
  assertEquals(
    granted.filter((name) => writing.some((tool) => tool.name === name)),
    ["memory_store", "task_record", "verify", "insight"],
  );
});

Deno.test("when the program moves, every harness follows and the old copy goes", async () => {
  await using home = await homeWith();
  const first = await home.json(["install", "--harness", "amazonq"]);
  const moved = await home.json([
    "install",
    "--harness",
    "zed",
    "--graphyloop-dir",
    home.at("opt"),
  ]);
  assertEquals(
    home.parsed(".aws/amazonq/mcp.json").mcpServers.graphyloop.command,
    moved.executable.path,
  );
  assert(!existsSync(first.executable.path));
  await home.cli(["uninstall"]);
  assertEquals(home.snapshot(), {});
});

Deno.test("doctor asks model endpoints only when told to", async () => {
  await using home = await homeWith();
  assertEquals((await home.json(["doctor"])).models, undefined);
  assertEquals((await home.json(["doctor", "--models"])).models, []);
});

Deno.test("what one update skips, the next brings up to date", async () => {
  await using home = await homeWith();
  await home.cli(["install", "--harness", "claude"]);
  const agent = home.at(".claude/agents/chadi-explorer.md");
  Deno.removeSync(agent);
  await home.cli(["update", "--skip-agents"]);
  assert(!existsSync(agent));
  await home.cli(["update"]);
  assert(existsSync(agent));
  const { error } = await home.json(["update", "--harness", "codex"]);
  assertStringIncludes(error, "Codex is not wired");
});

Deno.test("a dry run hides the variables that the user gave our entry", async () => {
  await using home = await homeWith();
  await home.cli(["install", "--harness", "claude"]);
  const config = home.parsed(".claude.json");
  config.mcpServers.graphyloop.env = { DB_LOGIN: "correct horse" };
  home.put({ ".claude.json": JSON.stringify(config, null, 2) });
  assertStringIncludes((await home.cli(["uninstall", "--dry-run"])).stdout, '"DB_LOGIN": "…"');
});

Deno.test("a relative config folder means the same place from any other folder", async () => {
  await using home = await homeWith();
  const env = { CLAUDE_CONFIG_DIR: "work" };
  await home.cli(["install", "--harness", "claude"], { cwd: home.home, env });
  assertEquals((await home.json(["update"])).harnesses[0].changes, []);
});

Deno.test("doctor says whether Codex trusts a repository that holds its config", async () => {
  await using home = await homeWith({}, { git: true });
  await home.cli(["install", "--project", ".", "--harness", "codex"]);
  const trusted = async () => (await home.json(["doctor", "--project", "."])).harnesses[0].trusted;
  assertEquals(await trusted(), false);
  const table = `[projects.${JSON.stringify(home.root)}]`;
  home.put({ ".codex/config.toml": `${table}\ntrust_level = "trusted"\n` });
  assertEquals(await trusted(), true);
});
