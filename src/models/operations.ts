import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { globalOperation, type Operation } from "../core/operation.ts";
import { surroundingProject } from "../core/project/surrounding_project.ts";
import { dim } from "../lib/terminal/colours.ts";
import { readStdin } from "../lib/terminal/input.ts";
import { complete } from "./complete.ts";

/** More than any model's context window holds. */
const MAX_PROMPT_CHARACTERS = 8_000_000;

const ask = globalOperation({
  command: "ask",
  summary: "Put one question to a model that you have set up",
  details: "Only the prompt is sent, with the project's secrets removed. Endpoints come from " +
    '"models" in your own config; without any, DEEPSEEK_API_KEY selects DeepSeek.',
  input: z.object({
    prompt: z.string().optional(),
    tier: z.enum(["smart", "economy"]).default("smart"),
    system: z.string().optional(),
    project: z.string().min(1).optional(),
  }),
  positionals: ["prompt"],
  help: {
    prompt: 'The question. Without one, or after a last word "-", standard input is read',
    tier: "Which of the endpoint's models answers",
    system: "A system prompt",
    project: "The project whose vault may hold the key. By default the one you are in, if any",
  },
  effect: "read",
  network: true,
  async run({ prompt = "", tier, system, project }, { signal, progress }) {
    const typed = prompt.replace(/(?:^| )-$/, "");
    const readsInput = typed !== prompt || (prompt === "" && !Deno.stdin.isTerminal());
    const piped = readsInput ? await readStdin(MAX_PROMPT_CHARACTERS, "ask a model") : "";
    const whole = `${typed}\n\n${piped}`.trim();
    if (!whole) throw new Refusal("usage", "Cannot ask a model: give a prompt, or pipe one in");
    progress("Waiting for the model");
    return await complete(surroundingProject(project), { tier, system, prompt: whole, signal });
  },
  text({ text, endpoint, truncated, failures }) {
    const notes = [
      ...failures.length > 0 ? [`Answered by ${endpoint}, after ${failures.join("; ")}`] : [],
      ...truncated ? ['The answer was cut at "models.maxTokens"'] : [],
    ];
    return [text, ...notes.map((note) => dim(note))].join("\n\n");
  },
});

export const operations: Operation[] = [ask];
