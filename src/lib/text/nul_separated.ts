/** Splits the output of a git command that was given `-z`. */
export function nulSeparated(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
