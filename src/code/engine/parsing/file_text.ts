/** How a file's bytes become text, and what is made of that text. */
export type Format = "pdf" | "docx" | "prose" | "plain";

/** The format of a file, by its name. Source code is `plain`. */
export function formatOf(path: string): Format {
  const extension = /\.(pdf|docx|md|mdx|mdc|markdown|rst|adoc|txt)$/i.exec(path)?.[1]
    ?.toLowerCase();
  if (extension === "pdf" || extension === "docx") return extension;
  return extension ? "prose" : "plain";
}

/** Whether a library has to extract the text. */
export function isDocument(format: Format): format is "pdf" | "docx" {
  return format === "pdf" || format === "docx";
}

/** Decodes a text file as editors save it: UTF-8 or UTF-16, with or without a byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  const mark = bytes[0]! << 8 | bytes[1]!;
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** The SHA-256 of a file's bytes, in hexadecimal. */
export async function hashBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}
