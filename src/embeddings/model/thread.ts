import { ASSET_ROOT, entryUrl } from "../../../embedded.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import { readOnlyGrants } from "../../core/sandbox/grants.ts";
import { Queue } from "../../lib/async.ts";
import { type ModelFiles, REPAIR, type Reply, type Request } from "../engine/inference/messages.ts";

/** A loaded model holds a few hundred megabytes, which a server that nobody asks gives back. */
const IDLE_MS = 10 * 60_000;

/** A thread that runs one model. It may read that model and our assets, and do nothing else. */
class ModelThread implements Disposable {
  readonly #worker: Worker;
  #pending?: PromiseWithResolvers<Reply>;

  constructor(readonly model: ModelFiles) {
    this.#worker = new Worker(entryUrl("src/embeddings/engine/inference/worker"), {
      type: "module",
      deno: { permissions: readOnlyGrants([ASSET_ROOT, model.folder]) },
    });
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#pending?.resolve(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#pending?.resolve({ fault: event.message });
    };
  }

  /** The vector of one text. The last call must have ended. */
  async embed(text: string): Promise<Float32Array> {
    this.#pending = Promise.withResolvers();
    this.#worker.postMessage({ model: this.model, text } satisfies Request);
    const reply = await this.#pending.promise;
    if ("fault" in reply) throw new Error(reply.fault);
    return reply.vector;
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}

const turns = new Queue();
let current: ModelThread | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** The vectors of some texts, from the one thread that all projects of this process share. */
export async function embedLocally(model: ModelFiles, texts: string[]): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  // A turn for each text, so that a question waits for one text of a backlog and not for a batch.
  for (const text of texts) vectors.push(await turns.run(() => embedOne(model, text)));
  return vectors;
}

/** Loads a model and runs it once. It rejects with the reason if the model is of no use. */
export async function tryModel(model: ModelFiles): Promise<void> {
  using thread = new ModelThread(model);
  await thread.embed("Does this model work?");
}

async function embedOne(model: ModelFiles, text: string): Promise<Float32Array> {
  clearTimeout(idleTimer);
  if (current?.model.folder !== model.folder) stop();
  try {
    return await (current ??= new ModelThread(model)).embed(text);
  } catch (error) {
    stop();
    throw new Refusal("damaged", `Cannot use the embedding model: ${messageOf(error)}. ${REPAIR}`);
  } finally {
    Deno.unrefTimer(idleTimer = setTimeout(stop, IDLE_MS));
  }
}

function stop(): void {
  current?.[Symbol.dispose]();
  current = undefined;
}
