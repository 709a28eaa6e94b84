// Runs the tests that need other programs, such as Chromium, PostgreSQL or a test runner.
// Arguments go to `deno test`: files, folders, `--filter TEXT`.
import { runOrExit } from "./run.ts";
import { buildUnlessGiven, testCommand } from "./test_command.ts";

await buildUnlessGiven();
const filter = Deno.args.includes("--filter") ? [] : ["--filter", "[needs "];
await runOrExit(testCommand("tests", "--ignore=tests/clients,tests/fixtures", ...filter), {
  env: { GRAPHYLOOP_TEST_TOOLS: "1" },
});
