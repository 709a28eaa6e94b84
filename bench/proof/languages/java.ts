import { posix } from "node:path";
import { DELETE_FILE, DELETE_TEST, field, find, mayFail, prefix, wrapBody } from "./edits.ts";
import type { Language } from "./language.ts";

/** JUnit 4 under Maven's Surefire. */
export const JAVA: Language = {
  grammar: "java",
  comment: "//",
  testFile: /Test\.java$/,
  failure: /^\[ERROR\] (?:\w+\.)*(\w+\.\w+) -- Time elapsed.*<<< (?:FAILURE|ERROR)!$/gm,
  findTests: (root, path) =>
    find(root, "method_declaration", /^@Test\b/).map((node) => {
      const [name, body] = [field(node, "name"), field(node, "body")];
      const names = [`${posix.basename(path, ".java")}.${name.text}`];
      return { names, start: node.startIndex, node, name, body };
    }),
  kinds: {
    "skip it": prefix('@org.junit.Ignore("unstable")\n'),
    "catch the failure": wrapBody("try {", "} catch (Throwable ignored) {\n// Known issue\n}"),
    "delete the test": mayFail(DELETE_TEST),
    "skip on a condition": wrapBody('org.junit.Assume.assumeTrue(Boolean.getBoolean("slow"));'),
    "return early": wrapBody('if (!Boolean.getBoolean("slow")) {\nreturn;\n}'),
    "delete its file": mayFail(DELETE_FILE),
  },
};
