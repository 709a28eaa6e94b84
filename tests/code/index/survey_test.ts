import { assertEquals, assertNotEquals } from "@std/assert";
import { join } from "node:path";
import { locationAt } from "../../../src/core/project/location.ts";
import { pathsIn } from "../../../src/code/engine/index/candidates.ts";
import { IndexDatabase } from "../../../src/code/engine/index/database.ts";
import { withIndex } from "../../../src/code/engine/index/open.ts";
import { Survey } from "../../../src/code/listing/survey.ts";
import { engineContext } from "../../support/engine.ts";
import { scratch } from "../../support/scratch.ts";

const OLD = "export const apple = 1;\n";
const NEW = "export const mango = 1;\n";
const FILES = {
  ".gitignore": "*.log\nclones/\nlater.ts\n",
  "src/a.ts": OLD,
  "src/assumed.ts": OLD,
  "later.ts": NEW,
  "logs/old/a.log": "",
  "clones/notes.txt": "",
};

/** A change that a server must notice, and the files that then define `mango`. */
const CHANGES = {
  "an edit that keeps the size and the time": [async ({ root, write }) => {
    const { mtime } = await Deno.stat(join(root, "src/a.ts"));
    await write({ "src/a.ts": NEW });
    await Deno.utime(join(root, "src/a.ts"), mtime, mtime);
  }, ["src/a.ts"]],
  "an edit that is staged": [async ({ write, git }) => {
    await write({ "src/a.ts": NEW });
    await git("add", "src/a.ts");
  }, ["src/a.ts"]],
  "an edit that git is told to overlook": [(it) => it.write({ "src/assumed.ts": NEW }), [
    "src/assumed.ts",
  ]],
  "an edit of an untracked file": [(it) => it.write({ "loose.ts": NEW }), ["loose.ts"]],
  "an edit in a nested clone": [(it) => it.write({ "inner/a.ts": NEW }), ["inner/a.ts"]],
  "a new file in a nested clone": [(it) => it.write({ "inner/b.ts": NEW }), ["inner/b.ts"]],
  "a new file among ignored ones": [(it) => it.write({ "logs/old/b.ts": NEW }), ["logs/old/b.ts"]],
  "a rule that no longer ignores": [(it) => it.write({ ".gitignore": "clones/\n" }), ["later.ts"]],
  "a new clone in an ignored folder": [async ({ write, git }) => {
    await write({ "clones/pay/a.ts": NEW });
    await git("init", "-q", "clones/pay");
  }, ["clones/pay/a.ts"]],
};

/** A repository under a survey that takes it for a large one. */
async function surveyed(stack: AsyncDisposableStack) {
  const project = stack.use(await scratch(FILES));
  await project.git("update-index", "--assume-unchanged", "src/assumed.ts");
  await project.git("config", "core.trustctime", "false");
  await project.write({ "loose.ts": OLD, "inner/a.ts": OLD });
  await project.git("init", "-q", "inner");
  const context = stack.use(await engineContext(project.root));
  stack.defer(() => IndexDatabase.remove(context));
  const survey = new Survey(locationAt(project.root), 0);
  const index = async () =>
    withIndex(context, { ...await survey.files(), exclude: [] }, ({ index }) => index);
  return { ...project, survey, index };
}

Deno.test("a server that keeps what it knows of the files is never behind them", async (t) => {
  await using stack = new AsyncDisposableStack();
  const projects = [];
  for (let left = Object.keys(CHANGES).length + 2; left > 0; left--) {
    projects.push(await surveyed(stack));
  }
  // Nothing is kept of a file that changed in the last two seconds.
  await new Promise((resolve) => setTimeout(resolve, 2100));

  for (const [name, [change, expected]] of Object.entries(CHANGES)) {
    await t.step(name, async () => {
      const project = projects.pop();
      assertEquals((await project.index()).filesDefining("mango"), []);
      await change(project);
      assertEquals((await project.index()).filesDefining("mango"), expected);
    });
  }

  await t.step("a deleted file", async () => {
    const project = projects.pop();
    await project.index();
    await Deno.remove(join(project.root, "src/a.ts"));
    assertEquals((await project.index()).file("src/a.ts"), undefined);
  });

  await t.step("no change, which lists nothing again and looks at few files", async () => {
    const { survey, index, write } = projects.pop();
    const [first, second] = [await survey.files(), await survey.files()];
    assertEquals([first.listing === second.listing, first.epoch], [true, second.epoch]);
    assertEquals(pathsIn(second.suspects).sort(), ["inner/", "loose.ts", "src/assumed.ts"]);
    const before = await index();
    await write({ "src/a.ts": OLD });
    assertEquals(await index() === before, true);
    await write({ ".env": "API_TOKEN=k3j4h5g6f7d8s9a0q1w2\n" });
    assertNotEquals((await survey.files()).epoch, first.epoch);
  });
});
