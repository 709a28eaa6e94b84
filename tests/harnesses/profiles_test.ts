// The suite that every profile passes. A new profile needs no test of its own.
import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse as parseYaml } from "yaml";
import { Draft } from "../../src/harnesses/install/plan/draft.ts";
import { layoutAt, piecesFor } from "../../src/harnesses/install/plan/pieces.ts";
import { HARNESSES } from "../../src/harnesses/list.ts";
import { renderAgent, renderCommand } from "../../src/harnesses/squad/render.ts";
import { loadSquad } from "../../src/harnesses/squad/prompts.ts";
import { supportTables } from "../../scripts/support_table.ts";
import { homeWith, smallSquad, snapshot } from "./support.ts";

const OWN_SETTINGS = {
  jsonc: '\uFEFF{\r\n\t// work laptop\r\n\t"theme": "dark", /* eyes */\r\n\t"hooks": { },\r\n}',
  json5: "// mine\n{ agents: { list: [ 'a', ], }, port: 0x10 }\n",
  toml: "# mine\nmodel = \"x\"\n\n[mcp_servers.other] # kept\ncommand = 'y'\n# the end",
  yaml: "# mine\n- id: other\n  config: !!js process.env.X\n",
  markdown: "# My rules\r\n\r\nBe brief.",
};

function piecesOf(harness, home, project?: string) {
  const site = { harness, machine: home.machine, project, bin: "graphyloop" };
  return piecesFor(site, smallSquad(), new Draft(project ?? home.home, false));
}

for (const harness of HARNESSES) {
  for (const place of ["home", "project"]) {
    for (const furnished of [true, false]) {
      const kind = `${furnished ? "a used" : "an empty"} ${place}`;
      Deno.test(`install, reinstall, update and uninstall of ${harness.id} restore ${kind}`, async () => {
        await using home = await homeWith();
        const project = place === "project" ? home.root : undefined;
        const { parts, files } = piecesOf(harness, home, project);
        if (furnished) {
          home.put(
            Object.fromEntries(parts.map(({ path, format }) => [path, OWN_SETTINGS[format]])),
          );
          home.put(Object.fromEntries(files.map(({ path }) => [`${path}.mine`, "mine"])));
        }
        const before = snapshot(home.dir);
        const { error, changes } = home.wire(harness.id, { project });
        assertEquals(error, undefined);
        const paths = new Set([...parts, ...files].map(({ path }) => path));
        assertEquals(new Set(changes.map(({ path }) => path)), paths);
        assertEquals(home.wire(harness.id, { project }).changes, []);
        const updated = home.wire(harness.id, { project, squad: smallSquad(2) });
        assertEquals([updated.error, updated.kept], [undefined, []]);
        assertEquals(updated.changes.length > 0, paths.size > 1);
        assertEquals(home.unwire(harness.id, { project }).error, undefined);
        const after = Object.entries(snapshot(home.dir))
          .filter(([path]) => !/^home\/.graphyloop($|\/backups)/.test(path) || path in before);
        assertEquals(Object.fromEntries(after), before);
      });
    }
  }
}

for (const place of ["home", "project"]) {
  Deno.test(`harnesses agree on the files they share in a ${place}, which go with the last`, async () => {
    await using home = await homeWith();
    const project = place === "project" ? home.root : undefined;
    for (const { id } of HARNESSES) assertEquals(home.wire(id, { project }).kept, []);
    for (const { id } of HARNESSES) {
      assertEquals(home.wire(id, { project }).changes, [], `${id} lost something`);
      home.unwire(id, { project });
    }
    assertEquals(snapshot(project ?? home.home), {});
  });
}

Deno.test("every agent of every profile parses, pins no model and restricts readers", () => {
  const { agents } = loadSquad();
  for (const { id, user } of HARNESSES.filter(({ user }) => user.agents)) {
    for (const agent of agents) {
      const [name, text] = renderAgent(agent, user.agents.format);
      const header = name.endsWith(".toml") ? parseToml(text) : parseYaml(text.split("---\n")[1]);
      assertEquals([header.description, header.model], [agent.description, undefined]);
      const { tools, permission, sandbox_mode, readonly } = header;
      const limit = tools ?? permission ?? sandbox_mode ?? (readonly || undefined);
      assertEquals(limit !== undefined, agent.access !== "write", `${id} ${name}`);
      if (tools && agent.access === "read") {
        assert(!/edit|write|replace|bash|shell|execute|secrets_set/i.test(String(tools)), text);
      }
    }
  }
});

Deno.test("OpenCode's agents have only the fields that let it start", () => {
  const { format } = HARNESSES.find(({ id }) => id === "opencode").user.agents;
  const header = parseYaml(renderAgent(smallSquad().agents[1], format)[1].split("---\n")[1]);
  assertEquals(Object.keys(header), ["description", "mode", "permission"]);
  assertEquals([header.permission.edit, header.permission.bash], ["deny", "deny"]);
});

Deno.test("a prompt stays text inside TOML", () => {
  const body = 'A \\n path C:\\new, """quotes""", \'\'\' and $& at the end "';
  const [, text] = renderCommand({ name: "x", description: 'say "hi"', body }, "toml");
  assertEquals({ ...parseToml(text) }, { description: 'say "hi"', prompt: body });
});

Deno.test("each system's paths are worked out from any other", () => {
  const serverFile = (id, os, home, variables = {}) => {
    const harness = HARNESSES.find((known) => known.id === id);
    const { layout, locate } = layoutAt({ harness, machine: { os, home, variables } });
    return locate(layout.server.files.at(-1));
  };
  const ann = "C:\\Users\\Ann Lee (Ops)";
  assertEquals(serverFile("claude", "windows", ann), `${ann}\\.claude.json`);
  assertEquals(serverFile("zed", "windows", ann), `${ann}\\AppData\\Roaming\\Zed\\settings.json`);
  assertEquals(
    serverFile("vscode", "windows", ann, { APPDATA: "D:\\R" }),
    "D:\\R\\Code\\User\\mcp.json",
  );
  assertEquals(serverFile("opencode", "windows", ann), `${ann}\\.config\\opencode\\opencode.json`);
  assertEquals(
    serverFile("trae", "darwin", "/U"),
    "/U/Library/Application Support/Trae/User/mcp.json",
  );
  assertEquals(serverFile("zed", "darwin", "/U"), "/U/.config/zed/settings.json");
  assertEquals(
    serverFile("vscode", "linux", "/h", { XDG_CONFIG_HOME: "/x" }),
    "/x/Code/User/mcp.json",
  );
  assertEquals(
    serverFile("claude", "linux", "/h", { CLAUDE_CONFIG_DIR: "~/w" }),
    "/h/w/.claude.json",
  );
  assertEquals(
    serverFile("gemini", "linux", "/$&", { GEMINI_CLI_HOME: "/g" }),
    "/g/.gemini/settings.json",
  );
  assertEquals(serverFile("codex", "linux", "/$&"), "/$&/.codex/config.toml");
});

Deno.test("docs/harnesses.md has the current tables", () => {
  const page = Deno.readTextFileSync(new URL("../../docs/harnesses.md", import.meta.url));
  assertNotEquals(
    page.replaceAll("\r\n", "\n").indexOf(supportTables()),
    -1,
    "Run `deno task docs`",
  );
});
