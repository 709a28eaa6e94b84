const FRONT_MATTER = /^\s*---[ \t]*\r?\n(?:(.*?)\r?\n)??---[ \t]*(?:\r?\n|$)/s;

/** Splits Markdown into the YAML between its opening `---` lines, if it has any, and the rest. */
export function splitFrontMatter(text: string): { header?: string; body: string } {
  const found = FRONT_MATTER.exec(text);
  return found ? { header: found[1] ?? "", body: text.slice(found[0].length) } : { body: text };
}
