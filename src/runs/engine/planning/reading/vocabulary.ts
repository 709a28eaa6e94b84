import { FIELD, keyOf } from "../../../../code/engine/mod.ts";
import { identifierWords, terms } from "../../../../lib/text/analyser.ts";
import { add } from "../../../../lib/tally.ts";
import type { Survey } from "../survey.ts";
import { cognateFinder } from "./cognates.ts";
import type { Vocabulary } from "./english.ts";

/** The names in this many files hold nearly every word that a project has. */
const FILES_READ = 2000;

/** The words of a project's code. */
export class ProjectWords implements Vocabulary {
  readonly #survey: Survey;
  #inPaths?: Map<string, string[]>;
  #findCognate?: (word: string) => string | undefined;

  constructor(survey: Survey) {
    this.#survey = survey;
  }

  has(word: string): boolean {
    return this.mentioning(word).length > 0 || this.namedAfter(word).length > 0;
  }

  /** Whether any file holds a word, be it only a document or config. */
  occurs(word: string): boolean {
    let occurs = false;
    this.#survey.index.visit([keyOf(termOf(word)) | FIELD.text], () => occurs = true);
    return occurs;
  }

  /** The product's files whose text holds a word. */
  mentioning(word: string): string[] {
    return this.#holding(word, FIELD.text);
  }

  /** The product's files that have a word in their path, or in a name that they define. */
  namedAfter(word: string): string[] {
    if (!this.#inPaths) {
      this.#inPaths = new Map();
      for (const path of this.#survey.code.keys()) {
        for (const term of terms(path)) this.#inPaths.getOrInsert(term, []).push(path);
      }
    }
    return [...this.#inPaths.get(termOf(word)) ?? [], ...this.#holding(word, FIELD.name)];
  }

  cognateOf(word: string): string | undefined {
    return (this.#findCognate ??= cognateFinder(this.#commonestFirst()))(word);
  }

  #holding(word: string, field: number): string[] {
    const { index, code } = this.#survey;
    const paths: string[] = [];
    index.visit([keyOf(termOf(word)) | field], (_, { path }) => code.has(path) && paths.push(path));
    return paths;
  }

  #commonestFirst(): string[] {
    const { index, code } = this.#survey;
    const counts = new Map<string, number>();
    const step = Math.ceil(code.size / FILES_READ);
    [...code.keys()].forEach((path, at) => {
      const names = at % step === 0 ? index.spans(path).map(({ name }) => name) : [];
      for (const word of [path, ...names].flatMap(identifierWords)) add(counts, word, 1);
    });
    return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
  }
}

function termOf(word: string): string {
  return terms(word).at(-1) ?? word;
}
