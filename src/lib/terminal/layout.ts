import widthOf from "fast-string-width";
import { oneLine } from "../text/phrases.ts";

export { widthOf };

let graphemes: Intl.Segmenter | undefined;

/** The size of the terminal that standard output goes to. In a pipe it has neither side. */
export function terminalSize(): { columns?: number; rows?: number } {
  return Deno.stdout.isTerminal() ? Deno.consoleSize() : {};
}

/** Text on one line of at most `cells`, ending with an ellipsis if it was cut. */
export function fit(text: string, cells: number): string {
  const line = oneLine(text);
  if (widthOf(line) <= cells) return line;
  let [kept, used] = ["", 1];
  // Made late, since the first one loads locale data.
  for (const { segment } of (graphemes ??= new Intl.Segmenter()).segment(line)) {
    used += widthOf(segment);
    if (used > cells) break;
    kept += segment;
  }
  return cells > 0 ? `${kept.trimEnd()}…` : "";
}

/** A line filled with spaces to at least `cells`. */
export function pad(line: string, cells: number): string {
  return line + " ".repeat(Math.max(0, cells - widthOf(line)));
}

/** Rows as aligned columns. A cell of over `widest` pushes along only the rest of its own row. */
export function alignColumns(rows: string[][], widest = Infinity): string[] {
  const widths =
    rows[0]?.map((_, at) =>
      rows.map((row) => widthOf(row[at]!)).reduce((a, b) => b > widest ? a : Math.max(a, b), 0)
    ) ?? [];
  return rows.map((row) => row.map((cell, at) => pad(cell, widths[at]!)).join("  ").trimEnd());
}
