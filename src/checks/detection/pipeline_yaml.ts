// Loaded on demand in place of "yaml": once bundled, import() of a CommonJS package has no names.
import { parseDocument } from "yaml";

/** What a pipeline's YAML holds, or undefined if it does not parse. */
export function parsePipeline(text: string): unknown {
  const document = parseDocument(text, { uniqueKeys: false });
  return document.errors.length === 0 ? document.toJS({ maxAliasCount: 10_000 }) : undefined;
}
