/** Shortens text to `limit` characters, ending it with an ellipsis if anything was cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`;
}

/** A whole number with commas. `toLocaleString` would load locale data, which takes 12 ms. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Counts in words: `count(2, "task")` is "2 tasks". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** Text without a terminal's colours, and without the marks that reverse what follows them. */
export function unstyled(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[\d;]*[mK]|[\u202a-\u202e\u2066-\u2069]/g, "");
}

/** Stored text as one line that can neither colour a terminal nor reverse what follows it. */
export function oneLine(text: string): string {
  return unstyled(text).replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** Text as one line of up to `limit` characters. No word is cut, since half a secret is not redacted. */
export function excerpt(text: string, limit: number): string {
  return clip(oneLine(text), limit).replace(/[!-~]+…$/, "…");
}

/** The first `most` items, then "and N more" if those are fewer than `total`. */
export function abridged(items: readonly string[], most: number, total = items.length): string[] {
  return [...items.slice(0, most), ...total > most ? [`and ${total - most} more`] : []];
}

/** Items in a sentence: "a, b and 3 more". */
export function listed(items: readonly string[], most: number): string {
  const parts = abridged(items, most);
  return [parts.slice(0, most).join(", "), ...parts.slice(most)].join(" ");
}

/** Quotes names for a message, giving only the number of those past `limit`. */
export function quoteList(names: readonly string[], limit = 8): string {
  return listed(names.map((name) => `"${name}"`), limit);
}
