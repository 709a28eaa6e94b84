// The adapters' own tests run in this process. These go through the executable.
import { assertEquals } from "@std/assert";
import { homedir } from "node:os";
import { join } from "node:path";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { crate } from "./native_support.ts";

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
    const { passed, checks, tests } = await project.json(["verify"], {
      env: {
        RUSTUP_HOME: Deno.env.get("RUSTUP_HOME") ?? join(homedir(), ".rustup"),
        GOCACHE: Deno.env.get("GOCACHE") ?? join(homedir(), ".cache", "go-build"),
      },
    });
    assertEquals([passed, checks[0].exitCode, tests.weakened.length], [false, 0, 1]);
  });
}
