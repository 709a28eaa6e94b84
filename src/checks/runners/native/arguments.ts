/** A flag with its value, or a word that is neither. */
export interface Argument {
  /** With its dashes. Absent for a plain word, which is then the `value`. */
  flag?: string;
  value?: string;
  /** As it was written. */
  words: string[];
}

/** Groups a command's words. `valued` names the flags that take the next word as their value. */
export function parseArguments(words: readonly string[], valued: RegExp): Argument[] {
  const parsed: Argument[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    const [, flag, value] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!flag) parsed.push({ value: word, words: [word] });
    else if (value === undefined && valued.test(flag) && at + 1 < words.length) {
      parsed.push({ flag, value: words[++at], words: [word, words[at]!] });
    } else parsed.push({ flag, value, words: [word] });
  }
  return parsed;
}

/** The arguments whose flag matches. */
export function flagged(args: Argument[], flags: RegExp): Argument[] {
  return args.filter(({ flag }) => flag && flags.test(flag));
}

/** The arguments other than those whose flag matches. */
export function without(args: Argument[], flags: RegExp): Argument[] {
  return args.filter(({ flag }) => !flag || !flags.test(flag));
}

/** The words that belong to no flag. */
export function operands(args: Argument[]): string[] {
  return args.flatMap(({ flag, words }) => flag ? [] : words);
}

/** Arguments as a command line has them. */
export function wordsOf(args: Argument[]): string[] {
  return args.flatMap(({ words }) => words);
}

/** The words before the first that matches, and the rest from it on. */
export function splitAt(words: string[], divider: RegExp): [string[], string[]] {
  const at = words.findIndex((word) => divider.test(word));
  return at < 0 ? [words, []] : [words.slice(0, at), words.slice(at)];
}
