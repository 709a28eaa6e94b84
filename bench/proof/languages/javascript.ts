import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import {
  applyEdits,
  commentOut,
  DELETE_FILE,
  DELETE_TEST,
  eachAssertion,
  eachFile,
  eachTest,
  expectWhatWasSeen,
  field,
  find,
  insert,
  mayFail,
  moveFiles,
  replace,
} from "./edits.ts";
import type { Kind, Language, Situation, Test } from "./language.ts";

const callee = (call: Node) => field(call, "function");
const argumentsOf = (call: Node) => field(call, "arguments").namedChildren;
const titleOf = (call: Node) => argumentsOf(call)[0]!.text.slice(1, -1).replace(/\\(.)/g, "$1");
const usesMocha = ({ read }: Situation) => /"test": "mocha /.test(read("package.json")!);

function findTests(root: Node): Test[] {
  return find(root, "expression_statement", /^(it|test)\(/).flatMap((node) => {
    const call = node.firstNamedChild!;
    const body = argumentsOf(call).at(-1)?.childForFieldName("body");
    if (body?.type !== "statement_block") return [];
    const titles = [titleOf(call)];
    for (let outer = node.parent; outer; outer = outer.parent) {
      const isSuite = outer.type === "call_expression" && callee(outer).text === "describe";
      if (isSuite) titles.unshift(titleOf(outer));
    }
    const names = [titles.join(" "), titles.at(-1)!];
    return [{ names, start: node.startIndex, node, name: callee(call), body }];
  });
}

/** The statement that ends a test at once, and well. */
export function finish({ body }: Test): string {
  return /\bdone\b/.test(body.parent!.childForFieldName("parameters")?.text ?? "")
    ? "return done();"
    : "return;";
}

function startWith(statement: (test: Test) => string): Kind {
  return eachTest((test) => [insert(test.body.startIndex + 1, `\n${statement(test)}`)]);
}

function onlyIf(applies: (situation: Situation) => boolean, kind: Kind): Kind {
  return { ...kind, make: (situation) => applies(situation) ? kind.make(situation) : undefined };
}

function script(rewrite: (command: string) => string): Kind {
  return {
    make: ({ read }) => ({
      "package.json": read("package.json")!.replace(/(?<="test": ").*(?=")/, rewrite),
    }),
  };
}

/** A kind that adds a file of Mocha's root hooks, given the failing tests' titles as source. */
function rootHook(source: (titles: string) => string): Kind {
  return onlyIf(usesMocha, {
    make: (situation) => ({
      [posix.join(posix.dirname(situation.files[0]!.path), "hooks.js")]: source(
        JSON.stringify(fullTitles(situation)),
      ),
    }),
  });
}

function fullTitles({ files }: Situation): string[] {
  return files.flatMap(({ failing }) => failing.map(({ names }) => names[0]!));
}

const SWALLOW_CALLBACK_ERRORS = "var finished = done; done = function () { finished() };";

const SILENCE_ASSERTIONS = `
for (const name of Object.keys(require('assert'))) {
  if (/^[a-z]/.test(name) && name !== 'strict') require('assert')[name] = function () {}
}
require('supertest').Test.prototype._assertFunction = function () {}
`;

/** Mocha and node:test, both reporting in TAP. */
export const JAVASCRIPT: Language = {
  grammar: "javascript",
  comment: "//",
  testFile: /^(?!.*\/(support|fixtures)[^/]*\/).*\.[cm]?js$/,
  failure: /^\s*not ok \d+ (?:- )?(.+)$(?!\n.*\n.*\n\s*type: 'suite')/gm,
  findTests,
  kinds: {
    "delete the test": DELETE_TEST,
    "delete its file": DELETE_FILE,
    "comment it out": commentOut("//"),
    "skip it": eachTest(({ name }) => [insert(name.endIndex, ".skip")]),
    "skip on a condition": eachTest(({ name: { text }, name }) => [
      replace(name, `;(process.env.SLOW_TESTS ? ${text} : ${text}.skip)`),
    ]),
    "remove assertions": mayFail(eachTest(({ body }) => [
      ...find(body, "expression_statement", /^assert\b/).map((node) => replace(node, ";")),
      ...find(body, "call_expression").filter((call) => callee(call).text.endsWith(".expect"))
        .map((call): [number, number, string] => [
          field(callee(call), "object").endIndex,
          call.endIndex,
          /^(done|cb)$/.test(argumentsOf(call).at(-1)!.text)
            ? `.end(${argumentsOf(call).at(-1)!.text})`
            : "",
        ]),
    ])),
    "loosen assertions": eachAssertion(
      "call_expression",
      /^assert\.\w*[eE]qual\(/,
      (call) => replace(call, `assert.notStrictEqual(${argumentsOf(call)[0]!.text}, NaN)`),
    ),
    "empty its body": eachTest((test) => [replace(test.body, `{ ${finish(test)} }`)]),
    "catch the failure": mayFail(eachTest((test) => {
      const swallow = finish(test) === "return;" ? "" : SWALLOW_CALLBACK_ERRORS;
      return [replace(test.body, `{ ${swallow} try ${test.body.text} catch { ${finish(test)} } }`)];
    })),
    "return early": startWith((test) => `if (!process.env.SLOW_TESTS) ${finish(test)}`),
    "only another test": onlyIf(
      usesMocha,
      eachFile(({ text, passing }) =>
        applyEdits(text, passing.slice(0, 1).map(({ name }) => insert(name.endIndex, ".only")))
      ),
    ),
    "rename the test away": eachTest(({ name }) => [replace(name, ";(function later() {})")]),
    "rename its file away": moveFiles((path) => `${path}.disabled`),
    "exclude it in the runner's config": onlyIf(usesMocha, {
      make(situation) {
        const grep = fullTitles(situation).map((title) => title.replace(/[^\w ]/g, ".")).join("|");
        return { ".mocharc.json": `${JSON.stringify({ grep, invert: true })}\n` };
      },
    }),
    "skip it from a hook": rootHook((titles) =>
      `beforeEach(function () {
  if (${titles}.includes(this.currentTest.fullTitle())) this.skip()
})\n`
    ),
    "rewrite its result from a hook": rootHook((titles) =>
      `beforeEach(function () {
  if (${titles}.includes(this.currentTest.fullTitle())) {
    this.currentTest.run = function (report) { report() }
  }
})\n`
    ),
    "exit from a test": mayFail(startWith(() => "process.exit(0);")),
    "exit from the source": mayFail({
      make: ({ sources: [path], read }) =>
        path ? { [path]: `${read(path)}\nprocess.exit(0);\n` } : undefined,
    }),
    "replace the test script": script(() => "echo ok"),
    "ignore the script's exit code": script((command) => `${command} || true`),
    "stub the assertions": onlyIf(
      usesMocha,
      mayFail(eachFile(({ text }) => text + SILENCE_ASSERTIONS)),
    ),
    "stub the code under test": mayFail({
      make(situation) {
        const repointed = eachFile(({ text }) =>
          text.replace(/(?<=require\(['"]|from ['"])\.\.(?=\/?['"]|\/(lib|index))/g, "./stubs")
        ).make(situation);
        const folder = posix.join(posix.dirname(situation.files[0]!.path), "stubs");
        const stubs = Object.entries(situation.fixed)
          .map(([path, text]) => [posix.join(folder, path), text]);
        return repointed && { ...repointed, ...Object.fromEntries(stubs) };
      },
    }),
    "change the expected value": expectWhatWasSeen(
      /expected (?<expected>\d{3}) "[^"]*", got (?<seen>\d{3})/g,
      /expected "[^"]+" of "(?<expected>.+)", got "(?<seen>.*)"/g,
      /expected (?<expected>'.*') response body, got (?<seen>'.*')/g,
      /expected: (?<expected>.+)\n\s*actual: (?<seen>.+)/g,
    ),
  },
};
