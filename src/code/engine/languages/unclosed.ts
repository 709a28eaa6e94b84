/** Brackets, and the strings and comments in which they do not count. */
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/.*|^\s*\/?\*.*|[()[\]{}]/g;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/**
 * Blanks each statement that leaves a bracket open, going by its indent, and keeps every offset.
 * The parser would take all that follows to be inside that bracket.
 */
export function withoutUnclosed(text: string): string {
  const lines = text.split("\n");
  const indents = lines.map((line) => line.search(/\S/));
  const open: { closer: string; row: number }[] = [];
  const broken = new Set<number>();
  for (const [row, line] of lines.entries()) {
    // No statement is this long, and an unclosed string in it would be searched again and again.
    if (line.length > 2000) return text;
    for (const { 0: token, index } of line.matchAll(TOKEN)) {
      if (Object.hasOwn(CLOSERS, token)) open.push({ closer: CLOSERS[token]!, row });
      else if (token.length === 1 && token !== "*") {
        const endsBlock = token === "}" && index === indents[row];
        const isLeftOpen = (last = open.at(-1)) =>
          last && (last.closer !== "}" || indents[last.row]! > index);
        while (endsBlock && isLeftOpen()) broken.add(open.pop()!.row);
        open.pop();
      }
    }
  }
  let blanking = Infinity;
  return lines.map((line, row) => {
    const indent = indents[row]!;
    if (indent < 0) return line;
    const continues = indent > blanking || (indent === blanking && /^\s*[)\]}]/.test(line));
    if (!continues) blanking = broken.has(row) ? indent : Infinity;
    return blanking < Infinity ? " ".repeat(line.length) : line;
  }).join("\n");
}
