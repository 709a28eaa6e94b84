// What redaction changes in source that holds few credentials or none. Every changed line is
// printed, to be read: `deno task bench overredaction -- FOLDER...`. The default is our own source.
import { readdirSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { ASSET_ROOT } from "../embedded.ts";
import { skipByName } from "../src/code/engine/mod.ts";
import { redactCredentials } from "../src/lib/text/credentials.ts";
import { decodeLossily } from "../src/lib/text/decode.ts";
import { clip } from "../src/lib/text/phrases.ts";
import { locationAt } from "../src/core/project/location.ts";
import { findSecrets, redactorFor } from "../src/secrets/mod.ts";
import { printTable } from "./measure.ts";

const given = Deno.args.filter((word) => word !== "--");
const rows: (string | number)[][] = [];
const changes: string[] = [];
for (const folder of given.length > 0 ? given : [join(ASSET_ROOT, "src")]) {
  const root = Deno.realPathSync(folder);
  const [redact, find] = [redactorFor(locationAt(root)), findSecrets(locationAt(root))];
  const count = { files: 0, lines: 0, changed: 0, refused: 0 };
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = relative(root, join(entry.parentPath, entry.name)).replaceAll("\\", "/");
    if (!entry.isFile() || /(^|\/)(\.git|node_modules)\//.test(path)) continue;
    const text = decodeLossily(Deno.readFileSync(join(root, path)));
    if (skipByName(path) === "secret" || text.includes("\0")) continue;
    // As in an answer: the engine redacts a file by its kind, and then the host redacts the reply.
    const [before, after] = [text.split("\n"), redact(redactCredentials(text, path)).split("\n")];
    count.files++;
    count.lines += before.length;
    count.refused += find(path, text).length;
    for (const [at, line] of before.entries()) {
      if (line === after[at]) continue;
      count.changed++;
      changes.push(`${basename(root)}/${path}:${at + 1}: ${clip(after[at]?.trim() ?? "", 160)}`);
    }
  }
  rows.push([basename(root), ...Object.values(count).map((one) => one.toLocaleString("en-US"))]);
}
printTable(["Project", "Files", "Lines", "Lines changed", "Would stop a commit"], rows);
console.log(changes.map((line) => `    ${line}`).join("\n"));
