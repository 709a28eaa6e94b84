import { SURFACE_COMMANDS } from "../../src/cli/surface_commands.ts";
import { loadSquad } from "../../src/harnesses/squad/prompts.ts";
import { describeTool, type PlainSchema } from "../../src/mcp/tool_list.ts";
import { allOperations } from "../../src/catalogue.ts";

export const squad = loadSquad();

/** Every text that a model may be shown, by a name to report it under. */
export const PROMPTS: [name: string, text: string][] = [
  ["rules", squad.rules],
  ...squad.agents.map(({ name, body }) => [name, body]),
  ...squad.commands.map(({ name, body }) => [`/${name}`, body]),
  ...squad.skills.flatMap(({ name, files }) =>
    Object.entries(files).map(([path, text]) => [`${name}/${path}`, text])
  ),
] as [string, string][];

const operations = [...await allOperations(), ...SURFACE_COMMANDS];

/** Each tool's arguments, as a model sees them. */
export const TOOLS = new Map(
  operations.filter(({ tool }) => tool).map(describeTool)
    .map(({ name, inputSchema }) => [name, inputSchema.properties!]),
);

const REPLY_WORDS = "done partial blocked pass fix ready waiting verified unverified approve";
const RESULT_FIELDS =
  "dispatchNow needsApproval unblocked stale alreadyFailing weakened outcome reused";
const PROGRAMS = "graphyloop ffmpeg ffprobe";

function wordsOf({ properties = {}, items, enum: choices = [] }: PlainSchema): unknown[] {
  return [
    ...choices,
    ...(items ? wordsOf(items) : []),
    ...Object.entries(properties).flatMap(([name, field]) => [name, ...wordsOf(field)]),
  ];
}

const KNOWN_WORDS = new Set([
  ...TOOLS.keys(),
  ...[...TOOLS.values()].flatMap((properties) => wordsOf({ type: "object", properties })),
  ...[...squad.agents, ...squad.skills].map(({ name }) => name),
  ...squad.commands.map(({ name }) => `/${name}`),
  ...[REPLY_WORDS, RESULT_FIELDS, PROGRAMS].flatMap((words) => words.split(" ")),
]);

/** A text's inline code, and the lines of its fenced blocks that name no language. */
export function codeIn(text: string): string[] {
  const fence = /^ *```(\w*)\n(.*?)^ *```$/gms;
  const fenced = [...text.matchAll(fence)].filter(([, language]) => !language);
  return [
    ...fenced.flatMap(([, , block]) => block.trim().split(/\s*\n\s*/)),
    ...[...text.replace(fence, "").matchAll(/`([^`\n]+)`/g)].map(([, code]) => code),
  ];
}

/** What a text names as code that the product does not have. */
export function unknownReferences(text: string): string[] {
  return codeIn(text).flatMap((code) => {
    const call = /^(\w+)\((.*)\)$/.exec(code);
    if (call) return unknownInCall(call[1], call[2]);
    if (code.startsWith("graphyloop ")) return unknownInCommandLine(code);
    const isName = /^\/?[a-z][\w-]*$/.test(code);
    return isName && !KNOWN_WORDS.has(code) ? [code] : [];
  });
}

function unknownInCall(tool: string, args: string): string[] {
  const fields = TOOLS.get(tool);
  if (!fields) return [tool];
  const given = args.matchAll(/(\w+)(?:: (?:"([^"]*)"|\[[^\]]*\]|\w+))?/g);
  return [...given].flatMap(([argument, name, value]) => {
    const field = fields[name];
    const exists = field && (value === undefined || (field.enum?.includes(value) ?? true));
    return exists ? [] : [`${tool}(${argument})`];
  });
}

function unknownInCommandLine(line: string): string[] {
  const [, ...words] = line.split(" ");
  // Placeholders such as KEY are in capitals.
  const command = words.filter((word) => /^[a-z]/.test(word)).join(" ");
  const operation = operations.find((operation) => operation.command === command);
  const flags = Object.keys(operation?.input.shape ?? {})
    .map((field) => `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`);
  const exists = operation && words.every((word) => !word.startsWith("--") || flags.includes(word));
  return exists ? [] : [line];
}
