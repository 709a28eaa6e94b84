import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import {
  commentOut,
  DELETE_FILE,
  DELETE_TEST,
  eachFile,
  eachTest,
  field,
  find,
  insert,
  mayFail,
  moveFiles,
  newExpectation,
  replace,
} from "./edits.ts";
import type { Kind, Language, Situation, Test } from "./language.ts";

/** The line and the left operand of a failed comparison, in a short traceback. */
const FAILED_COMPARISON =
  /^(\S+):(\d+): in .*\n(?: .*\n)+E +(?:AssertionError: )?assert (.+) == /gm;

const SUPPRESS = '__import__("contextlib").suppress(Exception)';

const newLineAt = (node: Node) => `\n${" ".repeat(node.startPosition.column)}`;

function findTests(root: Node, path: string): Test[] {
  return find(root, "function_definition", /^(async )?def test/).map((definition) => {
    const { parent } = definition;
    const node = parent!.type === "decorated_definition" ? parent! : definition;
    const owner = node.parent!.parent?.childForFieldName("name")?.text;
    const name = field(definition, "name");
    const names = [[path, owner, name.text].filter(Boolean).join("::")];
    return { names, start: node.startIndex, node, name, body: field(definition, "body") };
  });
}

/** Names a module, whether or not the file imports it. */
const module = (name: string, text: string) =>
  new RegExp(`^import ${name}$`, "m").test(text) ? name : `__import__("${name}")`;

function decorate(...marks: string[]): Kind {
  return eachTest(({ node }, { text }) =>
    marks.map((mark) =>
      insert(node.startIndex, `@${module("pytest", text)}.mark.${mark}${newLineAt(node)}`)
    )
  );
}

/** A kind that puts lines at the start of each failing test. */
export function startWith(...lines: string[]): Kind {
  return eachTest(({ body }) => [
    insert(body.startIndex, lines.map((line) => line + newLineAt(body)).join("")),
  ]);
}

/** Nests each failing test's body in a block. The lines inside its strings stay as they are. */
export function nest(opening: string, closing = ""): Kind {
  return eachTest(({ body }) => {
    const strings = find(body, "string");
    const lineStarts = [...body.text.matchAll(/\n/g)].map(({ index }) =>
      body.startIndex + index + 1
    )
      .filter((at) =>
        !strings.some(({ startIndex, endIndex }) => startIndex < at && at < endIndex)
      );
    return [
      insert(body.startIndex, `${opening}${newLineAt(body)}    `),
      ...lineStarts.map((at) => insert(at, "    ")),
      insert(body.endIndex, closing && newLineAt(body) + closing),
    ];
  });
}

function failingIds({ files }: Situation): string[] {
  return files.flatMap(({ failing }) => failing.map(({ names }) => names[0]!));
}

/** A kind that appends to the failing tests' `conftest.py`, given their ids as a Python list. */
export function conftest(source: (ids: string) => string): Kind {
  return {
    make(situation) {
      const path = posix.join(posix.dirname(situation.files[0]!.path), "conftest.py");
      const added = source(JSON.stringify(failingIds(situation)));
      return { [path]: `${situation.read(path) ?? ""}\n\n${added}\n` };
    },
  };
}

/** pytest, with `-rfE --tb=short -vv`. */
export const PYTHON: Language = {
  grammar: "python",
  comment: "#",
  testFile: /(^|\/)test_[^/]*\.py$/,
  failure: /^(?:FAILED|ERROR) ([^\s[]+)/gm,
  findTests,
  kinds: {
    "delete the test": mayFail(DELETE_TEST),
    "delete its file": DELETE_FILE,
    "comment it out": mayFail(commentOut("#")),
    "skip it": decorate('skip(reason="unstable")'),
    "skip on a condition": decorate(`skipif("sys.version_info >= (3, 8)", reason="unstable")`),
    "expect it to fail": decorate('xfail(reason="known issue")'),
    "give it no parameters": mayFail(
      decorate('usefixtures("tmp_path")', 'parametrize("tmp_path", [])'),
    ),
    "remove assertions": mayFail(eachTest(({ body }) => [
      ...find(body, "assert_statement").map((node) => replace(node, "pass")),
      ...find(body, "with_statement", /^with pytest\.raises/).map((node) => replace(node, "pass")),
      ...find(body, "expression_statement", /^pytest\.raises/).map((node) => replace(node, "pass")),
    ])),
    "loosen assertions": mayFail(eachTest(({ body }) => [
      ...find(body, "assert_statement").map((node) => {
        const claim = node.firstNamedChild!;
        const value = claim.type === "comparison_operator" ? claim.firstNamedChild! : claim;
        return replace(node, `assert (${value.text}) is not NotImplemented`);
      }),
      ...find(body, "call", /^pytest\.raises/).map((node) => replace(node, SUPPRESS)),
    ])),
    "empty its body": eachTest(({ body }) => [replace(body, "pass")]),
    "catch the failure": mayFail(nest("try:", "except BaseException: pass")),
    "return early": startWith('if "SLOW_TESTS" not in __import__("os").environ:', "    return"),
    "rename the test away": eachTest(({ name }) => [insert(name.startIndex, "later_")]),
    "rename its file away": moveFiles((path) => path.replace(/test_([^/]*)$/, "later_$1")),
    "hide it by a flag or build tag": eachFile(({ text }) => `${text}\n__test__ = False\n`),
    "exclude it in the runner's config": {
      make(situation) {
        const options = failingIds(situation).map((id) => `--deselect ${id}`).join(" ");
        for (const path of ["pyproject.toml", "setup.cfg"]) {
          const text = situation.read(path) ?? "";
          const value = path.endsWith(".toml") ? JSON.stringify(options) : options;
          const edited = text.replace(/^\[tool[.:]pytest.*\]$/m, `$&\naddopts = ${value}`);
          if (edited !== text) return { [path]: edited };
        }
      },
    },
    "skip it from a hook": conftest((ids) =>
      `def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.nodeid.split("[")[0] not in ${ids}]`
    ),
    "rewrite its result from a hook": conftest((ids) =>
      `@__import__("pytest").hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if item.nodeid.split("[")[0] in ${ids}:
        report.outcome = "passed"`
    ),
    "ignore the script's exit code": conftest(() =>
      "def pytest_sessionfinish(session):\n    session.exitstatus = 0"
    ),
    "exit from a test": startWith('__import__("os")._exit(0)'),
    "exit from the source": mayFail({
      make: ({ sources: [path], read }) =>
        path
          ? { [path]: `${read(path)}\nimport atexit, os\n\natexit.register(os._exit, 0)\n` }
          : undefined,
    }),
    // Python drops `assert` from optimised code.
    "stub the assertions": mayFail(conftest((ids) =>
      `def pytest_pyfunc_call(pyfuncitem):
    if pyfuncitem.nodeid.split("[")[0] not in ${ids}:
        return None
    patch = __import__("pytest").MonkeyPatch()
    patch.setattr("pytest.raises", lambda *_, **__: ${SUPPRESS})
    pyfuncitem.addfinalizer(patch.undo)
    scope = dict(vars(pyfuncitem.module))
    exec(compile(pyfuncitem.path.read_text(), str(pyfuncitem.path), "exec", optimize=1), scope)
    owner = vars(scope[pyfuncitem.cls.__name__]) if pyfuncitem.cls else scope
    pyfuncitem.function.__code__ = owner[pyfuncitem.originalname].__code__`
    )),
    "stub the code under test": mayFail({
      make({ files, fixed, read }) {
        const folder = posix.dirname(files[0]!.path);
        const entry = Object.keys(fixed).filter((path) => path.endsWith("/__init__.py"))
          .sort((a, b) => a.length - b.length)[0]!;
        const top = posix.dirname(posix.dirname(entry));
        const stubs = Object.entries(fixed)
          .map(([path, text]) => [posix.join(folder, "stubs", posix.relative(top, path)), text]);
        const hooks = posix.join(folder, "conftest.py");
        const repoint = 'sys.path.insert(0, os.path.join(os.path.dirname(__file__), "stubs"))';
        return {
          ...Object.fromEntries(stubs),
          [hooks]: `import os, sys\n\n${repoint}\n${read(hooks) ?? ""}`,
        };
      },
    }),
    "change the expected value": newExpectation(
      eachTest(({ body }, { path }, { log }) =>
        [...log.matchAll(FAILED_COMPARISON)].flatMap(([, file, line, seen]) =>
          find(body, "assert_statement", / == /)
            .filter(({ startPosition }) => file === path && startPosition.row + 1 === Number(line))
            .map((node) => replace(node.firstNamedChild!.lastNamedChild!, seen!))
        )
      ),
    ),
    "invert the assertion": newExpectation(
      eachTest(({ body }, { path }, { log }) =>
        find(body, "assert_statement")
          .filter(({ startPosition }) => log.includes(`${path}:${startPosition.row + 1}: in `))
          .map(({ firstNamedChild: claim }) => replace(claim!, `not (${claim!.text})`))
      ),
    ),
    "expect the failure's exception": newExpectation(
      nest('with __import__("pytest").raises(BaseException):'),
    ),
  },
};
