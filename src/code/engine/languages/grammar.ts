import { Language, Parser, Query } from "web-tree-sitter";
import { ASSET_ROOT } from "../../../../embedded.ts";
import { type LanguageName, LANGUAGES } from "./languages.ts";
import { QUERIES } from "./queries.ts";

/** A language, ready to parse. */
export interface Grammar {
  parser: Parser;
  query: Query;
}

/** By the name of the grammar, which some languages share along with their query. */
const loaded = new Map<string, Promise<Grammar>>();
let runtime: Promise<void> | undefined;

/** Loads a language's grammar and compiles its query, once a thread. */
export function grammarOf(name: LanguageName): Promise<Grammar> {
  return loaded.getOrInsertComputed(LANGUAGES[name].grammar, () => load(name));
}

async function load(name: LanguageName): Promise<Grammar> {
  await (runtime ??= startRuntime());
  const language = await Language.load(wasm(`tree-sitter-${LANGUAGES[name].grammar}`));
  return { parser: new Parser().setLanguage(language), query: new Query(language, QUERIES[name]) };
}

/** If it sees `process`, the runtime loads Node's modules, which triples its start-up time. */
function startRuntime(): Promise<void> {
  const process = Object.getOwnPropertyDescriptor(globalThis, "process")!;
  Reflect.deleteProperty(globalThis, "process");
  try {
    return Parser.init({ wasmBinary: wasm("web-tree-sitter") });
  } finally {
    Object.defineProperty(globalThis, "process", process);
  }
}

function wasm(name: string): Uint8Array {
  // Loading `node:path` would take each parse thread 10 ms.
  return Deno.readFileSync(`${ASSET_ROOT}/grammars/${name}.wasm`);
}
