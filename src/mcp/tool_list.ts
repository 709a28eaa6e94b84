import * as z from "zod";
import type { Operation } from "../core/operation.ts";

/** Codex's code mode shows the model this and no tool descriptions, so it names every job. */
export const INSTRUCTIONS = "GraphyLoop: this repository's code graph, task graph, checks, " +
  "memory and secrets. Before reading files, call code_context; code_impact finds dependants and " +
  "tests, memory_search past decisions. After edits, verify. Multi-step work: plan_feature, " +
  "task_distribute, then verify with each taskId and result. Keep lasting decisions with " +
  "memory_store. Pass project (absolute root) only if asked.";

const ANNOTATIONS = {
  read: { readOnlyHint: true, openWorldHint: false },
  write: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  destroy: { readOnlyHint: false, destructiveHint: true },
};

/** The subset of JSON Schema that every provider accepts. Limits are checked on arrival. */
export type PlainSchema = {
  type: string;
  description?: string;
  enum?: string[];
  items?: PlainSchema;
  properties?: Record<string, PlainSchema>;
  required?: string[];
};

/** A tool as `tools/list` shows it. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: PlainSchema & { type: "object" };
  annotations: Record<string, boolean>;
}

/** Describes an operation to a model. */
export function describeTool(
  { tool, summary, input, effect, cliOnly = [] }: Operation,
): ListedTool {
  const schema = plain(z.toJSONSchema(input, { io: "input" }) as PlainSchema);
  const properties = { ...schema.properties, project: { type: "string" } } as Record<
    string,
    PlainSchema
  >;
  for (const field of cliOnly) delete properties[field];
  return {
    name: tool!,
    description: summary,
    inputSchema: { ...schema, type: "object", properties },
    annotations: ANNOTATIONS[effect],
  };
}

function plain({ type, description, enum: choices, items, properties, required }: PlainSchema) {
  const schema: PlainSchema = { type, description, enum: choices, required };
  if (items) schema.items = plain(items);
  if (properties) {
    schema.properties = Object.fromEntries(
      Object.entries(properties).filter(([, field]) => !("unlisted" in field))
        .map(([name, field]) => [name, plain(field)]),
    );
  }
  return schema;
}
