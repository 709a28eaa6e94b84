import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import { messageOf } from "../../../core/errors.ts";
import { isRecord } from "../../../lib/json.ts";
import {
  appendParagraph,
  cutParagraph,
  type Editor,
  type Key,
  unparsable,
  valueAt,
  withValue,
} from "./editor.ts";

interface Position {
  line: number;
  column: number;
}

/** The fields of toml-patch's syntax tree that are used here. */
interface Node {
  type: string;
  loc: { start: Position; end: Position };
  key: { item: { value: string[] }; value: string[]; loc: Node["loc"] };
  value: Node;
  items: Node[];
}

/** Writes text, lists and tables as one TOML value. */
function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  if (isRecord(value)) return `{ ${tomlRows(value).join(", ")} }`;
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

/** Writes a table's `name = value` rows. Names must be bare keys. */
export function tomlRows(table: Record<string, unknown>): string[] {
  return Object.entries(table).map(([name, value]) => `${name} = ${tomlValue(value)}`);
}

function blocksOf(text: string): Node[] {
  return parseDocument(text).cst as unknown as Node[];
}

function offsetOf(text: string, { line, column }: Position): number {
  return text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, column);
}

function startsWith(key: Key, prefix: Key): boolean {
  return prefix.every((step, at) => key[at] === step);
}

/** Every `name = value` row outside inline tables, with its whole key. */
function rowsOf(blocks: Node[]): { key: Key; node: Node }[] {
  return blocks.flatMap((block) => {
    if (block.type === "KeyValue") return [{ key: block.key.value, node: block }];
    if (block.type !== "Table") return [];
    return rowsOf(block.items).map((row) => ({
      ...row,
      key: [...block.key.item.value, ...row.key],
    }));
  });
}

function set(text: string, key: Key, value: unknown): string {
  const row = rowsOf(blocksOf(text)).find((row) => startsWith(key, row.key));
  if (row) {
    const { start, end } = row.node.value.loc;
    const [from, to] = [offsetOf(text, start), offsetOf(text, end)];
    const written = row.key.length === key.length
      ? tomlValue(value)
      : patchInline(text.slice(from, to), key.slice(row.key.length), value);
    return text.slice(0, from) + written + text.slice(to);
  }
  const root = parse(text);
  if (isRecord(value) && valueAt(root, key) === undefined) {
    return appendParagraph(text, [`[${key.join(".")}]`, ...tomlRows(value)].join("\n"));
  }
  return patch(text, withValue(root, key, value));
}

/** Gives the library only the inline table, so that it cannot reformat anything else. */
function patchInline(table: string, key: Key, value: unknown): string {
  const row = `t = ${table}`;
  return patch(row, withValue(parse(row), ["t", ...key], value)).slice("t = ".length).trimEnd();
}

function remove(text: string, key: Key): string {
  const blocks = blocksOf(text);
  const rows = rowsOf(blocks);
  if (rows.some((row) => row.key.length < key.length && startsWith(key, row.key))) {
    return set(text, key, undefined);
  }
  const table = blocks.find((block) =>
    block.type === "Table" && startsWith(block.key.item.value, key)
  );
  const row = rows.find((row) => startsWith(row.key, key))?.node;
  if (!table && !row) return text;
  // The library counts the comments around a table as its own, but they are the user's.
  const first = table?.key ?? row!;
  const last = table ? table.items.findLast(({ type }) => type === "KeyValue") ?? first : first;
  const cut = cutParagraph(text, offsetOf(text, first.loc.start), offsetOf(text, last.loc.end));
  return remove(cut, key);
}

/** TOML, in which one table has many spellings. */
export const toml: Editor = {
  parse(text, path) {
    try {
      return parse(text);
    } catch (error) {
      const { line } = error as { line?: number };
      throw unparsable(path, line, messageOf(error).split("\n").at(-1)!);
    }
  },
  set,
  remove,
};
