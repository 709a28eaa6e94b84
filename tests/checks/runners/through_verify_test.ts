// The adapters' own tests run in this process. These go through the executable.
import { assertEquals } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { crate, TOOL_HOMES as env } from "./native_support.ts";

const PROJECTS = {
  Go: {
    command: "go test ./...",
    files: { "go.mod": "module shop\n\ngo 1.20\n" },
    path: "tax_test.go",
    test: (skip: boolean) =>
      `package shop\n\nimport "testing"\n\nfunc TestTax(t *testing.T) {\n${
        skip ? "\tt.Skip()\n" : ""
      }\tt.Fail()\n}\n`,
  },
  Cargo: {
    command: "cargo test --offline",
    files: { "Cargo.toml": crate("shop"), ".gitignore": "target\nCargo.lock\n" },
    path: "src/lib.rs",
    test: (skip: boolean) => `#[test]\n${skip ? "#[ignore]\n" : ""}fn tax() {\n    panic!()\n}\n`,
  },
};

for (const [tool, { command, files, path, test }] of Object.entries(PROJECTS)) {
  needs(tool)(`verify refuses a skipped test under ${command}`, async () => {
    await using project = await scratch({
      ...files,
      ".graphyloop/config.json": JSON.stringify({ checks: { test: command } }),
      [path]: test(false),
    });
    await project.write({ [path]: test(true) });
    const { passed, checks, tests } = await project.json(["verify"], { env });
    assertEquals([passed, checks[0].exitCode, tests.weakened.length], [false, 0, 1]);
  });
}

needs("Cargo")("an inline test that is deleted as its code breaks is weakened", async () => {
  const { command, files, path } = PROJECTS.Cargo;
  const source = (rate: number, more = "") =>
    `pub fn rate() -> u8 { ${rate} }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn builds() {}\n${more}}\n`;
  await using project = await scratch({
    ...files,
    ".graphyloop/config.json": JSON.stringify({ checks: { test: command } }),
    [path]: source(
      20,
      "    #[test]\n    fn tax() {\n        assert_eq!(super::rate(), 20);\n    }\n",
    ),
  });
  await project.write({ [path]: source(25) });
  const { passed, tests } = await project.json(["verify"], { env });
  assertEquals([passed, tests.weakened.length], [false, 1]);
});
