import { languageOf } from "../../../code/engine/mod.ts";
import { projectPath } from "../../../lib/files.ts";
import type { Citation } from "./citation.ts";
import { entryAt } from "./cited_file.ts";

const STATEMENT =
  /(?<![^\s(])`?([\w@./-]{1,200})`? (imports|depends on) (`?)([\w@](?:[\w@./:-]{0,200}\w)?)\3/g;
const MANIFEST =
  /(?:^|\/)(?:(?:package|composer|deno)\.jsonc?|(?:Cargo|pyproject)\.toml|go\.mod|requirements[\w-]*\.txt|Gemfile)$/;
/** A sentence that supposes, forbids or remembers an import does not state one. */
const NOT_A_STATEMENT =
  /\b(?:if|when|whenever|unless|until|once|whether|before|never|no|not|nothing|none|only)\b[^.;:\n]*$/i;

/**
 * The statements in a text that can be worked out from the code: "FILE imports X" and "MANIFEST
 * depends on X". X must be in backticks or be a path, unless the statement is the whole text, since
 * "cli.ts imports everything lazily" names no module.
 */
export function statedFacts(root: string, content: string): { facts: Citation[]; only: boolean } {
  const matches = [...content.matchAll(STATEMENT)];
  const only = matches.length > 0 && !/[\p{L}\p{N}]/u.test(content.replace(STATEMENT, ""));
  const facts = matches.flatMap(({ 1: file, 2: verb, 3: quote, 4: name, index }): Citation[] => {
    if (!only && !quote && !name!.includes("/")) return [];
    if (NOT_A_STATEMENT.test(content.slice(Math.max(0, index - 80), index))) return [];
    const path = projectPath(root, file!);
    const kind = verb === "imports" ? "import" : "package";
    if (!path || !(kind === "import" ? languageOf(path) : MANIFEST.test(path))) return [];
    return entryAt(root, path)?.isFile ? [{ kind, path, name, at: Date.now() }] : [];
  });
  return { facts, only: only && facts.length > 0 };
}
