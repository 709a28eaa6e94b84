import type { Failure } from "../errors.ts";
import type { ThreadPorts } from "./context.ts";
import type { StoreOptions } from "./store.ts";

/** What the host tells a new worker. Calls that come before it wait for it. */
export interface EngineSetup extends StoreOptions {
  root: string;
  sharedDrive: boolean;
}

/** A call of one engine function. */
export interface EngineRequest {
  id: number;
  module: string;
  name: string;
  args: unknown[];
  /** The id of the embedder that the call may use. */
  embedderId?: string;
}

/** A hint that a module will soon be called. */
export interface Preload {
  module: string;
}

/** Progress of a request, or how it ended. */
export type EngineReply =
  | { id: number; progress: string }
  | { id: number; failure: Failure }
  | { id: number; result: unknown };

/** What the engine asks of the host. An answer comes back on the port that is sent along. */
export type HostRequest =
  | { ask: "listFiles"; replyTo: MessagePort }
  | { ask: "redact"; names: string[]; replyTo: MessagePort }
  | { ask: "embed"; embedderId: string; texts: string[]; replyTo: MessagePort }
  | { ask: "startParseThread"; ports: ThreadPorts };

/** The host's answer to a request. */
export type HostReply<Answer = unknown> = { answer: Answer } | { failure: Failure };
