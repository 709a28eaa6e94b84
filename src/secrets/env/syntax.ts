/** One assignment in an env file. Of several to one key, loaders take the last. */
export interface Assignment {
  key: string;
  /** Without its quotes, and before any `$` is expanded. */
  value: string;
  /** Where the value is written, quotes included. */
  start: number;
  end: number;
}

/**
 * How a file is read: by dotenv, by dotenv and then dotenv-expand, or by another language's loader,
 * for which only what all such loaders agree on is written.
 */
export type Dialect = "dotenv" | "expanding" | "portable";

const ASSIGNMENT =
  /^([ \t\uFEFF]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:(?=[ \t]))[ \t]*)(?:(['"`])((?:\\\3|(?!\3)[^])*)\3(?=[ \t]*(?:#|$))|([^#\r\n]*))/gm;

/** Reads an env file as dotenv does, and tells where each value is. */
export function parseEnv(text: string): Assignment[] {
  return [...text.matchAll(ASSIGNMENT)].map((match) => {
    const [all, lead = "", key = "", quote, quoted = "", bare = ""] = match;
    const inner = quoted.replace(/\r\n?/g, "\n");
    const unescaped = quote === '"' ? inner.replaceAll("\\n", "\n").replaceAll("\\r", "\r") : inner;
    const start = match.index + lead.length;
    const end = quote ? match.index + all.length : start + bare.trimEnd().length;
    return { key, value: quote ? unescaped : bare.trim(), start, end };
  });
}

/** What a dialect's parser must find for the program to receive `value`. */
export function beforeExpansion(value: string, dialect: Dialect): string {
  return dialect === "expanding" ? value.replaceAll("$", "\\$") : value;
}

/** A value as it is written in an env file, or `undefined` if the dialect cannot express it. */
export function quoteValue(value: string, dialect: Dialect): string | undefined {
  if (/^[\w@%+=:,./-]+$/.test(value)) return value;
  const text = beforeExpansion(value, dialect);
  const single = `'${text}'`;
  const double = `"${text.replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
  // Each form comes with what it cannot hold. A final backslash would escape the closing quote.
  const forms: [string, RegExp][] = dialect === "portable"
    ? [[single, /['\r\n]|\\\\|\\$|\$\{/], [double, /["\\$\r]/]]
    : [
      [single, /['\r\n]|\\$/],
      [double, /"|\\[nr]|\\$/],
      [single, /['\r]|\\$/],
      [`\`${text}\``, /[`\r]|\\$/],
      [text, /^['"`\s]|[#\r\n\u2028\u2029]|\s$/],
    ];
  return forms.find(([, obstacle]) => !obstacle.test(text))?.[0];
}

/**
 * Gives keys new values, which are already quoted: in place wherever a key is assigned, else on a
 * new last line. Everything else, line ends included, stays as it is.
 */
export function assign(text: string, values: ReadonlyMap<string, string>): string {
  const present = parseEnv(text).filter(({ key }) => values.has(key));
  let edited = "";
  let done = 0;
  for (const { key, start, end } of present) {
    // A comment that touches a value is part of it for some loaders.
    edited += text.slice(done, start) + values.get(key) + (text[end] === "#" ? " " : "");
    done = end;
  }
  const added = [...values].filter(([key]) => !present.some((old) => old.key === key));
  return appendLines(edited + text.slice(done), added.map(([key, value]) => `${key}=${value}`));
}

/** Adds lines to a text, with the line ends that it already uses. */
export function appendLines(text: string, lines: readonly string[]): string {
  if (lines.length === 0) return text;
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const isOpen = !/^\uFEFF?$/.test(text) && !/[\r\n]/.test(text.at(-1)!);
  return text + (isOpen ? lineEnd : "") + lines.join(lineEnd) + lineEnd;
}
