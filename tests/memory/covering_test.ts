import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

const TAX = `export function taxOf(cents) {
  return Math.round(cents / 5);
}
${"\n".repeat(30)}
export function labelOf(name) {
  return name.toUpperCase();
}
`;
const FILES = {
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "git --version" } }),
  "shop/tax.js": TAX,
  "shop/cart.js":
    'import { taxOf } from "./tax.js";\n\nexport function total(n) {\n  return n + taxOf(n);\n}\n',
  "other/mail.js": "export function send() {}\n",
};

Deno.test("context and impact bring the notes that cover their code, rules first, and mark stale ones", async () => {
  await using project = await scratch(FILES);
  await using mcp = await connect(project);
  const store = (type, content, ...files) => mcp.call("memory_store", { type, content, files });
  await store("invariant", "Amounts are whole", "shop");
  await store("decision", "Halves go up", "shop/tax.js#taxOf");
  await store("decision", "Capitals are for the printer", "shop/tax.js#labelOf");
  await store("decision", "Delivery is free", "shop/cart.js#total");
  await store("invariant", "Retry twice", "other/mail.js");
  for (let n = 0; n < 15; n++) await store("episode", `Touched it, time ${n}`, "shop/tax.js");

  const { memories } = await mcp.call("code_impact", { targets: ["taxOf"] });
  assertEquals(memories, [
    "(invariant) Amounts are whole",
    "(decision) Halves go up",
    "(decision) Delivery is free",
    "(episode) Touched it, time 14",
  ]);
  const text = await mcp.text("code_context", { query: "labelOf", budget: 400 });
  assertMatch(text, /Memories:\n- \(invariant\) Amounts are whole\n- \(decision\) Capitals/);
  assert(!/Halves|Retry/.test(text) && encode(text).length <= 400, text);

  await project.write({ "shop/tax.js": TAX.replace("round", "floor") });
  assertEquals((await mcp.call("code_impact", { targets: ["taxOf"] })).memories, [
    "(invariant) Amounts are whole",
    "(decision) Delivery is free",
    "(decision, stale) Halves go up",
  ]);
});

Deno.test("a run's requirements come with the code that it changed, until that changes again", async () => {
  await using project = await scratch(FILES);
  await using mcp = await connect(project);
  const notesOn = async (path: string) =>
    (await mcp.call("code_impact", { targets: [path] })).memories?.join("\n");
  await mcp.call("task_distribute", { goal: "Tax", tasks: [{ id: "tax", checks: ["test"] }] });
  const scope = { behavior: "A tenth is added", acceptance: ["10 gives 11"], confidence: 1 };
  await mcp.call("scope_set", { ...scope, paths: ["shop"] });
  assertMatch(
    await notesOn("shop/cart.js"),
    /^\(requirement\) A tenth is added: 10 gives 11 \(open/,
  );
  assertEquals(await notesOn("other/mail.js"), undefined);

  await project.write({ "shop/tax.js": TAX.replace("5", "10") });
  await mcp.call("verify", { taskId: "tax" });
  await mcp.call("task_record", { taskId: "tax", status: "completed" });
  assertEquals(await notesOn("shop/cart.js"), undefined);
  assertStringIncludes(await mcp.text("code_context", { query: "taxOf" }), "(requirement) A tenth");
  await project.write({ "shop/tax.js": TAX });
  assertMatch(await notesOn("shop/tax.js"), /^\(requirement, stale\) .*\(verified run/);
});
