import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { hooked, SCOPE } from "./support.ts";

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
