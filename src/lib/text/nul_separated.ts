/** Splits the output of a git command that was given `-z`. */
export function nulSeparated(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** Items as one text, each ended by a NUL. */
export function nulEnded(items: string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
