import { assertEquals } from "@std/assert";
import { join } from "node:path";
import { scratch } from "../support/scratch.ts";

const OURS = { "~/.graphyloop/vault/*": "deny" };
const CASES = [
  ["claude", ".claude/settings.json", '{ "permissions": {"deny": [ "Read(.env)" ]} }\r\n', {
    deny: ["Read(.env)", "Read(~/.graphyloop/vault/**)", "Edit(~/.graphyloop/vault/**)"],
  }],
  ["opencode", ".config/opencode/opencode.json", '{"permission":  "allow"}', {
    "*": "allow",
    external_directory: OURS,
  }],
  ["kilo", ".config/kilo/kilo.json", '{\n\t"permission": { "external_directory": "ask" }\n}\n', {
    external_directory: { "*": "ask", ...OURS },
  }],
];

for (const [harness, file, text, rules] of CASES) {
  Deno.test(`${harness} gets a rule against the vault after the user's own, and loses only that`, async () => {
    await using project = await scratch();
    const path = join(project.home, file);
    await project.write({ [path]: text });
    for (const command of ["install", "update"]) {
      assertEquals((await project.cli([command, "--harness", harness])).code, 0);
      const { permission, permissions } = JSON.parse(await project.read(path));
      assertEquals(JSON.stringify(permission ?? permissions), JSON.stringify(rules));
    }
    await project.cli(["uninstall"]);
    assertEquals(await project.read(path), text);
  });
}
