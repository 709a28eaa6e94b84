import * as z from "zod";
import { messageOf, Refusal } from "../core/errors.ts";
import { globalOperation, type Operation, operation } from "../core/operation.ts";
import { configuredEndpoint } from "./embedder.ts";
import { DEFAULT_MODEL } from "./model/default_model.ts";
import { installModel, removeModel } from "./model/install.ts";
import { installedModel, modelsFolder } from "./model/installed.ts";
import { sourceOf } from "./model/sources.ts";
import { tryModel } from "./model/thread.ts";
import { installedText, NO_MODEL, statusText, updatedText } from "./wording.ts";

const install = globalOperation({
  command: "embeddings install",
  summary: "Fetch a small model, so that memory is also searched by meaning",
  details: `By default ${DEFAULT_MODEL.name} (${DEFAULT_MODEL.megabytes} MB, Apache 2.0), from ` +
    "Hugging Face or the mirror in HF_ENDPOINT. It takes the place of any installed model.",
  input: z.object({ model: z.string().min(1).optional() }),
  positionals: ["model"],
  help: { model: "Another sentence model in ONNX form: a folder, or its name at Hugging Face" },
  effect: "write",
  network: true,
  run: async ({ model }, { progress }) =>
    await installModel(await sourceOf(model), modelsFolder(), progress),
  text: installedText,
});

const status = globalOperation({
  command: "embeddings status",
  summary: "Show which model is in use, and check that an installed one works",
  input: z.object({}),
  effect: "read",
  async run() {
    const model = installedModel(modelsFolder());
    const fault = model && await tryModel(model).then(() => undefined, messageOf);
    const endpoint = configuredEndpoint();
    return {
      model,
      fault,
      endpoint: endpoint && { host: new URL(endpoint.url).host, model: endpoint.model },
    };
  },
  text: statusText,
  failed: ({ fault }) => fault !== undefined,
});

const update = operation({
  command: "embeddings update",
  summary: "Make all the vectors that this project's memories lack",
  details: "Searches make them too, a few seconds' worth at a time.",
  input: z.object({}),
  effect: "write",
  async run(_, { project }) {
    const memories = await project.engine.memory.makeVectors();
    if (memories === undefined) throw new Refusal("not-found", `Cannot make vectors. ${NO_MODEL}`);
    return { memories };
  },
  text: updatedText,
});

const remove = globalOperation({
  command: "embeddings remove",
  summary: "Delete the installed model",
  input: z.object({}),
  effect: "destroy",
  run: async (_, { progress }) => ({ removed: await removeModel(modelsFolder(), progress) }),
  text: ({ removed }) => removed ? "Removed the model" : "No model was installed",
});

/** The `embeddings` commands. */
export const operations: Operation[] = [install, status, update, remove];
