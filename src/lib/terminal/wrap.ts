import { stripVTControlCharacters } from "node:util";

/** Breaks each line that is wider than `columns` between words, keeping its indent. */
export function wrapLines(text: string, columns: number): string {
  return text.split("\n").flatMap((line) => {
    const indent = /^ */.exec(line)![0];
    const [first = "", ...words] = line.slice(indent.length).split(" ");
    const rows = [indent + first];
    for (const word of words) {
      const longer = `${rows.at(-1)} ${word}`;
      if (stripVTControlCharacters(longer).length <= columns) rows[rows.length - 1] = longer;
      else if (word) rows.push(indent + word);
    }
    return rows;
  }).join("\n");
}

/** Wraps prose for the terminal, less a margin. Piped output keeps its lines whole. */
export function fitToTerminal(text: string, margin = 0): string {
  const columns = Deno.stdout.isTerminal() && Deno.consoleSize().columns;
  return columns ? wrapLines(text, columns - margin) : text;
}
