import type { FileFacts } from "./file_facts.ts";
import { languageByFirstLine, languageByName, type LanguageName } from "./languages.ts";

/** Rises whenever the same bytes would give other facts, so that stored ones are dropped. */
export const FACTS_VERSION = 24;

let extractor: Promise<typeof import("./extract.ts")> | undefined;

/** The facts of a source file, or `undefined` if its language is not parsed. */
export async function parseSource(path: string, text: string): Promise<FileFacts | undefined> {
  const language = languageByName(path) ?? languageByFirstLine(text);
  if (!language) return undefined;
  // Most queries parse nothing, and should not pay for loading tree-sitter.
  const { extractFacts } = await (extractor ??= import("./extract.ts"));
  return extractFacts(language, text);
}

/** A language's parser, which is loaded only once it is wanted. */
export async function parserOf(language: LanguageName) {
  const { grammarOf } = await import("./grammar.ts");
  return (await grammarOf(language)).parser;
}
