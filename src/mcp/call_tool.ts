import { toolOperations } from "../catalogue.ts";
import { Refusal, toFailure } from "../core/errors.ts";
import type { Caller, Operation } from "../core/operation.ts";
import { type Locator, type Outcome, perform } from "../core/perform.ts";
import { regainFooting } from "../core/sandbox/footing.ts";
import { workerTools } from "../harnesses/mod.ts";
import { clip } from "../lib/text/phrases.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { WORKER_VARIABLE } from "../runs/mod.ts";

let tools: Promise<Operation[]> | undefined;

/** The tools of this process. A crew's worker gets few: its supervisor keeps the run. */
export function offeredTools(): Promise<Operation[]> {
  return tools ??= toolOperations().then((all) => {
    const worker = Deno.env.get(WORKER_VARIABLE);
    if (!worker) return all;
    const allowed = workerTools(worker === "write");
    return all.filter(({ tool }) => allowed.includes(tool!));
  });
}

/** Runs a tool by name, with a model's rights: fields kept for the command line are refused. */
export async function callTool(
  name: string,
  args: Record<string, unknown>,
  caller: Caller,
  locate: Locator,
): Promise<{ operation?: Operation; outcome: Outcome }> {
  try {
    regainFooting();
  } catch (error) {
    return { outcome: { failure: toFailure(error) } };
  }
  const known = await offeredTools();
  const refuse = (message: string) => ({
    outcome: { failure: toFailure(new Refusal("usage", message)) },
  });
  const operation = known.find(({ tool }) => tool === name);
  if (!operation) {
    const hint = didYouMean(name, known.map(({ tool }) => tool!));
    return refuse(`Unknown tool "${clip(name, 60)}"${hint}`);
  }
  const reserved = operation.cliOnly?.find((field) => field in args);
  if (reserved) return refuse(`Cannot run ${name}: unknown argument "${reserved}"`);
  const { project: _, ...withoutProject } = args;
  const input = operation.needsProject ? args : withoutProject;
  return { operation, outcome: await perform(operation, input, caller, locate) };
}
