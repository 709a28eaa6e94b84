import { DIALECTS } from "./dialects/dialects.ts";
import type { FileFacts, ImportFact, ReferenceFact } from "./file_facts.ts";
import { grammarOf } from "./grammar.ts";
import { exportsIn, importedNames, importsIn, withListsSpelledOut } from "./imports.ts";
import { type LanguageName, LANGUAGES } from "./languages.ts";
import { matchesIn } from "./matches.ts";
import { outlineOf } from "./outline.ts";
import { References } from "./references.ts";
import { routeOf } from "./routes.ts";
import { SourceText } from "./source.ts";

/** Turns the matches of a language's query into facts. */
export async function extractFacts(
  language: LanguageName,
  written: string,
  tokensAPiece?: number,
): Promise<FileFacts> {
  const { rewrite, thin, adjust } = DIALECTS[language] ?? {};
  const { text, code, hasJsx } = rewrite?.(written) ?? { text: written };
  // Flow's annotations are syntax errors in JavaScript, and nearly TypeScript.
  const isFlow = language === "javascript" && /@flow\b/.test(text.slice(0, 1000));
  const grammar = await grammarOf(isFlow || hasJsx ? "tsx" : language);
  const stretches = code ?? [{ start: 0, end: text.length }];
  const found = matchesIn(grammar, thin?.(text) ?? text, stretches, tokensAPiece);
  const matches = withListsSpelledOut(adjust?.(found.matches, text) ?? found.matches);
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

/** Imported names count as references, so that the index finds a file that renames one. */
function namesAskedFor({ names, line }: ImportFact): ReferenceFact[] {
  return names.filter(({ imported }) => imported !== "*" && imported !== "default")
    .map(({ imported }) => ({ kind: "import", name: imported, line }));
}
