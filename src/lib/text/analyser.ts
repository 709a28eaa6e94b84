import { stem } from "porter2";

/** Raise this when {@linkcode terms} changes, so that stored indexes rebuild themselves. */
export const ANALYSER_VERSION = 1;

const STOP_WORDS = new Set(
  ("a about after all also an and any are as at be been before but by can could did do does for " +
    "from had has have how i if in into is it its me my of on or our should so than that the their " +
    "them then there these they this those to us was we were what when where which while who why " +
    "will with would you your").split(" "),
);

const UNSPACED = "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{sc=Thai}";
const ASCII_WORD_PART = /[A-Z]+s?(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
const CACHED_STEMS = 20_000;

const stems = new Map<string, string>();

// Building these classes takes milliseconds, which text in ASCII need not pay.
let unicode: { run: RegExp; unspaced: RegExp; wordPart: RegExp } | undefined;

function unicodePatterns(): NonNullable<typeof unicode> {
  const unspaced = `[[${UNSPACED}]&&[\\p{L}\\p{M}]]`;
  const wordPart = String
    .raw`\p{Lu}+s?(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+\p{N}*|\p{N}+`;
  return unicode ??= {
    run: new RegExp(`${unspaced}+|[[\\p{L}\\p{M}\\p{N}_]--[${UNSPACED}]]+`, "gv"),
    unspaced: new RegExp(`^${unspaced}`, "v"),
    wordPart: new RegExp(wordPart, "gu"),
  };
}

function isAscii(text: string): boolean {
  return !/[\x80-\uffff]/.test(text);
}

/** Splits an identifier into lower-case words: `parseHTTPHeader` gives parse, http, header. */
export function identifierWords(identifier: string): string[] {
  const part = isAscii(identifier) ? ASCII_WORD_PART : unicodePatterns().wordPart;
  return (identifier.match(part) ?? []).map((word) => word.toLowerCase());
}

/**
 * Turns text into search terms, in order. Accents are folded and words stemmed. An identifier
 * gives its words and then itself. Scripts without spaces give each character and each pair.
 * Terms hold only letters, marks and digits.
 */
export function terms(text: string): string[] {
  return analyse(text, false);
}

/** Like {@linkcode terms}, less repeats and stop words, unless the query has nothing else. */
export function queryTerms(query: string): string[] {
  const meaningful = analyse(query, true);
  return [...new Set(meaningful.length > 0 ? meaningful : terms(query))];
}

/** Whether a word in lower case is one of those that English cannot do without, such as "the". */
export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

function analyse(text: string, asQuery: boolean): string[] {
  const found: string[] = [];
  const runs = isAscii(text) ? text.match(/\w+/g) : fold(text).match(unicodePatterns().run);
  for (const run of runs ?? []) {
    if (isAscii(run) || !unicodePatterns().unspaced.test(run)) {
      const words = identifierWords(run);
      for (const word of words) if (!asQuery || !STOP_WORDS.has(word)) found.push(stemOf(word));
      if (words.length > 1) found.push(stemOf(words.join("")));
      continue;
    }
    const characters = [...run];
    characters.forEach((character, at) => {
      if (!asQuery || characters.length === 1) found.push(character);
      if (at > 0) found.push(characters[at - 1] + character);
    });
  }
  return found;
}

function fold(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
}

function stemOf(word: string): string {
  // Every English ending has a letter of ASCII last.
  const last = word.at(-1)!;
  if (last < "a" || last > "z") return word;
  // A long word is rare, and as a key it would keep alive the whole text that it was cut from.
  if (word.length > 12) return stem(word);
  let known = stems.get(word);
  if (known !== undefined) return known;
  if (stems.size >= CACHED_STEMS) stems.clear();
  stems.set(word, known = stem(word));
  return known;
}
