// The engine is never handed a secret, so it asks the host about the names that it means to store.

import type { HostServices } from "../../../core/engine/context.ts";
import { mapStrings } from "../../../lib/map_strings.ts";
import type { ParsedFile } from "../parsing/parse_file.ts";

/** The redactor reads one long text far faster than as many short ones. */
const TEXTS_A_BUNDLE = 500;

/** Those of some texts that hold a secret. */
export async function withSecrets(host: HostServices, texts: string[]): Promise<Set<string>> {
  const bundles: string[][] = [];
  for (let at = 0; at < texts.length; at += TEXTS_A_BUNDLE) {
    bundles.push(texts.slice(at, at + TEXTS_A_BUNDLE));
  }
  const joined = bundles.map((bundle) => bundle.join("\n"));
  const suspects = (await host.redact(joined)).flatMap((safe, at) =>
    safe === joined[at] ? [] : bundles[at]!
  );
  const safe = await host.redact(suspects);
  return new Set(suspects.filter((text, at) => text !== safe[at]));
}

/** Removes secrets from the paths that files import, and from their headings and symbols. */
export async function hideSecretsIn(host: HostServices, files: ParsedFile[]): Promise<void> {
  for (const part of ["imports", "spans"] as const) {
    const tainted = await withSecrets(host, files.map((file) => file[part]));
    for (const file of files.filter((file) => tainted.has(file[part]))) {
      // Replacing in the text of JSON could cut an escape in two.
      const [value, strings] = [JSON.parse(file[part]), [] as string[]];
      mapStrings(value, (text) => (strings.push(text), text));
      const safe = (await host.redact(strings)).values();
      file[part] = JSON.stringify(mapStrings(value, () => safe.next().value!));
    }
  }
}
