// A tokenizer's vocabulary weighs megabytes, so this counts the places where o200k is likely to
// start a token. The prices were fitted to code, prose in many languages and encoded data.

const PRICE = {
  word: 1,
  rarePair: 0.65,
  capitalPair: 0.15,
  longWordLetter: 0.05,
  openEnding: 0.9,
  digits: 1,
  punctuation: 0.8,
  furtherPunctuation: 0.67,
  repeat: 0.07,
  lineBreak: 1,
  breakAfterMark: 0.2,
  indent: 1,
  accent: 0.6,
  alphabetic: 0.45,
  alphabeticCapital: 1.1,
  syllabic: 0.55,
  rareSyllabic: 0.8,
  odia: 1.3,
  spaceBeforeIdeograph: 0.6,
  kana: 1.1,
  commonIdeograph: 1.05,
  rareIdeograph: 2.55,
  byte: 1,
};

/** Each group is a letter and those that often follow it in English and in code. */
const COMMON_PAIRS = "abcdgiklmnprstuy baelou caehiklortu dadeiosu eacdefglmnpqrstvx faeiou geir " +
  "haeio iabcdefglmnoprstvz ke ladeilostuy maeiop nacdefginostu obcdlmnoprstuvw paeiloprtu qu " +
  "racdegimnorstuy sacehiopstu tacehiorstuy uaceilmnprst vaei waehi xpt yp ze";
const ALPHABETIC = /[\u0370-\u045f\u0531-\u0587\u05d0-\u05ea\u0621-\u064a\u067e-\u06d5]/;
const SYLLABIC = /[\u0900-\u0e5b\u1000-\u10ff\u1780-\u17d2]/;
const CAPITAL = /\p{Lu}/u;
/** Gurmukhi, Sinhala and Khmer, of which the vocabulary holds few words, and Odia, with fewer. */
const RARE_SYLLABIC = /[\u0a00-\u0a7f\u0d80-\u0dff\u1780-\u17d2]/;
const ODIA = /[\u0b00-\u0b7f]/;
const RARE_KANA = "ぁぃぅぇぉぢづぬぴぷぺぽゃゅゎゐゑゔゕゖゥヂヅヌヮヰヱヲヵヶ";
const SINGLE = /[\u2013-\u2026\u2190-\u2193\u2500\u2502\u3001\u3002\u300a-\u3011\uff01-\uff1f]/;

const TAB = 9;
const SPACE = 32;
const KIND = { other: 0, lower: 1, upper: 2, digit: 3, blank: 4, lineBreak: 5, mark: 6 } as const;
const KIND_PATTERNS = [/[a-z]/, /[A-Z]/, /\d/, /[ \t]/, /[\r\n]/, /[!-~]/];
const KINDS = asciiTable((character) => KIND_PATTERNS.findIndex((p) => p.test(character)) + 1);
const OPEN_ENDINGS = asciiTable((character) => +"aiou".includes(character));
/** Marks that are repeated to draw a line. */
const RULES = asciiTable((character) => +"-=*#_./".includes(character));

const isCommonPair = new Uint8Array(32 * 32);
for (const group of COMMON_PAIRS.split(" ")) {
  for (let at = 1; at < group.length; at++) {
    isCommonPair[pair(group.charCodeAt(0), group.charCodeAt(at))] = 1;
  }
}

/** About how many o200k tokens a text is. It errs upwards, so that a budget holds. */
export function estimateTokens(text: string): number {
  return Math.ceil(tokenCost(text));
}

/** {@linkcode estimateTokens} before rounding, for adding up many short texts. */
export function tokenCost(text: string): number {
  let cost = 0;
  let previous = 0;
  let previousKind: number = KIND.other;
  /** How many characters of the current token-like piece came before this one. */
  let run = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : SPACE;
    const kind = code < 0x80 ? KINDS[code]! : KIND.other;
    const continues = kind === previousKind || kind === KIND.lower && previousKind === KIND.upper;
    // English words seldom end so. Those of other languages do, and are cut into more tokens.
    if (!continues && run >= 3 && OPEN_ENDINGS[previous & 0x7f] && previousKind === KIND.lower) {
      cost += PRICE.openEnding;
    }
    // The last tab of an indent joins a word, but before anything else it is a token.
    if (previous === TAB && run > 0 && (kind === KIND.mark || kind === KIND.digit)) {
      cost += PRICE.indent;
    }
    run = continues ? run + 1 : 0;
    if (at === text.length) break;
    if (kind === KIND.lower || kind === KIND.upper) {
      if (run === 0) cost += PRICE.word;
      else if (!isCommonPair[pair(previous, code)]) cost += PRICE.rarePair;
      if (run > 0 && kind === KIND.upper) cost += PRICE.capitalPair;
      if (run >= 6) cost += PRICE.longWordLetter;
    } else if (kind === KIND.blank) {
      // One space joins the word after it.
      if (run === 0 ? code !== SPACE : run === 1 ? previous === SPACE : run % 16 === 0) {
        cost += PRICE.indent;
      }
    } else if (kind === KIND.mark) {
      const ruled = code === previous && RULES[code];
      cost += run === 0 ? PRICE.punctuation : ruled ? PRICE.repeat : PRICE.furtherPunctuation;
    } else if (kind === KIND.lineBreak) {
      if (run > 0) cost += PRICE.repeat;
      else cost += previousKind === KIND.mark ? PRICE.breakAfterMark : PRICE.lineBreak;
    } else if (kind === KIND.digit) {
      if (run % 3 === 0) cost += PRICE.digits * (previous === SPACE ? 2 : 1);
      // A mark may join a word but never a number, so in a table of numbers each is a whole token.
      if (previousKind === KIND.mark) cost += 1 - PRICE.punctuation;
    } else {
      const point = text.codePointAt(at)!;
      if (point > 0xffff) at++;
      if (previous === SPACE && point >= 0x3041 && point <= 0x9fff) {
        cost += PRICE.spaceBeforeIdeograph;
      }
      cost += characterCost(String.fromCodePoint(point));
    }
    previous = code;
    previousKind = kind;
  }
  return cost;
}

function asciiTable(value: (character: string) => number): Uint8Array {
  return Uint8Array.from({ length: 0x80 }, (_, code) => value(String.fromCharCode(code)));
}

function pair(first: number, second: number): number {
  return (first & 31) << 5 | second & 31;
}

function characterCost(character: string): number {
  const code = character.codePointAt(0)!;
  if (code < 0xc0 || SINGLE.test(character)) return PRICE.byte;
  if (code < 0x180 || code >= 0x1ea0 && code <= 0x1ef9) return PRICE.accent;
  if (ALPHABETIC.test(character)) {
    return CAPITAL.test(character) ? PRICE.alphabeticCapital : PRICE.alphabetic;
  }
  if (ODIA.test(character)) return PRICE.odia;
  if (RARE_SYLLABIC.test(character)) return PRICE.rareSyllabic;
  if (SYLLABIC.test(character)) return PRICE.syllabic;
  if (code >= 0x3041 && code <= 0x30fc && !RARE_KANA.includes(character)) return PRICE.kana;
  if (code >= 0x4e00 && code <= 0x9fff || code >= 0xac00 && code <= 0xd7a3) {
    return commonIdeographs().has(character) ? PRICE.commonIdeograph : PRICE.rareIdeograph;
  }
  return PRICE.byte * (code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);
}

let common: Set<string> | undefined;

/** The national encodings each begin with their script's everyday characters. */
function commonIdeographs(): Set<string> {
  const lastRows = { "gbk": 0xd7, "euc-jp": 0xcf, "euc-kr": 0xc8 };
  return common ??= new Set(
    Object.entries(lastRows).flatMap(([encoding, lastRow]) => {
      const bytes = Uint8Array.from(
        { length: (lastRow - 0xaf) * 94 * 2 },
        (_, at) => at % 2 ? 0xa1 + (at >> 1) % 94 : 0xb0 + Math.floor(at / 188),
      );
      return [...new TextDecoder(encoding).decode(bytes)];
    }),
  );
}
