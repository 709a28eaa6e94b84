import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { sha256 } from "../../src/lib/hash.ts";
import { type Scratch, scratch } from "../../tests/support/scratch.ts";

/**
 * A project whose memories are `notes`, with the ids `n0`, `n1` and so on. With `embeddings` it has
 * the model in that folder, or else the default one, and every vector. Those are kept in
 * `.cache/vectors` for the next run.
 */
export async function projectOf(
  notes: string[],
  embeddings: false | { model?: string },
): Promise<Scratch> {
  const project = await scratch();
  const run = async (args: string[], options?: Parameters<Scratch["json"]>[1]) => {
    const { ok, error } = await project.json(args, options);
    if (!ok) throw new Error(error);
  };
  const lines = notes.map((content, at) => JSON.stringify({ id: `n${at}`, content }));
  await run(["memory", "import", "-", "--trust"], { stdin: lines.join("\n") });
  if (!embeddings) return project;
  // A download needs the user's proxy and certificates.
  const env = { ...Deno.env.toObject(), ...project.env, GRAPHYLOOP_HOME: project.home };
  await run(["embeddings", "install", ...embeddings.model ? [resolve(embeddings.model)] : []], {
    env,
  });
  const kept = join(ASSET_ROOT, ".cache", "vectors", `${sha256(notes.join("\n"))}.db`);
  const vectors = join(project.root, ".git", "graphyloop", "memory-vectors.db");
  if (existsSync(kept)) cpSync(kept, vectors);
  await run(["embeddings", "update"]);
  cpSync(vectors, kept);
  return project;
}
