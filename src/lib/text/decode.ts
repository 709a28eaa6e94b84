import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "../../core/errors.ts";

/** The text of the file at `path`, or a refusal that names the first line that is not text. */
export function decodeText(bytes: Uint8Array, path: string): string {
  return textOrRefusal(tryDecodeText(bytes), () => decodeLossily(bytes), path);
}

/** Like {@linkcode decodeText}, for a file that is written back: UTF-8 only, and its mark stays. */
export function decodeForEditing(bytes: Uint8Array, path: string): string {
  const text = ifDecodable(() => decode(bytes, { fatal: true, ignoreBOM: true }, "utf-8"));
  return textOrRefusal(text, () => decode(bytes, {}, "utf-8"), path);
}

/** Bytes as text, or `undefined` unless every one of them is read rightly. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  return ifDecodable(() => decode(bytes, { fatal: true }));
}

/** Bytes as text, with U+FFFD for those that are not. For searching, or if the reader is told. */
export function decodeLossily(bytes: Uint8Array): string {
  return decode(bytes, {});
}

/** Text is in the encoding that its byte-order mark names, or else in UTF-8. Nothing is guessed. */
function decode(
  bytes: Uint8Array,
  options: TextDecoderOptions,
  encoding = getBOMEncoding(bytes) ?? "utf-8",
): string {
  return new TextDecoder(encoding, options).decode(bytes);
}

function ifDecodable(action: () => string): string | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

function textOrRefusal(text: string | undefined, lossy: () => string, path: string): string {
  if (text !== undefined && !text.includes("\0")) return text;
  const line = lossy().split(/[\0\uFFFD]/, 1)[0]!.split("\n").length;
  throw new Refusal(
    "invalid",
    `Cannot read "${path}": line ${line} is not UTF-8. Save it as UTF-8`,
  );
}
