import { type Node, parseDocument, stringify, type YAMLSeq } from "yaml";
import { appendParagraph, type Editor, type Key, lineEnding, unparsable } from "./editor.ts";

function listAt(text: string, key: Key): YAMLSeq<Node> | undefined {
  const list = parseDocument(text).getIn(key, true) as YAMLSeq<Node>;
  return list?.items ? list : undefined;
}

/** An item of a block list, from its dash to its last line that is not a comment. */
function spanOf(text: string, item: Node): [start: number, end: number] {
  const [start, end] = item.range!;
  const dash = text.lastIndexOf("-", start - 1);
  return [dash, dash + text.slice(dash, end).replace(/(\r?\n[ \t]*(#.*)?)+$/, "").length];
}

function set(text: string, key: Key, value: unknown): string {
  const list = listAt(text, key.slice(0, -1));
  const item = stringify([value], { lineWidth: 0 }).trimEnd();
  if (!list) return appendParagraph(text, item);
  const splice = (from: number, to: number, written: string) =>
    text.slice(0, from) + written + text.slice(to);
  const [start, end] = list.range!;
  const newLine = lineEnding(text) + " ".repeat(start - text.lastIndexOf("\n", start) - 1);
  const block = item.replaceAll("\n", newLine);
  const old = list.items[key.at(-1) as number];
  const last = list.items.at(-1);
  if (!list.flow) {
    if (old) return splice(...spanOf(text, old), block);
    // No blank line comes first: it could become part of a block scalar.
    const lastLine = text.lastIndexOf("\n", end - 2) + 1;
    const at = lastLine + text.slice(lastLine).search(/\r?\n|$/);
    return splice(at, at, newLine + block);
  }
  if (old) return splice(old.range![0], old.range![1], JSON.stringify(value));
  if (last) return splice(last.range![1], last.range![1], `, ${JSON.stringify(value)}`);
  // Other tools append block items to this file, which they could not do after a flow list.
  if (/^\[\s*\]\s*$/.test(text.slice(start))) return splice(start, end, block);
  return splice(start + 1, start + 1, JSON.stringify(value));
}

function remove(text: string, key: Key): string {
  const { flow, items } = listAt(text, key.slice(0, -1))!;
  const at = key.at(-1) as number;
  if (flow) {
    const [start, end] = items[at]!.range!;
    if (at > 0) return text.slice(0, items[at - 1]!.range![1]) + text.slice(end);
    return text.slice(0, start) + text.slice(end).replace(/^\s*,/, "");
  }
  const [start, end] = spanOf(text, items[at]!);
  if (items.length === 1) return `${text.slice(0, start)}[]${text.slice(end)}`;
  const before = text.slice(0, text.lastIndexOf("\n", start) + 1);
  const lineEnd = text.indexOf("\n", end);
  return lineEnd < 0 ? before.replace(/\r?\n$/, "") : before + text.slice(lineEnd + 1);
}

/** YAML whose root is a list. Only list items can be set and removed. */
export const yaml: Editor = {
  parse(text, path) {
    const document = parseDocument(text);
    const [error] = document.errors;
    if (!error) return document.toJS() ?? undefined;
    throw unparsable(path, error.linePos?.[0].line, error.message.replace(/ at line [^]*/, ""));
  },
  set,
  remove,
};
