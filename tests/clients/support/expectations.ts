import { assert, assertEquals } from "@std/assert";
import { loadSquad } from "../../../src/harnesses/squad/prompts.ts";
import type { Client } from "./clients.ts";
import { jsonIn, type Rig } from "./rig.ts";
import type { ModelRequest } from "./scripted_model.ts";

export const SQUAD = loadSquad();

/** A prompt's longest line, which shows that the prompt is present however a client wraps it. */
export function signature(prompt: string): string {
  return prompt.split("\n").reduce((longest, line) =>
    line.length > longest.length ? line : longest
  );
}

/** Asserts that the model can read every one of these texts. */
export function assertShown({ text }: ModelRequest, expected: string[]): void {
  assert(expected.length > 0);
  assertEquals(expected.filter((part) => !text.includes(part)), [], "The model was not shown");
}

/** Runs a GraphyLoop command that must succeed. */
export async function succeed(project: Rig, ...args: string[]): Promise<void> {
  const { code, stdout, stderr } = await project.cli(args);
  assertEquals(code, 0, stdout + stderr);
}

/**
 * Stores a memory in one conversation and finds it in another, started from a subfolder.
 * Returns the first request to the model.
 */
export async function assertRemembers(
  project: Rig,
  client: Client,
  { args = [], toolArgs = {} } = {},
) {
  const content = "Prices are stored in cents, never as floats";
  const first = await project.converse(client, [
    client.call("memory_store", { content, type: "decision", ...toolArgs }),
  ], { args });
  await project.write({ "src/price.js": "" });
  const second = await project.converse(client, [
    client.call("memory_search", { query: "how is a price stored?", ...toolArgs }),
  ], { args, cwd: `${project.root}/src` });
  const found = jsonIn(second.results[0]).results.map(({ id, content }) => ({ id, content }));
  assertEquals(found, [{ id: jsonIn(first.results[0]).id, content }]);
  // The project's own store holds it, not one beside the home or the plugin.
  assertEquals((await project.json(["memory", "search", "cents"])).results[0].content, content);
  return first.requests[0];
}
