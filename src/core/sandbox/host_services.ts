import { ASSET_ROOT, entryUrl } from "../../../embedded.ts";
import type { HostServices, ThreadPorts } from "../engine/context.ts";
import { listFiles } from "../project/listing.ts";
import type { Location } from "../project/location.ts";

/** What the host does for the engine of a project. */
export function hostServices(location: Location): HostServices {
  return {
    listFiles: () => listFiles(location),
    async redact(names) {
      const redact = (await import("../../secrets/mod.ts")).redactorFor(location);
      return names.map((name) => redact(name));
    },
    startParseThread,
  };
}

// Deno 2.9 holds a worker that another worker starts for a second, waiting for a debugger. Started
// from here, a parse thread also runs with fewer permissions than the engine.
function startParseThread({ jobs, control }: ThreadPorts): void {
  const denied = { write: false, env: false, net: false, run: false, sys: false, ffi: false };
  const worker = new Worker(entryUrl("src/code/engine/parsing/worker"), {
    type: "module",
    deno: { permissions: { read: [ASSET_ROOT], ...denied, import: false } },
  });
  worker.postMessage(jobs, [jobs]);
  worker.onerror = (event) => {
    event.preventDefault();
    control.postMessage("crashed");
  };
  control.onmessage = () => {
    worker.terminate();
    control.close();
  };
}
