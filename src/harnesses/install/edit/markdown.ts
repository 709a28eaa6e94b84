import { Refusal } from "../../../core/errors.ts";
import { appendParagraph, cutParagraph, type Editor, lineEnding } from "./editor.ts";

const BEGIN = "<!-- graphyloop:begin -->";
const END = "<!-- graphyloop:end -->";
const FENCE = /^\s?\s?(?:```|~~~)/;

/** The key of our block, the only value that a Markdown file has. */
export const BLOCK = "block";

/** Where our markers are. A pair that fills a code fence is the user's example, not our block. */
function find(text: string): { start: number; end: number } {
  for (const { index: start } of text.matchAll(new RegExp(`^${BEGIN}`, "gm"))) {
    const end = text.indexOf(END, start);
    const lineBefore = text.slice(text.lastIndexOf("\n", start - 2) + 1, start);
    const isExample = FENCE.test(lineBefore) && FENCE.test(text.slice(end + END.length));
    if (!isExample) return { start, end };
  }
  return { start: -1, end: -1 };
}

/** An instruction file, of which we own only what is between two markers. */
export const markdown: Editor = {
  parse(text, path) {
    const { start, end } = find(text);
    if (start < 0) return {};
    const body = text.slice(start + BEGIN.length, end);
    if (end >= 0 && !body.includes(BEGIN)) return { [BLOCK]: body.replaceAll("\r\n", "\n").trim() };
    const line = text.slice(0, start).split("\n").length;
    throw new Refusal("invalid", `Cannot parse "${path}" at line ${line}: "${END}" is missing`);
  },
  set(text, _key, body) {
    const { start, end } = find(text);
    const block = `${BEGIN}\n${body}\n${END}`;
    if (start < 0) return appendParagraph(text, block);
    const written = block.replaceAll("\n", lineEnding(text));
    return text.slice(0, start) + written + text.slice(end + END.length);
  },
  remove(text) {
    const { start, end } = find(text);
    const after = text.slice(end + END.length);
    // Text added to a file that had no final line ending lands on the marker's line.
    if (!/^(\r?\n|$)/.test(after)) return text.slice(0, start) + after;
    return cutParagraph(text, start, end + END.length);
  },
};
