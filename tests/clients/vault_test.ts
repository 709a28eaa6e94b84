import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { dirname } from "node:path";
import { store, VALUE } from "../secrets/support.ts";
import { BIN } from "../support/scratch.ts";
import { succeed } from "./support/expectations.ts";
import { CLIENTS, rig } from "./support/rig.ts";

/** Each client's file reader, and how a user lets it read their home folder. */
const READERS = {
  claude: {
    read: (file_path) => ({ tool: "Read", args: { file_path } }),
    options: (home) => ({ args: ["--add-dir", home] }),
  },
  opencode: {
    read: (filePath) => ({ tool: "read", args: { filePath } }),
    options: () => ({}),
    settings: ".config/opencode/opencode.json",
  },
  gemini: {
    read: (file_path) => ({ tool: "read_file", args: { file_path } }),
    options: (home) => ({ args: ["--include-directories", home] }),
  },
};

for (const [id, { read, options, settings }] of Object.entries(READERS)) {
  Deno.test(`${id} cannot read the vault while GraphyLoop is installed`, async () => {
    const client = CLIENTS[id];
    await using project = await rig(client);
    if (settings) {
      const path = `${project.home}/${settings}`;
      const allowing = { ...JSON.parse(await project.read(path)), permission: "allow" };
      await project.write({ [path]: JSON.stringify(allowing) });
    }
    await store(project, { MY_TOKEN: VALUE });
    const { storeFile } = await project.json(["secrets", "status"]);
    const note = `${project.home}/note.txt`;
    await project.write({ [note]: "An ordinary note" });
    const converse = (...steps) => project.converse(client, steps, options(project.home));

    await succeed(project, "install", "--harness", id);
    const search = {
      tool: "Grep",
      args: { pattern: "value", path: dirname(storeFile), output_mode: "content" },
    };
    const { results, requests } = await converse(
      read(storeFile),
      read(note),
      ...id === "claude" ? [search, client.write(`${storeFile}.new`, "x")] : [],
    );
    assertMatch(results[0], /denied|prevents|vault holds/i);
    assertStringIncludes(results[1], "An ordinary note");
    assert(!JSON.stringify(requests).includes(VALUE));
    if (id === "claude") assertMatch(results[3], /denied/i);

    await succeed(project, "uninstall");
    assertStringIncludes((await converse(read(storeFile))).results[0], VALUE);
  });
}

Deno.test("secrets exec tells Claude Code's capture file from a file of the user's", async () => {
  const { claude } = CLIENTS;
  await using project = await rig(claude, { dump: `key ${VALUE}\n` });
  await store(project, { MY_TOKEN: VALUE });
  const { results } = await project.converse(
    claude,
    ["", "2> /dev/null", "> out"].map((end) =>
      claude.shell(`${BIN} secrets exec -- cat dump ${end}; echo "code $?"`)
    ),
  );
  for (const result of results.slice(0, 2)) {
    assertMatch(result, /key \[redacted:MY_TOKEN\].*code 0/s);
  }
  assertEquals(await project.read("out"), `key ${VALUE}\n`);
});
