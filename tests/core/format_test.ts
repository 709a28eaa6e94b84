import { assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { MIGRATIONS } from "../../src/core/engine/migrations.ts";
import { scratch } from "../support/scratch.ts";

const sample = (format: number) =>
  gunzipSync(
    Deno.readFileSync(new URL(`../fixtures/formats/state-${format}.db.gz`, import.meta.url)),
  );

function schemaOf(database: DatabaseSync) {
  return database.prepare("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name").all()
    .map(({ sql }) => sql);
}

for (let format = 1; format <= MIGRATIONS.length; format++) {
  Deno.test(`the sample of state format ${format} opens whole`, async () => {
    await using project = await scratch();
    await project.write({ ".git/graphyloop/.gitignore": "*\n" });
    const path = join(project.root, ".git/graphyloop/state.db");
    await Deno.writeFile(path, sample(format));

    const { runs } = await project.json(["run", "list"]);
    assertEquals(runs.map(({ goal, state }) => `${goal}: ${state}`), [
      "Ship it: failed",
      "Fix a: verified",
    ]);
    const { scope, approvals, trace } = await project.json(["scope", "show", runs[1].id]);
    assertEquals([scope.behavior, approvals[0].source], ["a says ok", "terminal"]);
    assertEquals([trace[0].files, trace[0].state], [["a.txt"], "verified"]);
    const { brief } = await project.json(["run", "resume", runs[0].id, "--task-id", "ship"]);
    for (const kept of ["no network", '"Which region?": "Europe"']) {
      assertStringIncludes(brief, kept);
    }
    const { results } = await project.json(["memory", "search", "postgres"]);
    assertEquals(results.map(({ content }) => content), ["Jobs run on Postgres"]);
    assertEquals((await project.json(["audit", "list"])).entries.map(({ action }) => action), [
      "approval",
      "evidence",
      "evidence",
    ]);

    // A change to the tables that came without a migration shows here.
    using opened = new DatabaseSync(path);
    using fresh = new DatabaseSync(":memory:");
    fresh.exec(MIGRATIONS.join("\n"));
    assertEquals(schemaOf(opened), schemaOf(fresh));
  });
}
