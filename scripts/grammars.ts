import { join } from "node:path";
import { ASSET_ROOT } from "../embedded.ts";
import { LANGUAGES } from "../src/code/engine/languages/languages.ts";

const BUNDLE = "@vscode/tree-sitter-wasm/wasm";
/** Grammars that the bundle lacks, and the package folder that has each. */
const OTHER_SOURCES: Record<string, string> = {
  c: "tree-sitter-c",
  dart: "@repomix/tree-sitter-wasms/out",
  kotlin: "@tree-sitter-grammars/tree-sitter-kotlin",
  scala: "tree-sitter-scala",
  swift: "@repomix/tree-sitter-wasms/out",
};

/** Copies the tree-sitter runtime and grammars from their packages into `grammars/`. */
export async function copyGrammars(): Promise<void> {
  const target = join(ASSET_ROOT, "grammars");
  const copy = (folder: string, file: string) =>
    Deno.copyFile(join(ASSET_ROOT, "node_modules", folder, file), join(target, file));
  await Deno.mkdir(target, { recursive: true });
  await copy("web-tree-sitter", "web-tree-sitter.wasm");
  for (const { grammar } of Object.values(LANGUAGES)) {
    await copy(OTHER_SOURCES[grammar] ?? BUNDLE, `tree-sitter-${grammar}.wasm`);
  }
}

if (import.meta.main) await copyGrammars();
