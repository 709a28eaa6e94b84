import { identifierWords } from "../../../../lib/text/analyser.ts";
import { lazy } from "../../graph/memo.ts";
import { type Family, languageOf } from "../../languages/languages.ts";
import { lastAtMost, SourceText } from "../../languages/source.ts";
import { purposeOf } from "../../search/file_purposes.ts";
import { bindingsOf, literalsOf, type Stretch } from "./stretches.ts";

/** Where a word is written. */
export interface Occurrence {
  word: string;
  line: number;
  /** `text` is in a string or in what is not parsed. A `mention` is in a comment or a sentence. */
  place: "code" | "text" | "mention";
  /** What stands around it. `before` may begin on an earlier line. */
  before: string;
  after: string;
  /** In a string, the parts of those that are inside its quotes and on this line. */
  quoted?: [string, string];
  /** Whether it is inside a template's braces or tags, as in `"Hello {greet(name)}"`. */
  isInTemplate?: boolean;
  /** The first and last line of the import or export statement that it is in. */
  binding?: [number, number];
}

const COMPONENTS = new Set<string | undefined>(["vue", "svelte", "astro"]);
const CONTEXT = 120;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const PROSE_FILE = /\.(?:md|mdc|markdown|rst|adoc|pot?)$|(?<!CMakeLists|requirements[^/]*)\.txt$/i;
const BUNDLE_PATH = /(?:^|[/-])dist\/.*\.[cm]?js$|[.-]min\.\w+$|\.map$/;
const SAYS_GENERATED = /@generated\b|generated\b.{0,80}\bdo not (?:edit|modify)/is;
const SETTINGS = /\.(?:json[c5]?|ya?ml|toml|ini|cfg|xml|properties|csv|snap)$|(?:^|\/)\.[^/]*$/;
const WORDS_BEFORE = /(?:\p{L}+[,.:]? )*[`'"]?$/u;
const WORDS_AFTER = /^[`'"]?(?:[,.:]? \p{L}+)*/u;
const THREE_WORDS = /(?<![\w.])[A-Za-z]+,? [a-z]+,? [a-z]+(?![\w.(])/;
const IN_TAGS = /(?:(?:\{[{%]|\$\{)[^}]*|<%[^>]*)$/;
const IN_BRACES = /\{[^}\n]*$/;
/** For each language, the start of a string up to a place where code is put into it. */
const INTERPOLATIONS: Partial<Record<Family, RegExp>> = {
  python: /^(?:.?f|fr)["'][^]*(?<!\{)\{[^{}"']*$/i,
  csharp: /^(?:.?\$|\$@)"[^]*\{[^{}"]*$/,
  rust: /(?<!\{|\\\w+)\{$/,
  ruby: /#\{[^}]*$/,
  swift: /\\\([^)]*$/,
  bash: /\$(?:\([^)]*|\{?)$/,
  jvm: /\$(?:\{[^}]*)?$/,
  dart: /\$(?:\{[^}]*)?$/,
};

/** Whether a file holds settings or data, going by its name. */
export function isSettings(path: string): boolean {
  return SETTINGS.test(path) && !languageOf(path);
}

/** A file's text, to be searched for words. */
export class FileText {
  readonly #source = lazy(() => new SourceText(this.text));
  readonly #literals = lazy(() => literalsOf(this.text, this.isMarkup ? undefined : this.family));
  readonly #bindings = lazy(() => this.family ? bindingsOf(this.text, this.family) : []);

  /** `family` is absent if the file was not parsed. */
  constructor(
    readonly path: string,
    readonly text: string,
    readonly family?: Family,
    private readonly isMinified = false,
  ) {}

  /** Whether it is a build's copy of other code, which nobody edits. */
  readonly isBundle = lazy(() =>
    this.isMinified || BUNDLE_PATH.test(this.path) ||
    /^\/\/# sourceMappingURL=/m.test(this.text.slice(-300))
  );

  /** Whether a tool wrote it. */
  readonly isGenerated = lazy(() =>
    purposeOf({ path: this.path, language: null }) === "generated" ||
    SAYS_GENERATED.test(this.text.slice(0, 600))
  );

  /** The text of some lines, which count from 1. */
  lines(first: number, last = first): string {
    return this.#lines().slice(first - 1, last).join("\n");
  }

  /** Each place where a word stands whole. */
  occurrencesOf(word: string): Occurrence[] {
    const { text } = this;
    const found: Occurrence[] = [];
    const joins = (outer = "", inner = "") =>
      WORD_CHARACTER.test(outer) && WORD_CHARACTER.test(inner);
    for (let at, from = 0; (at = text.indexOf(word, from)) >= 0;) {
      from = at + word.length;
      if (joins(text[at - 1], word[0]) || joins(text[from], word.at(-1))) continue;
      found.push(this.#occurrence(word, at));
      // One line of a bundle may hold a short name thousands of times.
      if (this.isMinified) from = text.indexOf("\n", at) + 1 || text.length;
    }
    return found;
  }

  readonly #lines = lazy(() => this.text.split("\n"));

  /** Whether most of it may be a template, whose quotes and slashes mean something else. */
  get isMarkup(): boolean {
    return !this.family || COMPONENTS.has(languageOf(this.path));
  }

  get isSettings(): boolean {
    return isSettings(this.path);
  }

  #occurrence(word: string, at: number): Occurrence {
    const { text } = this;
    const end = at + word.length;
    const before = text.slice(Math.max(0, at - CONTEXT), at);
    const after = text.slice(end, end + CONTEXT).split("\n", 1)[0]!;
    const occurrence: Occurrence = {
      word,
      line: this.#source().lineAt(at),
      place: "code",
      before,
      after,
    };
    const literal = around(this.#literals(), at);
    const binding = around(this.#bindings(), at);
    if (literal && text.startsWith("//go:embed ", literal.start)) occurrence.place = "text";
    else if (literal?.kind === "comment" || PROSE_FILE.test(this.path)) {
      occurrence.place = "mention";
    } else if (literal ? !this.#isInterpolated(literal, at) : this.isMarkup && !binding) {
      const inside = literal ? text.slice(Math.max(literal.start, at - CONTEXT), at) : before;
      occurrence.isInTemplate = IN_TAGS.test(inside) ||
        !literal && !!this.family && IN_BRACES.test(inside);
      if (literal) {
        occurrence.quoted = [
          inside.replace(/^[^]*\n|^["'`]+/, ""),
          after.slice(0, literal.end - end).replace(/["'`]+$/, ""),
        ];
      }
      const isProse = literal && this.#isDocstring(literal) || isInSentence(occurrence);
      occurrence.place = isProse ? "mention" : "text";
    }
    if (binding) occurrence.binding = this.#source().linesOf(binding);
    return occurrence;
  }

  #isInterpolated({ start }: Stretch, at: number): boolean {
    const opening = this.text.slice(Math.max(0, start - 2), start + 1).padStart(3);
    const rest = this.text.slice(Math.max(start + 1, at - CONTEXT), at);
    return !!INTERPOLATIONS[this.family!]?.test(opening + rest);
  }

  #isDocstring({ start }: Stretch): boolean {
    const { text, family } = this;
    if (family !== "python" || text[start] !== text[start + 2]) return false;
    return /(?:^|[^\s(,=[+%\\]\s*\n)[ \t]*r?$/.test(
      text.slice(Math.max(0, start - CONTEXT), start),
    );
  }
}

/** Code has runs of words too, so outside a string it takes a longer one, and a plain name. */
function isInSentence({ word, before, after, quoted, isInTemplate }: Occurrence): boolean {
  if (isInTemplate) return false;
  if (quoted) return THREE_WORDS.test(quoted.join(word));
  const run = WORDS_BEFORE.exec(before)![0] + WORDS_AFTER.exec(after)![0];
  return identifierWords(word).length === 1 && run.split(" ").length > 4;
}

function around<Part extends Stretch>(parts: Part[], at: number): Part | undefined {
  const part = parts[lastAtMost(parts, at, ({ start }) => start)];
  return part && at < part.end ? part : undefined;
}
