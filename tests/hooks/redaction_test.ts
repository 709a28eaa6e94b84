import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { hooked, SCOPE } from "./support.ts";

Deno.test("a hook redacts what it hands the engine", async () => {
  await using project = await hooked();
  const secret = "plum-Orchard-8841-zebra";
  await project.write({ ".env": `DB_PASSWORD=${secret}\n` });
  await project.window(`chat-${secret}`).say("/grind");
  using database = new DatabaseSync(join(project.root, ".git", "graphyloop", "state.db"));
  const ids = database.prepare("SELECT id FROM conversations").all().map(({ id }) => id);
  assertEquals(ids.length, 1);
  assertStringIncludes(ids[0], "chat-[redacted:DB_PASSWORD]");
});

Deno.test("edits are guarded in a project whose own path holds a secret's value", async () => {
  await using project = await hooked();
  const secret = project.root.slice(-16).replace(/^\W+/, "");
  await project.write({ ".env": `DB_PASSWORD='${secret}'\n` });
  const window = project.window();
  await window.call("scope_set", SCOPE);
  assertEquals(await window.edit("src/a.ts"), undefined);
  assertStringIncludes(await window.edit("docs/a.md"), 'Cannot edit "docs/a.md"');
  assert(!(await window.edit(`docs/${secret}`)).includes(secret));
});
