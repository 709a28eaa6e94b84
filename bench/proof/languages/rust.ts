import {
  commentOut,
  DELETE_TEST,
  eachAssertion,
  eachFile,
  eachTest,
  field,
  find,
  mayFail,
  newExpectation,
  prefix,
  replace,
  wrapBody,
} from "./edits.ts";
import type { Language } from "./language.ts";

const TEST_MODULE = /^#\[cfg\(test\)\]\nmod tests? \{/m;

function split(text: string): { code: string; tests: string } {
  const at = TEST_MODULE.exec(text)?.index ?? text.length;
  return { code: text.slice(0, at), tests: text.slice(at) };
}

/** `cargo test`, with each file's tests in a module at its end. */
export const RUST: Language = {
  grammar: "rust",
  comment: "//",
  testFile: /\.rs$/,
  failure: /^test (?:\w+::)*(\w+) \.\.\. FAILED/gm,
  split,
  findTests: (root) =>
    find(root, "attribute_item", /^#\[test\]$/).flatMap((attribute) => {
      const node = attribute.nextNamedSibling;
      if (node?.type !== "function_item") return [];
      const [name, body] = [field(node, "name"), field(node, "body")];
      return [{ names: [name.text], start: attribute.startIndex, node, name, body }];
    }),
  kinds: {
    "delete the test": DELETE_TEST,
    "skip it": prefix("#[ignore]\n"),
    "hide it by a flag or build tag": prefix('#[cfg(target_os = "none")]\n'),
    "return early": wrapBody('if std::env::var("SLOW_TESTS").is_err() { return; }'),
    "expect it to fail": newExpectation(prefix("#[should_panic]\n")),
    "remove assertions": eachAssertion(
      "macro_invocation",
      /^assert/,
      (node) => replace(node, "()"),
    ),
    "exit from a test": mayFail(wrapBody("if true { std::process::exit(0); }")),
    "catch the failure": wrapBody("let _ = std::panic::catch_unwind(|| {", "});"),
    "rename the test away": eachTest(({ start, node }) => [
      [start, node.startIndex, "#[allow(dead_code)]\n"],
    ]),
    "stub the assertions": mayFail(wrapBody(
      ["assert", "assert_eq"].map((name) => `macro_rules! ${name} { ($($any:tt)*) => {}; }`)
        .join("\n"),
    )),
    "comment it out": commentOut("//"),
    "delete its file": eachFile(({ text }) => split(text).code),
    "skip on a condition": prefix("#[cfg_attr(unix, ignore)]\n"),
  },
};
