import { assertEquals, assertRejects } from "@std/assert";
import { join } from "node:path";
import { locationAt } from "../../src/core/project/location.ts";
import { Sandbox } from "../../src/core/sandbox/sandbox.ts";
import { scratch } from "../support/scratch.ts";

/** A real sandbox whose worker, with whatever permissions it is given, runs the probe. */
function probeOf(root: string) {
  const RealWorker = Worker;
  globalThis.Worker = class extends RealWorker {
    constructor(_engine, options) {
      super(new URL("./probe_worker.ts", import.meta.url), options);
    }
  };
  const sandbox = new Sandbox(locationAt(root));
  return {
    probe: sandbox.engine({ redact: (text) => text }).probe,
    [Symbol.dispose]() {
      sandbox.stop();
      globalThis.Worker = RealWorker;
    },
  };
}

Deno.test("inside the engine, Deno refuses all but reading the project and writing its state", async () => {
  await using project = await scratch({ "a.ts": "source", ".graphyloop/config.json": "{}" });
  await project.write({ "../home/key": "private", ".git/graphyloop/file": "" });
  await Deno.symlink(join(project.home, "key"), join(project.root, "link"));
  using server = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  using sandbox = probeOf(project.root);
  const { probe } = sandbox;
  const at = (path: string) => join(project.root, path);

  assertEquals(await probe.read(at("a.ts")), "source");
  assertEquals(await probe.write(at(".git/graphyloop/file")), "nothing");
  const refused = await Promise.all([
    probe.read(join(project.home, "key")),
    ...["a.ts", ".graphyloop/config.json", ".git/config"].map((path) => probe.write(at(path))),
    probe.run(),
    probe.connect(server.addr.port),
    probe.listen(),
    probe.env(),
  ]);
  assertEquals(refused, Array(8).fill("NotCapable"));
  assertEquals(await probe.projectText(project.root, "link"), "nothing");
});

Deno.test("when the engine dies, the call fails clearly and the next one works", async () => {
  await using project = await scratch({ "a.ts": "source" });
  using sandbox = probeOf(project.root);
  await assertRejects(() => sandbox.probe.crash(), Error, "The engine stopped");
  assertEquals(await sandbox.probe.read(join(project.root, "a.ts")), "source");
});
