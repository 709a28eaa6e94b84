import { parseSource } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { decodeLossily } from "../../../lib/text/decode.ts";

/** The names that some versions of source files define, other than inside a function. */
export async function namesDefinedIn(
  _: EngineContext,
  files: { path: string; bytes: Uint8Array }[],
): Promise<string[]> {
  const names = new Set<string>();
  for (const { path, bytes } of files) {
    const facts = await parseSource(path, decodeLossily(bytes));
    for (const { name, visible } of facts?.symbols ?? []) if (!visible) names.add(name);
    for (const { exported } of facts?.exports ?? []) names.add(exported);
  }
  return [...names];
}
