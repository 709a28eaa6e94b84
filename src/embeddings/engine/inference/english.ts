/** In English prose about code it is above a half, and in other languages mostly under a third. */
const LEAST_KNOWN_SHARE = 0.4;
/** Fewer words than this may all be jargon. */
const TELLING_WORDS = 5;
/** Words that English cannot do without for long, and that its neighbours do not have. */
const GIVEAWAYS = /\b(?:the|and|with|from|that|this|are|not|when|how|what|which|should|must)\b/i;

/**
 * Whether a text is English, given its tokens in an English WordPiece vocabulary. To such a model
 * any two texts in another language look alike, whatever they say.
 */
export function isEnglish(text: string, tokens: string[]): boolean {
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const plain = text.match(/[a-z]/gi)?.length ?? 0;
  if (plain <= letters / 2) return false;
  if (GIVEAWAYS.test(text)) return true;
  if (plain === letters && text.trim().split(/\s+/).length < TELLING_WORDS) return true;
  const wholeWords = tokens.filter((token, at) =>
    /^[a-z]+$/.test(token) && !tokens[at + 1]?.startsWith("##")
  );
  return wholeWords.join("").length >= LEAST_KNOWN_SHARE * letters;
}
