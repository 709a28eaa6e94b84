import type { Dialect } from "./dialect.ts";

/** A line that is all comment and, were it inside a string or a block comment, would not end that. */
const REMARK = /^[ \t]*\/\/(?!\*)(?:[^"*/\n]|\*(?!\/)|\/(?!\*))*$/gm;

/** The grammar makes several nodes of each line of documentation, which can be half of a file. */
export const rust: Dialect = {
  thin: (text) => text.replace(REMARK, (line) => " ".repeat(line.length)),
};
