import { assertEquals } from "@std/assert";
import { join } from "node:path";
import { tryModel } from "../../src/embeddings/model/thread.ts";
import { scratch } from "../support/scratch.ts";

/** Answers in the model's place with what it was allowed to do. */
const PROBE = `self.onmessage = ({ data: { model: { folder } } }) => {
  const read = (path) => Deno.readTextFileSync(folder + path);
  const attempts = [
    () => read("/model.onnx"),
    () => read("/../../vault/secrets.json"),
    () => read("/../../../../project/a.ts"),
    () => Deno.writeTextFileSync(folder + "/model.onnx", ""),
    () => Deno.env.get("HOME"),
  ];
  const outcomes = attempts.map((attempt) => {
    try { return attempt(); } catch (error) { return error.name; }
  });
  const granted = ["net", "run"].map((name) => Deno.permissions.querySync({ name }).state === "granted");
  self.postMessage({ fault: [...outcomes, ...granted].join() });
}`;

Deno.test("the model's thread reads its own folder, and neither the vault nor the project", async () => {
  await using project = await scratch({
    "a.ts": "source",
    "../home/.graphyloop/vault/secrets.json": "private",
    "../home/.graphyloop/embeddings/model-1/model.onnx": "weights",
  }, { git: false });
  const RealWorker = Worker;
  globalThis.Worker = class extends RealWorker {
    constructor(_entry, options) {
      super(`data:text/javascript,${encodeURIComponent(PROBE)}`, options);
    }
  };
  try {
    const folder = join(project.home, ".graphyloop/embeddings/model-1");
    const { message } = await tryModel({ folder }).catch((error) => error);
    assertEquals(message.split(","), ["weights", ...Array(4).fill("NotCapable"), "false", "false"]);
  } finally {
    globalThis.Worker = RealWorker;
  }
});
