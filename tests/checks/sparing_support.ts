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

/** A project with two parts that share nothing, `tax` and `total`, whose tests note each run. */
export async function twoParts(files = {}) {
  const project = await scratch({
    ...config({ checks: { test: "node --test" } }),
    "package.json": "{}",
    "src/tax.js": "exports.tax = function () {\n  return 1;\n};\n",
    "src/total.js": "exports.total = function () {\n  return 1;\n};\n",
    "test/tax.test.js": testOf("tax"),
    "test/total.test.js": testOf("total"),
    "../home/ran": "",
    ...files,
  });
  let edits = 0;
  return {
    ...project,
    /** Changes a part, by default so that it still works. */
    edit: (name: string, value = `1 + 0 * ${++edits}`) =>
      project.write({
        [`src/${name}.js`]: `exports.${name} = function () {\n  return ${value};\n};\n`,
      }),
    /** The tests that have run since this was last asked. */
    async ran() {
      const names = (await project.read("../home/ran")).split(" ").filter(Boolean).sort();
      await project.write({ "../home/ran": "" });
      return names;
    },
  };
}
