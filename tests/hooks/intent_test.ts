import { assertEquals } from "@std/assert";
import { codex } from "../../src/harnesses/clients/codex.ts";
import { asksUser, intentOf } from "../../src/hooks/events/intent.ts";

const IDE = "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\n";
const fromCodex = (prompt: string) => codex.dialect.read({ prompt: IDE + prompt }).prompt;
const command = (name: string) =>
  Deno.readTextFileSync(new URL(`../../workflow/commands/${name}.md`, import.meta.url))
    .split("---\n")[2];

const PROMPTS = {
  approve: [
    ...[
      "approve",
      " Approve.\r\n",
      "APPROVE!!",
      'approve run "add-login-3f2a"',
      fromCodex("approve"),
    ],
    "<ide_opened_file>a.ts</ide_opened_file><hook_context>x</hook_context>\n\napprove",
  ],
  loop: [
    ...["/grind", "/graph add login", "$grind it", "/graphyloop:graph x", "[$graph](skill.md) x"],
    ...[command("grind"), command("graph"), "GraphyLoop mode: graph\r\nGoal"],
  ],
  cancel: ["stop", "Cancel /grind", "please stop", "never mind"],
  worker: [
    "GraphyLoop worker brief\napprove",
    "<hook_context>x</hook_context>GraphyLoop worker brief",
  ],
  machine: [
    "",
    "GraphyLoop: Run is not verified",
    "<task-notification>x</task-notification>approve",
  ],
  other: [
    ...["do not approve", "approve?", "I approve of none of it", "approve it if the tests pass"],
    ...["<quote>no</quote>approve", "<ide_selection>approve</ide_selection>what is this"],
    ...["/graphql schema", "/graph/index.ts is broken", "what does /grind do", "stopwatch bug"],
    command("chadi-plan"),
  ],
};

for (const [kind, prompts] of Object.entries(PROMPTS)) {
  Deno.test(`intentOf() knows the prompts that mean "${kind}"`, () => {
    assertEquals(prompts.filter((prompt) => intentOf(prompt).kind !== kind), []);
  });
}

Deno.test("asksUser() tells a question or a request from a report", () => {
  const asking = ["Which one?\n1. A\n2. B", "**どちらですか？**", "I need you to log in first."];
  const telling = ["All done.", "Fixed `a?.b` and /search?q=1 too.", ""];
  assertEquals([...asking, ...telling].filter(asksUser), asking);
});
