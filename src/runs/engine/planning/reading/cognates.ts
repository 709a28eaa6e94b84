const CYRILLIC = "абвгдежзиклмнопрстуфхцчшыэюя";
const AS_LATIN = "abvgdejziklmnoprstufhccsieua";
/** The consonant of each row of katakana, as {@linkcode soundOf} writes it. */
const KANA = Object.entries({
  k: "カキクケコ",
  g: "ガギグゲゴ",
  s: "サシスセソザズゼゾ",
  j: "ジ",
  t: "タチツテト",
  d: "ダデド",
  n: "ナニヌネノンマミムメモ",
  f: "フ",
  b: "バビブベボヴ",
  p: "パピプペポ",
  r: "ラリルレロ",
});
const LEAST_LETTERS = 5;
const LEAST_SOUNDS = 3;

/** Finds the word of a vocabulary that a foreign word is borrowed from, or shares a root with. */
export function cognateFinder(vocabulary: string[]): (word: string) => string | undefined {
  const spelt = Map.groupBy(vocabulary, (word) => spellingOf(word).slice(0, LEAST_LETTERS - 1));
  const sounded = Map.groupBy(vocabulary, soundOf);
  const bySound = (kana: string) => {
    const sound = [...kana].map((own) => KANA.find(([, row]) => row.includes(own))?.[0]).join("");
    return sound.length < LEAST_SOUNDS ? undefined : sounded.get(single(sound))?.[0];
  };
  return (word) => {
    if (/\p{sc=Katakana}/u.test(word)) {
      // Loan words are joined without a space.
      const halves = [...word].map((
        _,
        at,
      ) => [bySound(word.slice(0, at)), bySound(word.slice(at))]);
      return bySound(word) ?? halves.find((pair) => pair.every(Boolean))?.join(" ");
    }
    const own = spellingOf(word);
    const likeness = (other: string) => {
      const theirs = spellingOf(other);
      let shared = 0;
      while (shared < own.length && own[shared] === theirs[shared]) shared++;
      // Languages differ in their endings, so nearly all of the English word must be there.
      const isEnough = shared >= Math.min(LEAST_LETTERS, theirs.length) &&
        theirs.length - shared <= 3 && own.length - shared <= (shared < LEAST_LETTERS ? 2 : 6);
      return isEnough ? 2 * shared - theirs.length / 2 : 0;
    };
    return spelt.get(own.slice(0, LEAST_LETTERS - 1))?.filter(likeness)
      .sort((a, b) => likeness(b) - likeness(a))[0];
  };
}

/** A word without the differences of spelling that European languages make in the same root. */
function spellingOf(word: string): string {
  return single(
    word.replace(/[а-я]/g, (letter) => AS_LATIN[CYRILLIC.indexOf(letter)] ?? "")
      .replace(/^e(?=s[cpt])/, "").replaceAll("ph", "f").replaceAll("th", "t").replaceAll("y", "i")
      .replace(/c?[tz]ion|cao/g, "cion").replace(/qu|ch|[kz]/g, "c"),
  );
}

/** The consonants of an English word that Japanese keeps apart. */
function soundOf(word: string): string {
  return single(
    word.replaceAll("ph", "f").replace(/th|sh|ti(?=on)|c(?=[eiy])|z/g, "s").replace(/t?ch/g, "t")
      .replace(/d?g(?=e|in)/g, "j").replace(/r(?![aeiouy])/g, "").replaceAll("x", "ks")
      .replace(/[cq]/g, "k").replaceAll("l", "r").replaceAll("v", "b").replaceAll("m", "n")
      .replace(/[aeiouhwy]/g, ""),
  );
}

function single(letters: string): string {
  return letters.replace(/(.)\1+/g, "$1");
}
