import glossary from "./glossary.txt" with { type: "text" };

/** A goal in the words that code is written in. */
export interface Rendering {
  text: string;
  /** The words that could not be put into English. They are in `text` as they were. */
  unread: string[];
  /** For an English word of `text`, the goal's own, if the code uses that one. */
  native: Map<string, string>;
}

/** What a project can tell about a foreign word. */
export interface Vocabulary {
  /** Whether its code uses the word as it is. */
  has(word: string): boolean;
  cognateOf(word: string): string | undefined;
}

const NO_PROJECT: Vocabulary = { has: () => false, cognateOf: () => undefined };
const UNSPACED = /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]/u;
/** Code in backticks, a run of a script without spaces, a word or path, or a stop. */
const TOKEN =
  /`[^`]*`|[[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]&&\p{L}]+|[\p{sc=Latin}\p{sc=Cyrillic}\d_]+(?:(?:[.\/]|::)[\w\/]+)*(?:\(\))?|[\p{L}\p{M}]+|[,;.\n]/gv;
const UNKNOWN_WORD = /\p{scx=Katakana}{2,}|[\p{sc=Han}\p{sc=Hangul}]{2,}/gu;
const AS_CODE = /[`_.\/:(\d]|\p{Ll}\p{Lu}|^\p{Lu}{2,}$|^\W$/u;
/** Words and endings that mark English. "A", "in" and "no" are words of other languages too. */
const ENGLISH = /^(an|to|of|on|is|are|be|it|that|from|by|not|at|we|should|make)$|..(ing|ed|ly)$/;
/** Such a word takes no ending, or "params" would be "para". */
const GRAMMAR = /^(the|and|in|for|with|when|without)$/;
const LONGEST_ENDING = 4;
const SHORTEST_STEM = 4;
/** A stem this long is no coincidence, whatever follows it. */
const SURE_STEM = 7;

let entries: { meanings: Map<string, string>; english: Set<string> } | undefined;

function glossaryEntries(): NonNullable<typeof entries> {
  if (entries) return entries;
  const rows = glossary.split("\n").filter((line) => /^[\w-]+:/.test(line))
    .map((line) => line.trim().split(/:? /) as [string, ...string[]]);
  const meanings = rows.flatMap(([english, ...forms]) =>
    forms.map((form) => [folded(form), english.replace("-", "")] as const)
  );
  return entries = { meanings: new Map(meanings), english: new Set(rows.map(([word]) => word)) };
}

/**
 * Puts a goal into English word by word, which is enough to search for it and to tell its risk.
 * Identifiers and paths stay as they are, and so does a goal that is English already.
 */
export function inEnglish(goal: string, vocabulary = NO_PROJECT): Rendering {
  const tokens = goal.normalize("NFKC").match(TOKEN) ?? [];
  const rendering: Rendering = { text: goal, unread: [], native: new Map() };
  if (!isForeign(tokens)) return rendering;
  const { meanings, english } = glossaryEntries();
  const explain = (word: string): string => {
    const meaning = meanings.get(word) ?? fromStems(word, vocabulary);
    const isTheirs = vocabulary.has(word);
    if (meaning && isTheirs && (UNSPACED.test(word) ? 2 : SHORTEST_STEM) <= word.length) {
      rendering.native.set(meaning, word);
    }
    const found = meaning ?? (isTheirs ? word : vocabulary.cognateOf(word));
    if (found !== undefined) return found;
    // What a joined word is, such as a system, stands at its end.
    const last = [...word].map((_, at) => word.slice(at)).slice(SHORTEST_STEM, -SHORTEST_STEM)
      .find((end) => english.has(end) || meanings.has(end));
    if (last) return `${explain(word.slice(0, -last.length))} ${meanings.get(last) ?? last}`;
    rendering.unread.push(word);
    return word;
  };
  const words = tokens.flatMap((token) => {
    if (UNSPACED.test(token)) return wordsOfRun(token).map(explain);
    if (AS_CODE.test(token) || english.has(folded(token))) return token;
    return token.length < 3 ? meanings.get(folded(token)) ?? [] : explain(folded(token));
  });
  return { ...rendering, text: words.filter(Boolean).join(" ") };
}

function isForeign(tokens: string[]): boolean {
  const { meanings, english } = glossaryEntries();
  const votes = tokens.map((token) => {
    const word = folded(token);
    if (UNSPACED.test(token)) return token.length / 2;
    if (AS_CODE.test(token)) return 0;
    if (word === "in") return 0;
    const forms = [word, word.replace(/s$/, ""), word.replace(/es$/, "")];
    if (ENGLISH.test(word) || forms.some((form) => english.has(form))) return -1;
    if (/\P{ASCII}/u.test(token)) return 2;
    return Number(meanings.has(word) || !!fromStems(word, NO_PROJECT));
  });
  return votes.reduce((sum, vote) => sum + vote, 0) > 0;
}

/** A stem and its ending, or several words joined, as German joins them. */
function fromStems(word: string, vocabulary: Vocabulary): string | undefined {
  for (let end = Math.min(word.length, 20); end >= SHORTEST_STEM; end--) {
    const meaning = glossaryEntries().meanings.get(word.slice(0, end));
    if (!meaning || GRAMMAR.test(meaning)) continue;
    const rest = word.slice(end);
    const next = [rest, rest.replace(/^(ungs|en|s|n|e)/, "")].filter(({ length }) => length > 3)
      .map((part) =>
        glossaryEntries().english.has(part)
          ? part
          : fromStems(part, vocabulary) ?? vocabulary.cognateOf(part)
      ).find(Boolean);
    if (next) return `${meaning} ${next}`;
    // The shorter a stem, the more other words begin as it does.
    if (rest.length <= Math.min(LONGEST_ENDING, end - 1) || end >= SURE_STEM) return meaning;
  }
}

/** Takes the longest known word at each place. Hiragana and single characters between are grammar. */
function wordsOfRun(run: string): string[] {
  const { meanings } = glossaryEntries();
  const words: string[] = [];
  let unknown = "";
  // Straight after an unknown character, a single one is more likely its second half.
  const isInsideWord = (part: string) =>
    part.length === 1 && !!meanings.get(part) && /\p{sc=Han}$/u.test(unknown);
  for (let at = 0; at <= run.length;) {
    const known = [8, 7, 6, 5, 4, 3, 2, 1].map((length) => run.slice(at, at + length))
      .find((part) => meanings.has(part) && !isInsideWord(part));
    if (known || at === run.length) {
      words.push(...unknown.match(UNKNOWN_WORD) ?? [], ...known ? [known] : []);
      unknown = "";
    } else unknown += run[at];
    at += known?.length ?? 1;
  }
  return words;
}

function folded(word: string): string {
  return word.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC")
    .replaceAll("ß", "ss");
}
