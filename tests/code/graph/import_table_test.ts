import { assert, assertEquals, assertMatch } from "@std/assert";
import { impact } from "../../../src/code/engine/impact/calls.ts";
import { indexed } from "../index/support.ts";

const aliasTo = (file: string) => `{ "compilerOptions": { "paths": { "lib": ["./${file}"] } } }`;

function ask({ context }, target: string, timeLimitMs?: number) {
  const question = { targets: [target], changed: [], limit: 5000 };
  return impact(context, { exclude: [], timeLimitMs }, question);
}

Deno.test("stored importers follow an edit, a new file and a manifest", async () => {
  await using project = await indexed({
    "base.json": aliasTo("one.js"),
    "tsconfig.json": `{ "extends": "./base.json" }`,
    "one.js": "",
    "two.js": "",
    "aliased.ts": `import "lib";`,
    "plain.ts": `import "./one";`,
  });
  const users = async (target: string) =>
    (await ask(project, target)).files.filter(({ guessed }) => !guessed).map(({ path }) => path);
  assertEquals(await users("one.js"), ["aliased.ts", "plain.ts"]);
  await project.write({ "plain.ts": `import "./two";` });
  assertEquals([await users("one.js"), await users("two.js")], [["aliased.ts"], ["plain.ts"]]);
  await project.write({ "base.json": aliasTo("two.js") });
  assertEquals(await users("two.js"), ["aliased.ts", "plain.ts"]);
  await project.write({ "two.ts": "" });
  assertEquals([await users("two.js"), await users("two.ts")], [[], ["aliased.ts", "plain.ts"]]);
});

Deno.test("impact that runs out of time says so, and the next call goes on", async () => {
  const users = Array.from({ length: 1200 }, (_, at) => [`u${at}.js`, `import "./base.js";`]);
  await using project = await indexed({
    ...Object.fromEntries(users),
    "base.js": "",
    "far.js": `import "./u0.js";`,
  });
  await project.index();
  const first = await ask(project, "base.js", 0);
  assert(first.partial && first.files.length > 0 && first.files.length < 1200);
  assertMatch(first.coverage[0], /^Partial answer: time ran out/);
  const whole = await ask(project, "base.js");
  assertEquals([whole.partial, whole.files.length], [undefined, 1201]);
  const near = await ask(project, "base.js", 0);
  assertEquals([near.partial, near.files.length], [true, 1200]);
});
