// Builds the executable and runs every test that needs only Node and git.
// Arguments go to `deno test`: files, folders, `--filter TEXT`.
import { runOrExit } from "./run.ts";
import { buildUnlessGiven, testCommand } from "./test_command.ts";

await buildUnlessGiven();
await runOrExit(testCommand("tests", "--ignore=tests/clients,tests/fixtures"));
