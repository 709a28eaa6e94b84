import { assertEquals } from "@std/assert";
import { ProjectTexts } from "../../../src/checks/affected/engine/project_texts.ts";
import { divide } from "../../../src/checks/affected/engine/units/divide.ts";
import { Ripples } from "../../../src/checks/affected/engine/units/ripples.ts";
import { scratch } from "../../support/scratch.ts";

/** The functions that one replacement in the first file may alter. A file stands for its loading. */
async function altered(files: Record<string, string>, from: string, to: string, typesRun = false) {
  const paths = Object.keys(files);
  const [path] = paths;
  await using project = await scratch({ ...files, [path]: files[path].replace(from, to) }, {
    git: false,
  });
  const ripples = new Ripples(new ProjectTexts(project.root, paths), paths, {
    typesRun,
    wasRun: () => true,
  });
  const { parts } = await ripples.from(path, await divide(path, files[path]));
  return [...parts].map((part) => /\.(\w+) \d+$/.exec(part)?.[1] ?? part.trim()).sort().join(" ");
}

const SCRIPT = {
  "a.ts": `import { log } from "./log";
export const LIMIT = 3;
const DOUBLE = LIMIT * 2;
export interface Size { width: number }
// Says how far.
export function far(size: Size) { return DOUBLE; }
export const near = () => log(1);
export class Box extends Base {
  #open = false;
  open() { this.#open = true; }
  close() { return 0; }
}
register("a");
`,
  "b.ts": `import { LIMIT as MOST, Box } from "./a";
export function most() { return MOST; }
export function make() { return new Box(); }
`,
};

const PYTHON = {
  "a.py": `from functools import lru_cache
from b import fast as run
LIMIT = 3

@lru_cache
def load():
    """Loads."""
    return 1

def use(size=1):
    return load() + run()

@app.route("/x")
def page():
    return 2

class Visitor(Base):
    def visit_a(self):
        return 4
`,
  "b.py": `import a
def most():
    return a.LIMIT
def walk():
    return a.Visitor()
def call():
    return a.use()
def run():
    return 0
`,
};

const CASES = [
  [SCRIPT, "a comment", "how far", "how near", ""],
  [SCRIPT, "a body", "log(1)", "log(2)", "near"],
  [SCRIPT, "a constant, through others and an alias", "LIMIT = 3", "LIMIT = 4", "far most"],
  [SCRIPT, "an import", '"./log"', '"./quiet"', "near"],
  [SCRIPT, "a type", "width", "height", ""],
  [SCRIPT, "a private field", "= false", "= true", "close open"],
  [
    SCRIPT,
    "a method that a base may call",
    "  close()",
    "  flush() {}\n  close()",
    "close flush make open",
  ],
  [SCRIPT, "a call as the file loads", 'register("a")', 'register("b")', "a.ts"],
  [SCRIPT, "a constant that is now made by a call", "LIMIT * 2", "setUp()", "a.ts far"],
  [PYTHON, "a docstring", "Loads.", "Reads.", ""],
  [PYTHON, "a cached function", "return 1", "return 5", "load use"],
  [PYTHON, "a signature", "size=1", "size", "call use"],
  [PYTHON, "a constant", "LIMIT = 3", "LIMIT = 4", "most"],
  [PYTHON, "an import", "fast as", "slow as", "use"],
  [PYTHON, "a decorator that registers", '"/x"', '"/y"', "a.py page"],
  [
    PYTHON,
    "a method that is found by its name",
    "return 4\n",
    "return 4\n    def visit_b(self): pass\n",
    "visit_a visit_b walk",
  ],
] as const;

for (const [files, what, from, to, expected] of CASES) {
  Deno.test(`in ${Object.keys(files)[0]}, a change to ${what} alters ${expected || "nothing"}`, async () => {
    assertEquals(await altered(files, from, to), expected);
  });
}

Deno.test("a type matters where the runner checks types", async () => {
  assertEquals(await altered(SCRIPT, "width", "height", true), "far");
});

Deno.test("Python that does not parse alters its file's loading", async () => {
  assertEquals((await altered(PYTHON, "LIMIT = 3", "def (")).split(" ")[0], "a.py");
});
