// Stands in for the engine, under the engine's real grants, and reports what Deno lets it do.
import { readProjectText } from "../../src/lib/files.ts";

const ACTIONS = {
  read: (path) => Deno.readTextFileSync(path),
  write: (path) => Deno.writeTextFileSync(path, "x"),
  run: () => new Deno.Command("true").outputSync(),
  connect: (port) => Deno.connect({ hostname: "127.0.0.1", port }),
  listen: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }),
  env: () => Deno.env.get("HOME"),
  projectText: (root, path) => readProjectText(root, path),
  crash: () =>
    new Promise(() =>
      setTimeout(() => {
        throw new Error("boom");
      })
    ),
};

self.onmessage = async ({ data: { id, name, args } }) => {
  if (name === undefined) return;
  try {
    self.postMessage({ id, result: await ACTIONS[name](...args) ?? "nothing" });
  } catch (error) {
    self.postMessage({ id, result: error.name });
  }
};
