import * as z from "zod";
import { VERSION } from "../../../embedded.ts";
import { Refusal } from "../../core/errors.ts";
import { parseJsonc } from "../../lib/jsonc.ts";
import { FORMATS } from "./edit/document.ts";

const FORMAT = 1;

const group = z.enum(["server", "rules", "agents", "commands", "skills", "hooks", "permissions"]);
const skippable = z.enum([...group.options, "config"]);
const key = z.array(z.string());
/** The installations that need a thing. It goes when the last of them does. */
const owners = z.array(z.string());

const part = z.strictObject({
  owners,
  group,
  /**
   * `fields`: some fields of a table. `item`: one item of a list. `value`: a whole value.
   * `default`: a value set only when absent. `required`: one that stays while the file is in use.
   * `rule`: a value among rules by pattern, where a word may stand for `{ "*": word }`.
   */
  kind: z.enum(["fields", "item", "value", "default", "required", "rule"]),
  key,
  value: z.unknown(),
  identity: z.string().optional(),
  /** The fields that were replaced, if the table was there before. For a rule, the word. */
  previous: z.record(z.string(), z.unknown()).optional(),
});

const sharedFile = z.strictObject({
  format: z.enum(FORMATS),
  /** Whether there was no such file before. */
  created: z.boolean(),
  /** The tables and lists that were added to hold our parts. */
  containers: z.array(key),
  parts: z.array(part),
  /** Splices that bring back the original bytes, if removing our parts leaves text of this hash. */
  restore: z.strictObject({
    hash: z.string(),
    splices: z.array(z.tuple([z.number(), z.number(), z.string()])),
  }).optional(),
});

const installation = z.strictObject({
  harness: z.string(),
  version: z.string(),
  /** What moved its files at the time, so that later commands find them from any shell. */
  variables: z.record(z.string(), z.string()),
  skip: z.array(skippable),
});

const schema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.string(),
  /** `copied` is false if a package manager owns the file. */
  executable: z.strictObject({ path: z.string(), copied: z.boolean(), link: z.string().optional() })
    .optional(),
  installations: z.record(z.string(), installation),
  /** Files that are wholly ours. Paths are relative to the home or project, if they lie in it. */
  files: z.record(z.string(), z.strictObject({ owners, group, hash: z.string() })),
  shared: z.record(z.string(), sharedFile),
  /** Folders that were created for these files. */
  folders: z.array(z.string()),
});

/** The record of everything that was installed. */
export type Manifest = z.infer<typeof schema>;
/** What a file or setting is for. */
export type Group = z.infer<typeof group>;
/** What an install can leave alone. `config` is every config file that the user also writes. */
export type Skippable = z.infer<typeof skippable>;
/** Something of ours inside a file of the user's. */
export type Part = z.infer<typeof part>;
/** A file of the user's that holds parts of ours. */
export type SharedFile = z.infer<typeof sharedFile>;
/** One harness in one settings folder. */
export type Installation = z.infer<typeof installation>;

/** Reads a manifest's text. No text means that nothing is installed. */
export function parseManifest(text: string | undefined, path: string): Manifest {
  if (text === undefined) {
    const empty = { installations: {}, files: {}, shared: {}, folders: [] };
    return { format: FORMAT, version: VERSION, ...empty };
  }
  const raw = parseJsonc(text.replace(/^\uFEFF/, ""), path) as { format?: number } | undefined;
  if (Number(raw?.format) > FORMAT) {
    throw new Refusal(
      "conflict",
      `Cannot read "${path}": a newer GraphyLoop wrote it, so use that`,
    );
  }
  const { data, error } = schema.safeParse(raw);
  if (data) return data;
  const [{ path: at, message }] = error.issues as [z.core.$ZodIssue];
  const fault = `${message}. Move it aside and run "graphyloop install"`;
  throw new Refusal("damaged", `Cannot read "${path}" at "${at.join(".")}": ${fault}`);
}

/** A manifest's text, with one line for each file. */
export function formatManifest({ files, ...rest }: Manifest): string {
  const rows = Object.entries(files).map(([path, file]) =>
    `\n    ${JSON.stringify(path)}: ${JSON.stringify(file)}`
  );
  return `${JSON.stringify(rest, null, 2).slice(0, -2)},\n  "files": {${rows.join(",")}\n  }\n}\n`;
}

/** Renames the files that a manifest records. A folder may have become a link since the install. */
export function withPaths(manifest: Manifest, rename: (path: string) => string): Manifest {
  const files: Manifest["files"] = {};
  const shared: Manifest["shared"] = {};
  for (const [path, file] of Object.entries(manifest.files)) {
    const name = rename(path);
    files[name] = { ...file, owners: [...files[name]?.owners ?? [], ...file.owners] };
  }
  for (const [path, file] of Object.entries(manifest.shared)) {
    const name = rename(path);
    shared[name] = { ...file, parts: [...shared[name]?.parts ?? [], ...file.parts] };
  }
  return { ...manifest, files, shared };
}
