import { noteOffered, noteTaskOutcome } from "../../src/memory/engine/learning/track_record.ts";
import { remember } from "../../src/memory/engine/remember.ts";
import { recallFor } from "../../src/memory/engine/search/recall.ts";
import { search } from "../../src/memory/engine/search/search.ts";
import { engineContext } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";

/** A scratch project whose memory is called directly, on the state that the executable uses. */
export async function memoryProject(files = {}, options = {}) {
  const project = await scratch(files, options);
  const context = await engineContext(project.root);
  const recall = async (text: string, paths: string[] = []) => {
    await context.store.refresh();
    return await recallFor(context, { text, paths }, 5);
  };
  return {
    ...project,
    context,
    store: async (content: string, note = {}) => (await remember(context, { content, ...note })).id,
    async search(query: string, filter = {}) {
      await context.store.refresh();
      return (await search(context, { query, limit: 10, ...filter })).results;
    },
    recall,
    /** The ids of what a task's brief would hold. */
    brief: async (text: string, paths: string[] = []) =>
      (await recall(text, paths)).map(({ id }) => id),
    /** Puts a memory into a task that then ends in each of `outcomes` in turn. */
    use(id: string, run: string, ...outcomes) {
      noteOffered(context, { run, task: "task" }, [id]);
      for (const outcome of outcomes) noteTaskOutcome(context, { run, task: "task" }, outcome);
    },
    /** Everything in the state folder, as text. */
    stateBytes: () =>
      [...Deno.readDirSync(context.stateDir)].filter(({ isFile }) => isFile)
        .map(({ name }) => Deno.readFileSync(`${context.stateDir}/${name}`))
        .map((bytes) => new TextDecoder("latin1").decode(bytes)).join(""),
    async [Symbol.asyncDispose]() {
      context[Symbol.dispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}
