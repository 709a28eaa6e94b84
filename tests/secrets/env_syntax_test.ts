import { assert, assertEquals } from "@std/assert";
import { parse } from "dotenv";
import { expand } from "dotenv-expand";
import * as fc from "fast-check";
import { assign, parseEnv, quoteValue } from "../../src/secrets/env/syntax.ts";

const LOADERS = {
  dotenv: (text: string) => parse(text),
  expanding: (text: string) => expand({ parsed: parse(text), processEnv: {} }).parsed,
};
const awkward = fc.constantFrom(..."'\"`#$ \n\r\t\\nr={}é", "${A}", "$A", "word");
const values = fc.string({ unit: awkward, minLength: 1, maxLength: 8 });

for (const [dialect, load] of Object.entries(LOADERS)) {
  Deno.test(`whatever quoteValue() writes comes back intact through the ${dialect} loader`, () => {
    let written = 0;
    fc.assert(
      fc.property(values, values, (first, second) => {
        const [one, two] = [quoteValue(first, dialect), quoteValue(second, dialect)];
        if (one === undefined || two === undefined) return;
        written++;
        const text = assign(
          "A=1\nONE=old # kept\n# users'\n",
          new Map([["ONE", one], ["TWO", two]]),
        );
        assertEquals({ ...load(text) }, { A: "1", ONE: first, TWO: second });
        assertEquals(Object.fromEntries(parseEnv(text).map(({ key, value }) => [key, value])), {
          ...parse(text),
        });
      }),
      { seed: 5, numRuns: 3000 },
    );
    assert(written > 2500, `only ${written} pairs could be written`);
  });
}

Deno.test("quoteValue() gives other languages' loaders only what they agree on", () => {
  assertEquals(
    ["a b$c#", "it's\nhere", "it's $5"].map((value) => quoteValue(value, "portable")),
    ["'a b$c#'", '"it\'s\\nhere"', undefined],
  );
});

Deno.test("assign() leaves an assignment inside another value alone", () => {
  assertEquals(assign('NOTE="x\nA=1\n"', new Map([["A", "2"]])), 'NOTE="x\nA=1\n"\nA=2\n');
});
