import type { FileFacts, ImportFact, ReferenceFact } from "./file_facts.ts";
import { grammarOf } from "./grammar.ts";
import { exportsIn, importedNames, importsIn, withListsSpelledOut } from "./imports.ts";
import { type LanguageName, LANGUAGES } from "./languages.ts";
import { matchesIn, type Span } from "./matches.ts";
import { outlineOf } from "./outline.ts";
import { References } from "./references.ts";
import { routeOf } from "./routes.ts";
import { SourceText } from "./source.ts";

/** A component has two at most, besides the odd one in its markup. */
const MOST_SCRIPT_BLOCKS = 8;

/** Turns the matches of a language's query into facts. */
export async function extractFacts(
  language: LanguageName,
  text: string,
  tokensAPiece?: number,
): Promise<FileFacts> {
  // Flow's annotations are syntax errors in JavaScript, and nearly TypeScript.
  const isFlow = language === "javascript" && /@flow\b/.test(text.slice(0, 1000));
  const code = language === "component" ? scriptBlocks(text) : [{ start: 0, end: text.length }];
  const grammar = await grammarOf(isFlow ? "tsx" : language);
  const found = matchesIn(grammar, text, code, tokensAPiece);
  const matches = withListsSpelledOut(found.matches);
  const source = new SourceText(text);
  const imported = importedNames(matches);
  const outline = outlineOf(matches, source, LANGUAGES[language].preamble, imported);
  const reader = new References(source, outline);
  reader.bindLocals(matches, imported);
  const imports = importsIn(matches, source, outline);
  const facts: FileFacts = {
    language,
    symbols: outline.symbols,
    imports,
    references: [...imports.flatMap(namesAskedFor), ...reader.references(matches)],
  };
  const namespace = matches.find(({ captures }) => captures.namespace)?.captures.namespace;
  if (namespace) facts.namespace = routeOf(source.of(namespace));
  const exports = exportsIn(matches, source);
  if (exports.length > 0) facts.exports = exports;
  const fields = reader.fields(matches);
  if (fields.length > 0) facts.fields = fields;
  if (found.reduced) facts.reduced = true;
  return facts;
}

/** What stands between the script tags of a Vue or Svelte file. */
function scriptBlocks(text: string): Span[] {
  const blocks =
    /<!--[^]*?(?:-->|$)|(<script(?=[\s>])(?:"[^"]*"|[^">]){0,1000}>)([^]*?)(?:<\/script|$)/g;
  return [...text.matchAll(blocks)].flatMap(({ 1: tag, 2: body, index }) =>
    tag && body ? { start: index + tag.length, end: index + tag.length + body.length } : []
  ).slice(0, MOST_SCRIPT_BLOCKS);
}

/** Imported names count as references, so that the index finds a file that renames one. */
function namesAskedFor({ names, line }: ImportFact): ReferenceFact[] {
  return names.filter(({ imported }) => imported !== "*" && imported !== "default")
    .map(({ imported }) => ({ kind: "import", name: imported, line }));
}
