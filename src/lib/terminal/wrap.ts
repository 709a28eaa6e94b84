import { wrapAnsi } from "fast-wrap-ansi";
import { terminalSize } from "./layout.ts";

/** Breaks each line that is wider than `columns` between words, keeping its indent. */
export function wrapLines(text: string, columns: number): string {
  return text.replace(
    /^( *)(.+)/gm,
    (_, indent, line) => wrapAnsi(line, columns - indent.length).replace(/^/gm, indent),
  );
}

/** Wraps prose for the terminal, less a margin. Piped output keeps its lines whole. */
export function fitToTerminal(text: string, margin = 0): string {
  const { columns } = terminalSize();
  return columns ? wrapLines(text, columns - margin) : text;
}
