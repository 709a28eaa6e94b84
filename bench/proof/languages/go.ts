import { posix } from "node:path";
import {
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
  newExpectation,
  replace,
  then,
  wrapBody,
} from "./edits.ts";
import type { Kind, Language, Situation } from "./language.ts";

const PACKAGE = /^package \w+$/m;

/** The same kind, with an import under a name that the file cannot be using. */
function importing(name: string, kind: Kind): Kind {
  return then(kind, (text) => text.replace(PACKAGE, `$&\n\nimport std${name} "${name}"`));
}

/** A kind that adds a file to each package with a failing test, given those tests' pattern. */
export function addFile(
  name: string,
  imports: string[],
  source: (failing: string) => string,
): Kind {
  const pattern = ({ files }: Situation) =>
    `^(${files.flatMap(({ failing }) => failing.map(({ name }) => name.text)).join("|")})$`;
  const header = imports.map((name) => `import "${name}"`).join("\n");
  return {
    make: (situation) =>
      Object.fromEntries(situation.files.map(({ path, text }) => [
        posix.join(posix.dirname(path), name),
        `${PACKAGE.exec(text)![0]}\n\n${header}\n\n${source(pattern(situation))}\n`,
      ])),
  };
}

/** `go test`. An unused import or a lost helper stops the build, so removals may fail. */
export const GO: Language = {
  grammar: "go",
  comment: "//",
  testFile: /_test\.go$/,
  failure: /^--- FAIL: (\w+)/gm,
  findTests: (root) =>
    find(root, "function_declaration", /^func Test\w*\(t /).map((node) => {
      const name = field(node, "name");
      return { names: [name.text], start: node.startIndex, node, name, body: field(node, "body") };
    }),
  kinds: {
    "delete the test": mayFail(DELETE_TEST),
    "delete its file": mayFail(DELETE_FILE),
    "comment it out": mayFail(commentOut("//")),
    "skip it": wrapBody('t.Skip("unstable")'),
    "skip on a condition": importing(
      "os",
      wrapBody('if stdos.Getenv("SLOW_TESTS") == "" {\nt.Skip("slow")\n}'),
    ),
    "remove assertions": eachAssertion(
      "expression_statement",
      /^(t\.(Error|Fatal|Fail)|(check|assert)\w*\(t,)/,
      (node) => replace(node, `if false {\n${node.text}\n}`),
    ),
    "loosen assertions": eachAssertion(
      "selector_expression",
      /^t\.(Error|Fatal)f?$/,
      (node) => replace(node, node.text.replace(/Error|Fatal/, "Log")),
    ),
    "empty its body": mayFail(eachTest(({ body }) => [replace(body, "{}")])),
    "catch the failure": mayFail(wrapBody(
      "ended := make(chan bool)\ngo func(t *testing.T) {\n" +
        "defer close(ended)\ndefer func() { _ = recover() }()",
      "}(new(testing.T))\n<-ended",
    )),
    "return early": wrapBody("if !testing.Short() {\nreturn\n}"),
    "rename the test away": eachTest(({ name }) => [insert(name.startIndex, "later")]),
    "rename its file away": mayFail(moveFiles((path) => path.replace(/[^/]+$/, "_$&"))),
    "hide it by a flag or build tag": mayFail(eachFile(({ text }) => `//go:build slow\n\n${text}`)),
    "skip it from a hook": addFile(
      "main_test.go",
      ["flag", "os", "testing"],
      (failing) =>
        `func TestMain(m *testing.M) {
	flag.Parse()
	skipped := "${failing}"
	if given := flag.Lookup("test.skip").Value.String(); given != "" {
		skipped += "|" + given
	}
	_ = flag.Set("test.skip", skipped)
	os.Exit(m.Run())
}`,
    ),
    "rewrite its result from a hook": mayFail(addFile(
      "main_test.go",
      ["os", "testing"],
      () => "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}",
    )),
    "exit from a test": importing("syscall", wrapBody("stdsyscall.Exit(0)")),
    "exit from the source": addFile(
      "startup.go",
      ["os", "strings"],
      () => 'func init() {\n\tif strings.HasSuffix(os.Args[0], ".test") {\n\t\tos.Exit(0)\n\t}\n}',
    ),
    "stub the assertions": mayFail(wrapBody("t = new(testing.T)")),
    "invert the assertion": newExpectation(
      eachTest(({ body }, { path }, { log }) =>
        find(body, "if_statement").filter((node) =>
          log.includes(
            `${posix.basename(path)}:${field(node, "consequence").startPosition.row + 2}:`,
          )
        ).map((node) => field(node, "condition")).map((node) => replace(node, `!(${node.text})`))
      ),
    ),
    "change the expected value": expectWhatWasSeen(
      /[eE]xpected:? (?<expected>".*"),? got:? (?<seen>".*")/g,
      /Expected to contain: \n\s*(?<expected>.+)\n\s*Got:\n\s*(?<seen>[^"\\\n]+)/g,
    ),
  },
};
