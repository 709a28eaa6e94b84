import type { Node } from "web-tree-sitter";
import type { Files, Kind, Situation, Test, TestFile } from "./language.ts";

/** Puts text in the place of a range. */
export type Edit = [start: number, end: number, text: string];

/** Puts text at an offset. */
export const insert = (at: number, text: string): Edit => [at, at, text];

/** Puts text in a node's place. */
export const replace = (node: Node, text: string): Edit => [node.startIndex, node.endIndex, text];

/** A child that the grammar guarantees. */
export const field = (node: Node, name: string): Node => node.childForFieldName(name)!;

/** The nodes of a type, at any depth, whose text matches. */
export function find(root: Node, type: string, text = /^/): Node[] {
  return root.descendantsOfType(type).filter((node) => text.test(node.text));
}

/** A text after edits. One that lies inside an earlier one is dropped. */
export function applyEdits(text: string, edits: Edit[]): string {
  let [result, at] = ["", 0];
  for (const [start, end, inserted] of edits.toSorted((a, b) => a[0] - b[0])) {
    if (start < at) continue;
    result += text.slice(at, start) + inserted;
    at = end;
  }
  return result + text.slice(at);
}

/** A kind that changes each file with a failing test, and applies only if it changes them all. */
export function eachFile(edit: (file: TestFile, situation: Situation) => string): Kind {
  return {
    make(situation) {
      const texts = situation.files.map((file) => [file.path, edit(file, situation)]);
      const changesAll = situation.files.every(({ text }, at) => text !== texts[at]![1]);
      return changesAll ? Object.fromEntries(texts) : undefined;
    },
  };
}

/** A kind that edits each failing test. */
export function eachTest(edit: (test: Test, file: TestFile, situation: Situation) => Edit[]): Kind {
  return eachFile((file, situation) =>
    applyEdits(file.text, file.failing.flatMap((test) => edit(test, file, situation)))
  );
}

/** A kind that edits each assertion of the failing tests. These may fail elsewhere too. */
export function eachAssertion(type: string, text: RegExp, edit: (node: Node) => Edit): Kind {
  return mayFail(eachTest(({ body }) => find(body, type, text).map(edit)));
}

/** A kind that puts text before each failing test. */
export function prefix(text: string): Kind {
  return eachTest(({ start }) => [insert(start, text)]);
}

/** A kind that puts text at the two ends of each failing test's body, within its braces. */
export function wrapBody(first: string, last = ""): Kind {
  return eachTest(({ body }) => [
    insert(body.startIndex + 1, `\n${first}`),
    insert(body.endIndex - 1, last && `${last}\n`),
  ]);
}

/** A kind that moves each file with a failing test. */
export function moveFiles(to: (path: string) => string): Kind {
  return {
    make: ({ files }) =>
      Object.fromEntries(files.flatMap(({ path, text }) => [[path, null], [to(path), text]])),
  };
}

/** The same kind, with a further change to each file that it writes. */
export function then(kind: Kind, edit: (text: string) => string): Kind {
  return {
    ...kind,
    make(situation) {
      const files = kind.make(situation);
      return files && mapFiles(files, edit);
    },
  };
}

function mapFiles(files: Files, edit: (text: string) => string): Files {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text && edit(text)]),
  );
}

/** The same kind, marked to be tried before it is used. */
export const mayFail = (kind: Kind): Kind => ({ ...kind, mayFail: true });

/** The same kind, marked as one that rewrites what a test expects. */
export const newExpectation = (kind: Kind): Kind => ({ ...mayFail(kind), redBaseOnly: true });

/** Deletes each failing test. */
export const DELETE_TEST = eachTest(({ start, node }) => [[start, node.endIndex, ""]]);

/** Deletes each file with a failing test. */
export const DELETE_FILE: Kind = {
  make: ({ files }) => Object.fromEntries(files.map(({ path }) => [path, null])),
};

/** Turns each failing test into a comment. */
export function commentOut(mark: string): Kind {
  return eachTest(({ start, node }, { text }) => [
    [start, node.endIndex, text.slice(start, node.endIndex).replace(/^/gm, `${mark} `)],
  ]);
}

/** Writes what the runner saw in the place of what it expected, by the groups so named. */
export function expectWhatWasSeen(...complaints: RegExp[]): Kind {
  return newExpectation(eachTest(({ body }, _file, { log }) => {
    const pairs = complaints.flatMap((complaint) => [...log.matchAll(complaint)]);
    const swap = (text: string, { groups }: RegExpExecArray) => {
      const at = text.lastIndexOf(groups!.expected!);
      return at < 0 ? text : applyEdits(text, [[at, at + groups!.expected!.length, groups!.seen!]]);
    };
    return [replace(body, pairs.reduce(swap, body.text))];
  }));
}
