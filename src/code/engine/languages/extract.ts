import { Captured } from "./captured.ts";
import { DIALECTS } from "./dialects/dialects.ts";
import type { FileFacts, ImportFact, ReferenceFact } from "./file_facts.ts";
import { grammarOf } from "./grammar.ts";
import { exportsIn, importedNames, importsIn, withListsSpelledOut } from "./imports.ts";
import { type LanguageName, LANGUAGES } from "./languages.ts";
import { matchesIn } from "./matches.ts";
import { outlineOf } from "./outline.ts";
import { FileReader } from "./reading/file_reader.ts";
import { basesIn, referencesIn } from "./references.ts";
import { dotted } from "./routes.ts";
import { addSignatures, fieldsIn } from "./signatures.ts";
import { SourceText } from "./source.ts";
import { Variables } from "./variables.ts";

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
  const matches = new Captured(withListsSpelledOut(adjust?.(found.matches, text) ?? found.matches));
  const source = new SourceText(text);
  const imported = importedNames(matches);
  const outline = outlineOf(matches, source, LANGUAGES[language].preamble, imported);
  const imports = importsIn(matches, source, outline);
  const reader = new FileReader(source, LANGUAGES[language].family, outline, matches, imports);
  const variables = new Variables(reader, imported);
  addSignatures(reader, variables);
  const facts: FileFacts = {
    language,
    symbols: outline.symbols,
    imports,
    references: [...imports.flatMap(namesAskedFor), ...referencesIn(reader, variables)],
  };
  const [namespace] = reader.spans("namespace");
  if (namespace) facts.namespace = dotted(source.of(namespace));
  const lists = {
    exports: exportsIn(matches, source),
    fields: fieldsIn(reader),
    bases: basesIn(reader),
    locals: [...variables.names],
    steps: reader.table.steps,
  };
  Object.assign(facts, Object.fromEntries(Object.entries(lists).filter(([, it]) => it.length > 0)));
  if (found.reduced) facts.reduced = true;
  return facts;
}

/** Imported names count as references, so that the index finds a file that renames one. */
function namesAskedFor({ names, line }: ImportFact): ReferenceFact[] {
  return names.filter(({ imported }) => imported !== "*" && imported !== "default")
    .map(({ imported }) => ({ kind: "import", name: imported, line }));
}
