import { fromFailure, toFailure } from "../errors.ts";
import type { Embedder, EngineContext, HostServices } from "./context.ts";
import type {
  EngineReply,
  EngineRequest,
  EngineSetup,
  HostReply,
  HostRequest,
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

async function askHost<Answer>(request: (replyTo: MessagePort) => HostRequest): Promise<Answer> {
  const { port1, port2: replyTo } = new MessageChannel();
  scope.postMessage(request(replyTo), [replyTo]);
  const { data } = await new Promise<MessageEvent<HostReply<Answer>>>((resolve) => {
    port1.onmessage = resolve;
  });
  port1.close();
  if ("failure" in data) throw fromFailure(data.failure);
  return data.answer;
}

const host: HostServices = {
  listFiles: () => askHost((replyTo) => ({ ask: "listFiles", replyTo })),
  redact: async (names) =>
    names.length > 0 ? await askHost((replyTo) => ({ ask: "redact", names, replyTo })) : names,
  startParseThread(ports) {
    scope.postMessage({ ask: "startParseThread", ports }, Object.values(ports));
  },
};

function embedderCalled(embedderId: string): Embedder {
  return {
    id: embedderId,
    embed: (texts) => askHost((replyTo) => ({ ask: "embed", embedderId, texts, replyTo })),
  };
}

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
  { root, stateDir, copyDir, sharedDrive }: EngineSetup,
  store: Store,
  { id, module, name, args, embedderId }: EngineRequest,
): Promise<void> {
  const progress = (progress: string) => scope.postMessage({ id, progress });
  try {
    const functions = await load(module);
    await store.refresh();
    const embedder = embedderId === undefined ? undefined : embedderCalled(embedderId);
    const place = { root, stateDir: copyDir ?? stateDir, sharedDrive };
    const context = { ...place, store, host, embedder, progress };
    scope.postMessage({ id, result: await functions[name]!(context, ...args) });
  } catch (error) {
    scope.postMessage({ id, failure: toFailure(store.explain(error)) });
  }
}
