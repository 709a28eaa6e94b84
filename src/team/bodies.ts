import { readBounded } from "../lib/streams.ts";

/** The most bytes of a request or a reply. */
export const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** Reads a request or a reply as text, or returns `undefined` as soon as it is over the limit. */
export async function readBody({ body, headers }: Request | Response): Promise<string | undefined> {
  if (Number(headers.get("content-length")) > MAX_BODY_BYTES) return undefined;
  return await readBounded(body, MAX_BODY_BYTES);
}
