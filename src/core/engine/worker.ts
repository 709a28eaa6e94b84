import { fromFailure, toFailure } from "../errors.ts";
import type { EngineContext, HostServices } from "./context.ts";
import type {
  EngineReply,
  EngineRequest,
  EngineSetup,
  HostRequest,
  ListingReply,
  Preload,
} from "./messages.ts";
import { ENGINE_MODULES } from "./modules.ts";
import { Store } from "./store.ts";

type EngineModule = Record<string, (context: EngineContext, ...args: unknown[]) => unknown>;

const scope = self as unknown as {
  onmessage: (event: MessageEvent) => void;
  postMessage(message: EngineReply | HostRequest, transfer?: Transferable[]): void;
};
const loaded = new Map<string, Promise<unknown>>();

const host: HostServices = {
  async listFiles() {
    const { port1, port2: replyTo } = new MessageChannel();
    scope.postMessage({ ask: "listFiles", replyTo }, [replyTo]);
    const { data } = await new Promise<MessageEvent<ListingReply>>((resolve) => {
      port1.onmessage = resolve;
    });
    port1.close();
    if ("failure" in data) throw fromFailure(data.failure);
    return data.listing;
  },
  startParseThread(ports) {
    scope.postMessage({ ask: "startParseThread", ports }, Object.values(ports));
  },
};

const setUp = Promise.withResolvers<[EngineSetup, Store]>();

scope.onmessage = async ({ data }: MessageEvent<EngineSetup | EngineRequest | Preload>) => {
  if ("root" in data) setUp.resolve([data, new Store(data)]);
  else if ("id" in data) answer(...await setUp.promise, data);
  else load(data.module);
};

function load(module: string): Promise<EngineModule> {
  if (!loaded.has(module)) {
    loaded.set(module, ENGINE_MODULES[module as keyof typeof ENGINE_MODULES]());
  }
  return loaded.get(module) as Promise<EngineModule>;
}

async function answer(
  { root, stateDir, sharedDrive }: EngineSetup,
  store: Store,
  { id, module, name, args }: EngineRequest,
): Promise<void> {
  const progress = (progress: string) => scope.postMessage({ id, progress });
  try {
    const functions = await load(module);
    await store.refresh();
    const context = { root, stateDir, sharedDrive, store, host, progress };
    scope.postMessage({ id, result: await functions[name]!(context, ...args) });
  } catch (error) {
    scope.postMessage({ id, failure: toFailure(store.explain(error)) });
  }
}
