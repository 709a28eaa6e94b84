import { assert, assertEquals } from "@std/assert";
import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { isLocked, lock, lockSync } from "../../src/lib/lock.ts";
import { scratch } from "../support/scratch.ts";

Deno.test("a lock excludes others until it is disposed of", async () => {
  await using project = await scratch({}, { git: false });
  const path = join(project.root, "new", "lock");
  assertEquals(isLocked(path), false);
  const first = lockSync(path);
  assert(isLocked(path));
  assertEquals(await lock(path, { patienceMs: 0 }), undefined);
  assertEquals(await lock(path, { signal: AbortSignal.abort() }), undefined);
  {
    using second = await lock(path, { onWait: () => first[Symbol.dispose]() });
    assert(second && isLocked(path));
  }
  assertEquals(isLocked(path), false);
});

Deno.test("processes take turns under a lock whose holders remove its file", async () => {
  await using project = await scratch({ count: "0" }, { git: false });
  const script = `import { lockSync } from "${import.meta.resolve("../../src/lib/lock.ts")}";
    for (let round = 0; round < 200; round++) {
      using _lock = lockSync("./lock");
      Deno.writeTextFileSync("count", String(Number(Deno.readTextFileSync("count")) + 1));
      Deno.removeSync("lock");
    }`;
  const args = ["eval", "--config", join(ASSET_ROOT, "deno.json"), script];
  const command = new Deno.Command(Deno.execPath(), { args, cwd: project.root });
  await Promise.all([1, 2, 3].map(() => command.output()));
  assertEquals(await project.read("count"), "600");
});
