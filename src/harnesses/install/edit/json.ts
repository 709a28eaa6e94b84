// jsonc-parser's own `modify` reformats neighbouring lines and drops their comments, and it cannot
// read JSON5. So the parsers only validate here, and positions come from a scan of valid text.
import JSON5 from "json5";
import { messageOf } from "../../../core/errors.ts";
import { tryJson } from "../../../lib/json.ts";
import { parseJsonc } from "../../../lib/jsonc.ts";
import {
  appendParagraph,
  type Editor,
  type Key,
  lineEnding,
  unparsable,
  withValue,
} from "./editor.ts";

interface Node {
  /** Where its name starts if it has one, else where its value does. */
  start: number;
  valueStart: number;
  end: number;
  name?: string;
  /** Where the comma after it is. */
  comma?: number;
  /** The end of the token or comment before it. */
  lead: number;
  members?: Node[];
  /** The end of the last token or comment before its closing bracket. */
  tail?: number;
}

const COMMENT = String.raw`//[^\r\n]*|/\*[^]*?\*/`;
const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'`;
const TOKEN = new RegExp(String.raw`(${COMMENT})|${STRING}|[{}[\]:,]|[^\s{}[\]:,/]+`, "g");

/** The nodes from the root towards `key`, as far as they exist. */
function trail(text: string, key: Key): Node[] {
  const top: Node = { start: 0, valueStart: 0, end: 0, lead: 0, members: [] };
  const open = [top];
  let named: Node | undefined;
  let lead = 0;
  for (const { 0: token, 1: comment, index } of text.matchAll(TOKEN)) {
    const parent = open.at(-1)!;
    const end = index + token.length;
    if (token === "}" || token === "]") Object.assign(open.pop()!, { end, tail: lead });
    else if (token === ",") parent.members!.at(-1)!.comma = index;
    else if (token === ":") named = parent.members!.pop();
    else if (!comment) {
      const node: Node = { start: index, valueStart: index, end, lead };
      if (named) {
        Object.assign(node, { start: named.start, lead: named.lead });
        node.name = text.slice(named.start, named.end);
        named = undefined;
      }
      parent.members!.push(node);
      if (token === "{" || token === "[") open.push(Object.assign(node, { members: [] }));
    }
    lead = end;
  }
  const nodes = top.members!.slice(0, 1);
  for (const step of key) {
    const members = nodes.at(-1)?.members ?? [];
    const next = typeof step === "number"
      ? members[step]
      : members.findLast(({ name }) => name && unquote(name) === step);
    if (!next) break;
    nodes.push(next);
  }
  return nodes;
}

function unquote(name: string): string {
  return /^["']/.test(name) ? JSON5.parse(name) : name;
}

function lineUpTo(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineUpTo(text, offset))![0];
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=["'\w])/m.exec(text)?.[0] ?? "  ";
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnding(text) + indent);
}

function set(text: string, key: Key, value: unknown): string {
  const nodes = trail(text, key);
  const node = nodes.at(-1);
  if (!node) {
    return appendParagraph(text, JSON.stringify(withValue(undefined, key, value), null, 2));
  }
  const [step, ...rest] = key.slice(nodes.length - 1);
  if (step !== undefined && node.members) {
    const label = typeof step === "string" ? `${JSON.stringify(step)}: ` : "";
    return append(text, node, label, withValue(undefined, rest, value));
  }
  const whole = withValue(undefined, key.slice(nodes.length - 1), value);
  const written = text.slice(node.valueStart, node.end).includes("\n")
    ? layOut(text, whole, indentAt(text, node.start))
    : JSON.stringify(whole);
  return text.slice(0, node.valueStart) + written + text.slice(node.end);
}

function append(text: string, container: Node, label: string, value: unknown): string {
  const { valueStart, end, members, tail } = container;
  const last = members!.at(-1);
  const eol = lineEnding(text);
  const outer = indentAt(text, valueStart);
  const startsLine = last && lineUpTo(text, last.start).trim() === "";
  const indent = startsLine ? indentAt(text, last.start) : outer + indentUnit(text);
  const closesLine = text.slice(tail, end).includes("\n");
  const member = last && !closesLine
    ? ` ${label}${JSON.stringify(value)}`
    : eol + indent + label + layOut(text, value, indent);
  if (!last) {
    return text.slice(0, tail) + member + (closesLine ? "" : eol + outer) + text.slice(tail);
  }
  if (last.comma !== undefined) return `${text.slice(0, tail)}${member},${text.slice(tail)}`;
  return `${text.slice(0, last.end)},${text.slice(last.end, tail)}${member}${text.slice(tail)}`;
}

function remove(text: string, key: Key): string {
  const [parent, node] = trail(text, key).slice(-2) as [Node, Node];
  const siblings = parent.members!;
  const after = node.comma === undefined
    ? text.slice(node.end)
    : text.slice(node.end, node.comma) + text.slice(node.comma + 1);
  // What follows on our last line must not move up into a line comment.
  const staysDown = text.slice(node.lead, node.start).includes("\n") && !/^[ \t]*\r?\n/.test(after);
  const before = text.slice(0, staysDown ? node.start : node.lead);
  if (siblings.length === 1 && node.lead === parent.valueStart + 1 && /^\s*[\]}]/.test(after)) {
    return before.trimEnd() + after.trimStart();
  }
  const comma = node.comma === undefined ? siblings.at(-2)?.comma : undefined;
  return (comma === undefined ? before : before.slice(0, comma) + before.slice(comma + 1)) + after;
}

/** JSON, with or without comments and trailing commas. */
export const jsonc: Editor = {
  parse(text, path) {
    // Claude Code's config is plain JSON of several megabytes, which the native parser reads best.
    return tryJson(text) ?? parseJsonc(text, path);
  },
  set,
  remove,
};

/** JSON5. What we add is plain JSON. */
export const json5: Editor = {
  parse(text, path) {
    try {
      return holdsOnlyComments(text) ? undefined : JSON5.parse(text);
    } catch (error) {
      const { lineNumber } = error as { lineNumber: number };
      throw unparsable(path, lineNumber, messageOf(error));
    }
  },
  set,
  remove,
};

function holdsOnlyComments(text: string): boolean {
  return text.replace(new RegExp(COMMENT, "g"), "").trim() === "";
}
