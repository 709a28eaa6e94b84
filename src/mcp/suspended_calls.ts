import {
  type CallToolResult,
  type InputRequest,
  inputRequired,
  type InputRequiredResult,
  INVALID_PARAMS,
  ProtocolError,
} from "@modelcontextprotocol/server";
import { sha256 } from "../lib/hash.ts";
import { within } from "../lib/process.ts";

/** Clients need not come back, so past this many the oldest call is forgotten. */
const MAX_SUSPENDED = 256;

/** Puts a request to the client. The answer is unchecked, and `undefined` if none came in time. */
export type Ask = (request: InputRequest) => Promise<unknown>;

type Reply = CallToolResult | InputRequiredResult;

/**
 * From revision 2026-07-28 a server asks by replying with its question, and the client answers by
 * sending the call again. The call waits here meanwhile, so that none of its work is done twice.
 * The client holds only a random key, which admits one answer to the one question it came with.
 */
export class SuspendedCalls {
  readonly #waiting = new Map<string, { hash: string; resume(answer: unknown): Promise<Reply> }>();

  constructor(readonly patienceMs: number) {}

  /** Runs a call to its end or its first question. Its retry must repeat `call` exactly. */
  start(call: unknown, run: (ask: Ask) => Promise<CallToolResult>): Promise<Reply> {
    let next = Promise.withResolvers<Reply>();
    const first = next.promise;
    run((question) => {
      const requestState = crypto.randomUUID();
      next.resolve(inputRequired({ requestState, inputRequests: { question } }));
      const { promise: following } = next = Promise.withResolvers();
      const answered = Promise.withResolvers();
      // An answer that comes too late counts for nothing, but still collects the call's result.
      const resume = (answer: unknown) => (answered.resolve(answer), following);
      this.#waiting.set(requestState, { hash: sha256(JSON.stringify(call)), resume });
      if (this.#waiting.size > MAX_SUSPENDED) {
        this.#waiting.delete(this.#waiting.keys().next().value!);
      }
      return within(this.patienceMs, answered.promise);
    }).then((result) => next.resolve(result), (error) => next.reject(error));
    return first;
  }

  /** Gives a waiting call its answer, and runs it to its end or its next question. */
  resume(call: unknown, requestState: string, answers?: Record<string, unknown>): Promise<Reply> {
    const waiting = this.#waiting.get(requestState);
    if (waiting?.hash !== sha256(JSON.stringify(call))) {
      const fault = "its requestState is unknown, already used or from another call";
      throw new ProtocolError(INVALID_PARAMS, `Cannot resume the call: ${fault}`);
    }
    this.#waiting.delete(requestState);
    return waiting.resume(answers?.question);
  }
}
