import { scratch } from "../support/scratch.ts";

export const config = (settings) => ({ ".graphyloop/config.json": JSON.stringify(settings) });

const testOf = (name: string) =>
  `const test = require("node:test");
const assert = require("node:assert");
const { ${name} } = require("../src/${name}.js");

test("${name}", () => {
  require("node:fs").appendFileSync(process.env.HOME + "/ran", "${name} ");
  assert.equal(${name}(), 1);
});
`;

/** The source of a part that returns a value. Its test wants 1. */
export const partWith = (name: string, value: string) =>
  `exports.${name} = function () {\n  return ${value};\n};\n`;

/** Two parts that share nothing, `tax` and `total`, whose tests note each run. */
export const PARTS = {
  "package.json": "{}",
  "src/tax.js": partWith("tax", "1"),
  "src/total.js": partWith("total", "1"),
  "test/tax.test.js": testOf("tax"),
  "test/total.test.js": testOf("total"),
  "../home/ran": "",
};

export function partsOf(project) {
  let edits = 0;
  return {
    /** Changes a part, by default so that it still works. */
    edit: (name: string, value = `1 + 0 * ${++edits}`) =>
      project.write({ [`src/${name}.js`]: partWith(name, value) }),
    /** The tests that have run since this was last asked. */
    async ran() {
      const names = (await project.read("../home/ran")).split(/\s/).filter(Boolean).sort();
      await project.write({ "../home/ran": "" });
      return names;
    },
  };
}

export async function twoParts(files = {}) {
  const project = await scratch({
    ...config({ checks: { test: "node --test" } }),
    ...PARTS,
    ...files,
  });
  return { ...project, ...partsOf(project) };
}
