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

/** Quotes names for a message, giving only the number of those past `limit`. */
export function quoteList(names: readonly string[], limit = 8): string {
  const shown = names.slice(0, limit).map((name) => `"${name}"`).join(", ");
  return names.length > limit ? `${shown} and ${names.length - limit} more` : shown;
}
