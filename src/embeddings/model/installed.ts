import { basename, join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { userFolder } from "../../core/project/home.ts";
import { ifPresent } from "../../lib/files.ts";
import { tryJson } from "../../lib/json.ts";
import { type ModelFiles, REPAIR } from "../engine/inference/messages.ts";

/** Says which model is installed. Replacing it is what switches to another. */
export const MANIFEST = "model.json";

/** A model in the user's folder. */
export interface InstalledModel extends ModelFiles {
  /** Its name at the hub, or the folder that it was taken from. */
  name: string;
  /** The hub's commit. */
  revision?: string;
  /** Stands for its files, whatever it is called. */
  id: string;
  bytes: number;
}

/** Where the model is kept. */
export function modelsFolder(home?: string): string {
  return join(userFolder(home), "embeddings");
}

/** The model that is installed in `modelsFolder`, if any. Its files are checked when they load. */
export function installedModel(parent: string): InstalledModel | undefined {
  const path = join(parent, MANIFEST);
  const text = ifPresent(() => Deno.readTextFileSync(path));
  if (text === undefined) return undefined;
  const model = Object(tryJson(text));
  // A thread is given the right to read that folder, so it must not be able to name another.
  if (/^model-\w+$/.test(model.folder) && typeof model.id === "string") {
    return { ...model, folder: join(parent, model.folder) };
  }
  throw new Refusal("damaged", `Cannot use the embedding model: "${path}" is damaged. ${REPAIR}`);
}

/** The manifest's text. It names no absolute path, so that a home folder can move. */
export function manifestOf(model: InstalledModel): string {
  return `${JSON.stringify({ ...model, folder: basename(model.folder) }, null, 2)}\n`;
}
