import { visit } from "jsonc-parser";

interface Cell {
  isCode: boolean;
  /** The line of the file, from 0, that opens its source. */
  row: number;
  strings: { row: number; text: string }[];
}

/** Where the cells are, in the present format and the one before it. */
const IN_CELL = /^(?:worksheets\/\d+\/)?cells\/\d+(?=\/(cell_type|source|input)(?:\/\d+)?$)/;
const LANGUAGE = /^metadata\/(?:kernelspec\/language|language_info\/name)$/;
const DEEPEST_PATH = 6;
const SLASH_COMMENTS = /^(javascript|typescript|scala|java|kotlin|go|rust|c#|c\+\+|dart)$/;
/** IPython's own commands. Those that only measure or capture are followed by ordinary code. */
const MAGIC_LINE = /^(\s*)(?=[%!][%a-z.])/i;
const MAGIC_CELL = /^\s*%%(?!time|capture|prun)/;

/**
 * A Jupyter notebook as a script, without its outputs. Its first line names the language, each cell
 * starts with its number, and what is not code is a comment. A line keeps the number that it has
 * in the file, unless the file has several on one line.
 */
export function notebookText(json: string): string {
  const cells = new Map<string, Cell>();
  let language = "python";
  const cellAt = (path: (string | number)[], row: number) => {
    const [key, part] = path.length <= DEEPEST_PATH && IN_CELL.exec(path.join("/")) || [];
    if (!key) return undefined;
    const cell = cells.getOrInsert(key, { isCode: false, row, strings: [] });
    return { cell, isType: part === "cell_type" };
  };
  visit(json, {
    onArrayBegin(_offset, _length, row, _column, path) {
      const cell = cellAt(path(), row)?.cell;
      if (cell) cell.row = row;
    },
    onLiteralValue(text, _offset, _length, row, _column, path) {
      if (typeof text !== "string") return;
      const found = cellAt(path(), row);
      if (found?.isType) found.cell.isCode = text === "code";
      else if (found) found.cell.strings.push({ row, text });
      else if (LANGUAGE.test(path().join("/"))) language = text.toLowerCase();
    },
  });
  const comment = SLASH_COMMENTS.test(language) ? "//" : "#";
  const lines = [`#!${language.replace(/\s/g, "")}`];
  const put = (row: number, line: string) => {
    while (lines.length < row) lines.push("");
    lines.push(line);
  };
  for (const [at, { isCode, row, strings }] of [...cells.values()].entries()) {
    put(row, `${comment} %% cell ${at + 1}`);
    const isForeign = !isCode || MAGIC_CELL.test(strings[0]?.text ?? "");
    for (const { row, text } of strings) {
      for (const line of text.replace(/\r?\n$/, "").split(/\r?\n/)) {
        put(row, isForeign ? `${comment} ${line}` : line.replace(MAGIC_LINE, `$1${comment} `));
      }
    }
  }
  return `${lines.join("\n")}\n`;
}
