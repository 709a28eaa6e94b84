/** Short words that English cannot do without for long, and that its neighbours do not have. */
const ENGLISH = /\b(?:the|and|with|from|that|this|are|not|when|how|what|which|should|must)\b/i;
/** The same for the larger languages that are written in Latin letters. */
const FOREIGN_WORDS =
  `de la el los las del que en por para con una un se es le les des du est et dans pour une der die
   das und ist nicht mit von nach ein eine werden wird il di che per sono non da em com uma het een
   van niet och att som og er ikke jest nie na dan yang dengan untuk ve bir`;
const FOREIGN = new Set(FOREIGN_WORDS.split(/\s+/));
/** The vocabulary has at least this much of an English text as whole words, names apart. */
const LEAST_KNOWN_SHARE = 0.6;

/**
 * Whether a text is English, given its tokens in an English WordPiece vocabulary. To such a model
 * any two texts in another language look alike, whatever they say. Jargon counts as English.
 */
export function isEnglish(text: string, tokens: string[]): boolean {
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const plain = text.match(/[a-z]/gi)?.length ?? 0;
  if (plain <= letters / 2) return false;
  const looksForeign = plain < letters ||
    text.toLowerCase().split(/\s+/).some((word) => FOREIGN.has(word));
  if (!looksForeign || ENGLISH.test(text)) return true;
  const known = tokens.filter((token, at) =>
    /^[a-z]+$/.test(token) && !FOREIGN.has(token) && !tokens[at + 1]?.startsWith("##")
  );
  return known.join("").length >= LEAST_KNOWN_SHARE * letters;
}
