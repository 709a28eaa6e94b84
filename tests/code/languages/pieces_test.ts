import { assert, assertEquals } from "@std/assert";
import { extractFacts } from "../../../src/code/engine/languages/extract.ts";
import { piecesOf } from "../../../src/code/engine/languages/pieces.ts";
import { indexed } from "../index/support.ts";

const many = (member: string) =>
  Array.from({ length: 30 }, (_, at) => member.replaceAll("#N", `${at}`)).join("\n");

const LONG = {
  typescript: `import { g } from "./g";\nexport class A extends B {\n${
    many("  /** Doc. */\n  @log()\n  m#N(a: T) {\n    return g(a.b(#N));\n  }\n")
  }}\nexport const rows = [\n${many("  [1, 0x2f, #N],")}\n];\n${
    many("function f#N() {\n  g();\n}\n")
  }`,
  python: `class A(B):\n${
    many("    @cached\n    def m#N(self, a):\n        return g(a)\n")
  }\ndef last():\n    pass\n`,
  csharp: `namespace N\n{\n    public class A : B\n    {\n${
    many(
      "        [Fact]\n        public int M#N(T a)\n        {\n            return a.G();\n        }\n",
    )
  }    }\n}\n`,
  cpp: `class A : public B {\npublic:\n${
    many("  int m#N(T a) {\n#if X\n    g(a);\n#endif\n  }\n")
  }};\n`,
  php: `<?php\nnamespace N;\nclass A\n{\n${
    many("    public function m#N($a)\n    {\n        return g($a);\n    }\n")
  }}\n`,
  ruby: `module M\n  class A < B\n${many("    def m#N(a)\n      g(a)\n    end\n")}  end\nend\n`,
  rust: `struct A;\nimpl T for A {\n${
    many("    #[inline]\n    fn m#N(&self) {\n        g();\n    }\n")
  }}\n`,
  go: `package p\n\n${many("// Doc.\nfunc (a *A) M#N() {\n\tg()\n}\n")}`,
};

for (const [language, text] of Object.entries(LONG)) {
  Deno.test(`${language} gives the same facts in pieces as whole`, async () => {
    for (const saved of [text, text.replaceAll("\n", "\r\n")]) {
      const whole = await extractFacts(language, saved);
      assert(whole.symbols.length >= 30);
      for (const tokens of [100, 150, 250]) {
        assert([...piecesOf(saved, { start: 0, end: saved.length }, tokens)].length > 1);
        assertEquals(await extractFacts(language, saved, tokens), whole);
      }
    }
  });
}

Deno.test("a line too long to parse costs only itself, and its file is named", async () => {
  const text = `function first() {}\nconst data = [${"a,".repeat(40_000)}];\n${
    "//\n".repeat(200)
  }function last() {}\n`;
  await using project = await indexed({
    "big.js": text,
    "long.md": "# Title\n".repeat(20_001),
    "a.js": "first()",
  });
  assertEquals((await project.update()).reduced, ["big.js", "long.md"]);
  assertEquals((await project.index()).spans("big.js").map(({ name }) => name), ["first", "last"]);
  assert((await project.ask("big.js")).text.startsWith("big.js is too large to parse whole"));
});
