/** Reads a stream as text, or cancels it and returns `undefined` once it is over `maxBytes`. */
export async function readBounded(
  stream: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  for await (const chunk of stream ?? []) {
    if ((size += chunk.length) > maxBytes) return undefined;
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

/** Writes texts as they come, holding only one at a time. */
export async function writeParts(
  target: { write(bytes: Uint8Array): Promise<number> },
  parts: AsyncIterable<string> | Iterable<string>,
): Promise<void> {
  for await (const part of parts) {
    const bytes = new TextEncoder().encode(part);
    for (let done = 0; done < bytes.length;) done += await target.write(bytes.subarray(done));
  }
}
