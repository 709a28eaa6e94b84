import { deserializeMessage, serializeMessage, type Transport } from "@modelcontextprotocol/server";
import { Buffer } from "node:buffer";
import process from "node:process";
import { MAX_REQUEST_BYTES } from "./limits.ts";

/** How much of each end of an oversized line is kept. Clients put the id before or after `params`. */
const END_BYTES = 1024;
const SCALAR = String.raw`\s*(?:-?\d+|"[^"\\]*")\s*`;
const MEMBER = String.raw`\s*"\w+"\s*:${SCALAR}`;
const ID = String.raw`\s*"id"\s*:(${SCALAR})`;
const ID_AT_AN_END = new RegExp(
  String.raw`^\s*\{(?:${MEMBER},)*${ID},|,${ID}(?:,${MEMBER})*\}\s*$`,
);

/**
 * One message a line, on standard input and output. The SDK's own transport closes at an oversized
 * line, and at the end of input drops the requests that it has not yet answered.
 */
export class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  #parts: Buffer[] = [];
  #size = 0;

  start(): Promise<void> {
    process.stdin.on("data", (chunk: Buffer) => {
      for (let end; (end = chunk.indexOf("\n")) >= 0; chunk = chunk.subarray(end + 1)) {
        this.#add(chunk.subarray(0, end));
        this.#endLine();
      }
      if (chunk.length > 0) this.#add(chunk);
    });
    return Promise.resolve();
  }

  send(message: Parameters<Transport["send"]>[0]): Promise<void> {
    return new Promise((sent) => process.stdout.write(serializeMessage(message), () => sent()));
  }

  /** Waits for what was sent to leave. */
  close(): Promise<void> {
    return new Promise((flushed) => process.stdout.write("", () => flushed()));
  }

  #add(part: Buffer): void {
    this.#parts.push(part);
    if ((this.#size += part.length) <= MAX_REQUEST_BYTES) return;
    const kept = Buffer.concat(this.#parts);
    this.#parts = [Buffer.concat([kept.subarray(0, END_BYTES), kept.subarray(-END_BYTES)])];
  }

  #endLine(): void {
    const line = Buffer.concat(this.#parts.splice(0)).toString();
    const oversized = this.#size > MAX_REQUEST_BYTES;
    this.#size = 0;
    try {
      if (!oversized) return this.onmessage?.(deserializeMessage(line));
      const [, first, last] = ID_AT_AN_END.exec(line) ?? [];
      const id = JSON.parse(first ?? last ?? "null") ?? undefined;
      const message = `Cannot read the request: it is over ${MAX_REQUEST_BYTES >> 20} MB`;
      this.send({ jsonrpc: "2.0", id, error: { code: -32000, message } });
    } catch {
      // A line that is not JSON-RPC has no id to answer to.
    }
  }
}
