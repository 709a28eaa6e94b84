import { entryUrl } from "../../../embedded.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import type { Embedder, EngineContext } from "../engine/context.ts";
import type {
  EngineReply,
  EngineRequest,
  EngineSetup,
  HostReply,
  HostRequest,
} from "../engine/messages.ts";
import type { ENGINE_MODULES } from "../engine/modules.ts";
import { fromFailure, messageOf, Refusal, toFailure } from "../errors.ts";
import type { Location } from "../project/location.ts";
import { copyIfReadOnly } from "../project/read_only_state.ts";
import { isOnSharedDrive, settleStateDir } from "../project/state_folder.ts";
import { engineGrants } from "./grants.ts";
import { hostServices } from "./host_services.ts";

type Remote<Module> = {
  [Name in keyof Module]: Module[Name] extends
    (context: EngineContext, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** The engine's functions as the host sees them: without the context, and asynchronous. */
export type Engine = {
  [Name in keyof typeof ENGINE_MODULES]: Remote<Awaited<ReturnType<(typeof ENGINE_MODULES)[Name]>>>;
};

/** How one caller uses the engine. */
export interface EngineOptions {
  /** Applied to every string on its way in, so that no secret is ever stored. */
  redact: (text: string) => string;
  progress?: (message: string) => void;
  /** How long a write waits for other processes, in a worker that this caller starts. */
  lockTimeoutMs?: number;
  /** Finds what may make vectors for this caller. */
  findEmbedder?: () => Embedder | undefined;
}

interface Pending extends Pick<PromiseWithResolvers<unknown>, "resolve" | "reject"> {
  progress?: (message: string) => void;
}

/** One project's engine worker. If it dies, calls under way fail and the next starts another. */
export class Sandbox {
  readonly #pending = new Map<number, Pending>();
  #worker?: Worker;
  #copyDir?: string;
  /** That of the last call to look for one. Vectors may go on being made after the call. */
  #embedder?: Embedder;
  #nextId = 0;

  constructor(readonly location: Location) {}

  /** Whether no call is under way. */
  get idle(): boolean {
    return this.#pending.size === 0;
  }

  /** Starts the worker, if it is not running, so that it boots beside other work. */
  start(lockTimeoutMs?: number): Worker {
    // Whoever may write there can have changed the state since it was copied.
    if (this.#copyDir && this.idle && this.#copyDir !== copyIfReadOnly(this.location)) this.stop();
    if (this.#worker) return this.#worker;
    settleStateDir(this.location);
    const copyDir = this.#copyDir = copyIfReadOnly(this.location);
    const worker = new Worker(entryUrl("src/core/engine/worker"), {
      type: "module",
      deno: { permissions: engineGrants(this.location, copyDir) },
    });
    worker.onmessage = ({ data }: MessageEvent<EngineReply | HostRequest>) =>
      "ask" in data ? this.#serve(data) : this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (this.#worker === worker) this.stop(event.message);
    };
    const { root, stateDir } = this.location;
    lockTimeoutMs ??= Number(Deno.env.get("GRAPHYLOOP_LOCK_TIMEOUT_MS")) || undefined;
    isOnSharedDrive(this.location).then(
      (sharedDrive) =>
        worker.postMessage(
          { root, stateDir, copyDir, sharedDrive, lockTimeoutMs } satisfies EngineSetup,
        ),
      (error) => this.stop(messageOf(error)),
    );
    return this.#worker = worker;
  }

  /** The engine's functions, for one caller. */
  engine({ redact, progress, lockTimeoutMs, findEmbedder }: EngineOptions): Engine {
    const functionsOf = (module: string) =>
      new Proxy({}, {
        get: (_, name: string) => async (...args: unknown[]) => {
          const { promise, resolve, reject } = Promise.withResolvers<unknown>();
          // First, so that it boots while the secrets are read.
          const worker = this.start(lockTimeoutMs);
          const request = { id: this.#nextId++, module, name, args: mapStrings(args, redact) };
          if (findEmbedder) this.#embedder = findEmbedder();
          const embedderId = findEmbedder && this.#embedder?.id;
          worker.postMessage({ ...request, embedderId } satisfies EngineRequest);
          this.#pending.set(request.id, { resolve, reject, progress });
          return await promise;
        },
      });
    return new Proxy({}, { get: (_, module: string) => functionsOf(module) }) as Engine;
  }

  /** Ends the worker. Stopping twice is safe. */
  stop(reason = "it was shut down"): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) {
      reject(new Refusal("unavailable", `The engine stopped: ${reason}. Repeat the call`));
    }
    this.#pending.clear();
  }

  async #serve(request: HostRequest): Promise<void> {
    const host = hostServices(this.location);
    if (request.ask === "startParseThread") return host.startParseThread(request.ports);
    const answered = request.ask === "embed"
      ? this.#embed(request.embedderId, request.texts)
      : request.ask === "redact"
      ? host.redact(request.names)
      : host.listFiles();
    const reply: HostReply = await answered
      .then((answer) => ({ answer }), (error) => ({ failure: toFailure(error) }));
    request.replyTo.postMessage(reply);
    request.replyTo.close();
  }

  async #embed(id: string, texts: string[]): Promise<Float32Array[]> {
    if (this.#embedder?.id === id) return await this.#embedder.embed(texts);
    throw new Refusal("conflict", "The embedding model changed. Repeat the call");
  }

  #receive(reply: EngineReply): void {
    const pending = this.#pending.get(reply.id);
    if ("progress" in reply) return pending?.progress?.(reply.progress);
    this.#pending.delete(reply.id);
    if ("result" in reply) return pending?.resolve(reply.result);
    pending?.reject(fromFailure(reply.failure));
  }
}
