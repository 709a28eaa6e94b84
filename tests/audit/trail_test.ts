import { assertEquals, assertMatch } from "@std/assert";
import { DatabaseSync } from "node:sqlite";
import { scratch } from "../support/scratch.ts";
import { sayYesAtTerminal } from "../support/terminal.ts";

Deno.test("audit verify finds an edited, removed or reordered entry, a cut tail and forged evidence", async () => {
  const checks = { a: "true", b: "false", c: "true" };
  await using project = await scratch({ ".graphyloop/config.json": JSON.stringify({ checks }) });
  await project.cli(["verify"]);
  assertEquals(await project.json(["audit", "verify"]), { ok: true, intact: true, entries: 3 });
  using database = new DatabaseSync((await project.json(["status"])).stateFile);
  database.exec("CREATE TEMP TABLE whole AS SELECT * FROM audit");
  const faultAfter = async (sql: string) => {
    database.exec(`DELETE FROM audit; INSERT INTO audit SELECT * FROM whole; ${sql}`);
    const { code, stdout } = await project.cli(["audit", "verify"]);
    assertEquals(code, 1, sql);
    return stdout;
  };
  assertMatch(
    await faultAfter(`UPDATE audit SET body = replace(body, '"exitCode":1', '"exitCode":0')`),
    /entry 2 was edited/,
  );
  assertMatch(await faultAfter("DELETE FROM audit WHERE seq = 2"), /entry 2 was removed/);
  assertMatch(
    await faultAfter("UPDATE audit SET seq = -seq; UPDATE audit SET seq = 4 + seq"),
    /entry 1 was edited or moved/,
  );
  assertMatch(await faultAfter("DELETE FROM audit"), /ends at entry 0 of 3/);
  assertMatch(
    await faultAfter("UPDATE evidence SET exit_code = 0"),
    /evidence 2 is not as the trail recorded/,
  );
  assertMatch(await faultAfter("DELETE FROM audit WHERE seq = 3"), /tail was cut/);

  await project.cli(["verify", "a", "--fresh"]);
  assertMatch((await project.json(["audit", "verify"])).fault, /tail was cut before entry 3/);

  assertEquals((await project.json(["audit", "accept"])).code, "needs-approval");
});

Deno.test("a person at a terminal can accept a cut tail", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using project = await scratch({ ".graphyloop/config.json": '{"checks":{"a":"true"}}' });
  await project.cli(["verify"]);
  using database = new DatabaseSync((await project.json(["status"])).stateFile);
  database.exec("DELETE FROM audit");
  assertEquals((await project.json(["audit", "verify"])).intact, false);
  await sayYesAtTerminal(project, "audit accept");
  assertEquals((await project.json(["audit", "verify"])).intact, true);
});
