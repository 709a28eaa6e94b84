import { assert, assertEquals } from "@std/assert";
import { join } from "node:path";
import { ASSET_ROOT } from "../../../embedded.ts";
import { UNOPTIMISED_FUNCTIONS } from "../../../scripts/compile.ts";
import { LANGUAGES } from "../../../src/code/engine/languages/languages.ts";

const CODE_SECTION = 10;
/** Optimising a function takes about a thousand times its size in memory. */
const LARGEST_OPTIMISED_BYTES = 64_000;

function functionSizes(wasm: Uint8Array): number[] {
  let at = 8;
  const number = (): number => wasm[at] < 128 ? wasm[at++] : wasm[at++] - 128 + 128 * number();
  const skip = (length = number()) => (at += length, length);
  while (wasm[at++] !== CODE_SECTION) skip();
  number();
  return Array.from({ length: number() }, () => skip());
}

Deno.test("V8 is told to leave every enormous function of a grammar unoptimised", () => {
  for (const { grammar } of Object.values(LANGUAGES)) {
    const sizes = functionSizes(
      Deno.readFileSync(join(ASSET_ROOT, "grammars", `tree-sitter-${grammar}.wasm`)),
    );
    assert(sizes.length > 0);
    const missed = sizes.filter((size, at) =>
      size > LARGEST_OPTIMISED_BYTES && !UNOPTIMISED_FUNCTIONS.includes(at)
    );
    assertEquals(missed, [], grammar);
  }
});
