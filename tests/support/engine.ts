import { join } from "node:path";
import type { EngineContext } from "../../src/core/engine/context.ts";
import { Store } from "../../src/core/engine/store.ts";
import { hostServices } from "../../src/core/sandbox/host_services.ts";

/** A context for calling engine functions directly, on the state that the executable would use. */
export async function engineContext(
  root: string,
  stateDir = join(root, ".git", "graphyloop"),
): Promise<EngineContext & Disposable> {
  const store = new Store({ stateDir });
  await store.refresh();
  const dispose = () => store.close();
  return {
    root,
    stateDir,
    sharedDrive: false,
    store,
    host: hostServices({ root, stateDir }),
    progress() {},
    [Symbol.dispose]: dispose,
  };
}
