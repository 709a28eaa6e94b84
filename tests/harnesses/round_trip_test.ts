// Generated configs, in the spellings that people and programs leave behind.
import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { Document } from "../../src/harnesses/install/edit/document.ts";
import { valueAt } from "../../src/harnesses/install/edit/editor.ts";
import { Draft } from "../../src/harnesses/install/plan/draft.ts";
import { piecesFor } from "../../src/harnesses/install/plan/pieces.ts";
import { planSharedFiles } from "../../src/harnesses/install/plan/shared_files.ts";
import { formatManifest, parseManifest } from "../../src/harnesses/install/manifest.ts";
import { harnessNamed } from "../../src/harnesses/install/choose.ts";
import { homeWith, smallSquad } from "./support.ts";

const RUNS = Number(Deno.env.get("GRAPHYLOOP_RUNS") ?? 120);
const pick = fc.constantFrom;
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const some = (choices) => fc.shuffledSubarray(choices).chain((chosen) => fc.tuple(...chosen));

const gap = pick(
  "",
  " ",
  "\n",
  "\n  ",
  "\n\t",
  "\n\n",
  " // note, }\n",
  " /* a: [ */ ",
  "\n  // é😀\n  ",
);
const scalar = pick("1", "true", "null", '"a//b"', '"\\"}"', "[]", "{}", "[ 1,\n2 ]", "1e3");

function container(open: string, close: string, members) {
  const spaced = members.map((member) => joined(gap, member, gap));
  return fc.tuple(some(spaced), fc.boolean(), gap).map(([texts, trailing, end]) =>
    open + texts.join(",") + (trailing && texts.length ? "," : "") + end + close
  );
}

function object(fields, name = (key) => pick(`"${key}"`)) {
  const members = Object.entries(fields).map(([key, value]) =>
    joined(name(key), pick(":", " : "), value)
  );
  return container("{", "}", members);
}

const servers = object({
  other: object({ command: scalar }),
  graphyloop: object({ command: pick('"old"'), env: pick('{"A":"b"}'), args: pick("[ ]") }),
});
const ownHook = pick('{"hooks":[{"type":"command","command":"say done"}]}');
const jsonc = joined(
  gap,
  fc.oneof({ weight: 1, arbitrary: pick("") }, {
    weight: 15,
    arbitrary: object({
      a: scalar,
      mcpServers: fc.oneof(servers, servers, pick("null")),
      hooks: object({ SessionStart: container("[", "]", [ownHook]), Other: scalar }),
    }),
  }),
  gap,
);
const loose = (key) => pick(key, `'${key}'`, `"${key}"`);
const json5 = joined(
  gap,
  object({ a: pick("'it\\'s // x'", "+.5"), mcp: object({ servers, b: scalar }, loose) }, loose),
  gap,
);

const end = pick("\n", "\n\n", " # note\n", "\n# [mcp_servers.graphyloop]\n", "\n\n\n# é😀\n\n");
const rows = (...choices) =>
  some(choices.map((row) => joined(row, end))).map((all) => all.join(""));
const topRows = rows(
  pick('model = "😀"'),
  pick('text = """\n[mcp_servers.graphyloop]\n"""'),
  pick("when=1979-05-27"),
);
const tables = (...more) =>
  rows(pick("[a]\nb = [\n 1, # one\n]"), pick("[[list]]\nx = {y = 1}"), ...more);
const toml = fc.oneof(
  joined(
    topRows,
    tables(
      pick("[mcp_servers]", '[mcp_servers]\nx = { command = "y" }'),
      pick('[mcp_servers.o]\ncommand = "o"'),
    ),
  ),
  joined(
    topRows,
    tables(
      pick(
        "[mcp_servers.\"graphyloop\"]\ncommand = 'old'",
        "  [ mcp_servers . graphyloop ]\n  args = [\n 'x',\n ]",
      ),
      pick('[mcp_servers.graphyloop.env]\nA = "b"'),
    ),
  ),
  joined(
    topRows,
    tables(
      pick(
        '[mcp_servers]\ngraphyloop = { command = "old" }',
        '[mcp_servers]\ngraphyloop.command = "old"',
      ),
    ),
  ),
  joined(
    topRows,
    pick("mcp_servers = {}", 'mcp_servers = { o = {command="o"} }', 'mcp_servers.o.command = "o"'),
    end,
    tables(),
  ),
);

const yamlEnd = pick("\n", "\n\n", "\n# note - x\n");
const yamlItems = some([
  "- id: a # note",
  "- insert:\n    - id: b\n      config: !!js x.y",
  "- { id: c }",
  "-\n  text: |\n    - one\n    # two",
].map((item) => joined(pick(item), yamlEnd))).map((items) => items.join(""));
const yaml = joined(
  pick("", "# head\n", "---\n", "# head\n\n"),
  fc.oneof(
    yamlItems,
    yamlItems.map((text) => text.replace(/^(?=.)/gm, "  ")),
    joined(pick("[]", "[ ]", "[] # none", "[{id: a}, b]", "[\n  a,\n]"), yamlEnd),
  ),
);
const markdown = fc.array(pick("# T", "\n", "\n\n", " ", "é😀", "<!-- x -->", "$&")).map((all) =>
  all.join("")
);

/** As editors on each system save it. */
const saved = (text) =>
  fc.tuple(text, fc.boolean(), fc.boolean(), fc.boolean()).map(([plain, crlf, bom, cut]) => {
    const body = cut ? plain.replace(/\n$/, "") : plain;
    return (bom ? "\uFEFF" : "") + (crlf ? body.replaceAll("\n", "\r\n") : body);
  });

function isWithin(original: string, longer: string): boolean {
  let at = 0;
  return original.split("").every((unit) => (at = longer.indexOf(unit, at) + 1) > 0);
}

const CASES = [
  ["JSONC", "gemini", ".gemini/settings.json", jsonc],
  ["JSON5", "openclaw", ".openclaw/openclaw.json", json5],
  ["TOML", "codex", ".codex/config.toml", toml],
  ["YAML", "dsh", ".dsh/cordis.patch.yml", yaml],
  ["Markdown", "codex", ".codex/AGENTS.md", markdown],
];

for (const [name, id, file, texts] of CASES) {
  Deno.test(`install, update and uninstall give back any ${name} file byte for byte`, async () => {
    await using home = await homeWith();
    const path = home.at(file);
    const property = fc.property(saved(texts), (original: string) => {
      const draft = new Draft(home.home, false);
      draft.write(path, original);
      let manifest = parseManifest(undefined, "");
      const sync = (bin?: string, squad = smallSquad()) => {
        const site = { harness: harnessNamed(id), machine: home.machine, bin };
        const parts = bin ? piecesFor(site, squad, draft).parts.filter((p) => p.path === path) : [];
        const kept = [];
        const planning = { draft, manifest, owner: id, force: false, skip: [], kept };
        planSharedFiles({ ...planning, isObsolete: () => false }, parts);
        manifest = parseManifest(formatManifest(manifest), "");
        assertEquals(kept, []);
        for (const { kind, key, value, format } of parts) {
          const found = new Document(path, format, draft.read(path)).get(key);
          if (kind === "fields") assertEquals(valueAt(found, ["command"]), bin);
          else if (kind !== "item") assertEquals(found, value);
          else {
            const ours = parts.filter((part) => part.key.join() === key.join());
            assertEquals(found.slice(-ours.length), ours.map((part) => part.value));
          }
        }
        return draft.read(path);
      };
      const installed = sync("/a/graphyloop");
      // Unless a value had to be replaced, installing only inserts.
      if (!/old|"args"|args =|null|\[ ?\]\s*$/.test(original)) {
        assert(isWithin(original, installed), installed);
      }
      assertEquals(sync("/a/graphyloop"), installed);
      sync('/b\'s "new"\\graphyloop', smallSquad(2));
      assertEquals(sync(), original);
    });
    await fc.assert(property, { seed: 8, numRuns: RUNS });
  });
}
