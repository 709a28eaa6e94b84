import { decodeLossily } from "../../../lib/text/decode.ts";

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

/** A source file's text, with the lines of classic Mac OS ended as parsers expect. */
export function sourceText(bytes: Uint8Array): string {
  const text = decodeLossily(bytes);
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** Whether a file is a Jupyter notebook, most of which may be outputs. */
export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** The text that the index's lines refer to, for any file but a document. */
export async function fileText(path: string, bytes: Uint8Array): Promise<string> {
  const text = sourceText(bytes);
  return isNotebook(path) ? (await import("./notebooks.ts")).notebookText(text) : text;
}

/** The SHA-256 of a file's bytes, in hexadecimal. */
export async function hashBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}
