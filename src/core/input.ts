import type * as z from "zod";
import { Refusal } from "./errors.ts";
import { clip } from "../lib/text/phrases.ts";
import { didYouMean } from "../lib/text/suggest.ts";

/** A field's schema without its `optional`, `default` or `transform`. */
export function coreOf(field: z.ZodType): z.ZodType {
  const { innerType, in: source } = field.def as { innerType?: z.ZodType; in?: z.ZodType };
  const inner = innerType ?? source;
  return inner ? coreOf(inner) : field;
}

/**
 * Validates an operation's input. Command lines give only text, and models often quote a number
 * or an array and send `null` for "not given", so those are read as what they mean.
 */
export function parseInput(
  name: string,
  schema: z.ZodObject,
  raw: Record<string, unknown>,
): Record<string, unknown> {
  const given: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(raw)) {
    if (!Object.hasOwn(schema.shape, key)) {
      const hint = didYouMean(key, Object.keys(schema.shape));
      throw new Refusal("usage", `Cannot run ${name}: unknown argument "${clip(key, 60)}"${hint}`);
    }
    if (value === null || value === undefined) continue;
    given[key] = typeof value === "string" ? fromText(value, coreOf(schema.shape[key])) : value;
  }
  const parsed = schema.safeParse(given, { reportInput: true });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 3).map(({ path, message, input, code }) => {
    const missing = code === "invalid_type" && input === undefined;
    const fault = missing ? "is required" : `is not valid (${clip(message, 200)})`;
    return path.length > 0 ? `"${path.join(".")}" ${fault}` : message;
  });
  throw new Refusal("usage", `Cannot run ${name}: ${faults.join("; ")}`);
}

function fromText(text: string, field: z.ZodType): unknown {
  const { type } = field.def;
  if (!["number", "boolean", "array", "object", "record"].includes(type)) return text;
  const ofText = type === "array" && coreOf((field as z.ZodArray<z.ZodType>).element).def.type;
  const mayBeOneItem = ofText === "string" || ofText === "enum";
  try {
    const value: unknown = JSON.parse(text);
    return mayBeOneItem && !Array.isArray(value) ? [text] : value;
  } catch {
    // Validation then names the field and the type it wants.
    return mayBeOneItem ? [text] : text;
  }
}
