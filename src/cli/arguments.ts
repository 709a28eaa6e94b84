import { parseArgs } from "node:util";
import { Refusal } from "../core/errors.ts";
import { coreOf } from "../core/input.ts";
import type { Operation } from "../core/operation.ts";
import { didYouMean } from "../lib/text/suggest.ts";

/** One flag of a command. */
export interface Flag {
  name: string;
  field: string;
  kind: "switch" | "value" | "list";
}

/** The flags of a command, from its input fields. */
export function flagsOf({ input, positionals = [], needsProject }: Operation): Flag[] {
  const flags = Object.keys(input.shape).filter((field) => !positionals.includes(field))
    .map((field): Flag => {
      const { type } = coreOf(input.shape[field]).def;
      return {
        field,
        name: field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
        kind: type === "boolean" ? "switch" : type === "array" ? "list" : "value",
      };
    });
  return needsProject ? [...flags, { name: "project", field: "project", kind: "value" }] : flags;
}

/** Reads the words that follow a command's name. */
export function parseArguments(operation: Operation, args: string[]) {
  const flags: Flag[] = [...flagsOf(operation), { name: "json", field: "json", kind: "switch" }];
  const options = Object.fromEntries(
    flags.map(({ name, kind }) => [name, { type: kind === "switch" ? "boolean" : "string" }]),
  ) as Record<string, { type: "boolean" | "string" }>;
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const misuse = (fault: string) =>
    new Refusal("usage", `Cannot run ${operation.command}: ${fault}`);

  const { json, ...input } = tokens.reduce<Record<string, unknown>>((values, token) => {
    if (token.kind !== "option") return values;
    const { rawName, name, value, inlineValue } = token;
    const flag = flags.find((known) => known.name === name);
    if (!flag) {
      const hint = didYouMean(rawName, flags.map((known) => `--${known.name}`));
      throw misuse(`unknown flag "${rawName}"${hint}`);
    }
    if (flag.kind === "switch") {
      if (value !== undefined) throw misuse(`"${rawName}" takes no value`);
      return { ...values, [flag.field]: true };
    }
    if (value === undefined || (!inlineValue && value.startsWith("--"))) {
      throw misuse(`"${rawName}" needs a value`);
    }
    const earlier = values[flag.field] as string[] | undefined;
    if (flag.kind === "list") return { ...values, [flag.field]: [...earlier ?? [], value] };
    if (earlier !== undefined) throw misuse(`"${rawName}" was given twice`);
    return { ...values, [flag.field]: value };
  }, {});

  const fields = operation.positionals ?? [];
  if (fields.length === 0 && positionals.length > 0) {
    throw misuse(`unexpected argument "${positionals[0]}"`);
  }
  fields.slice(0, positionals.length).forEach((field, at) => {
    const words = positionals.slice(at, at === fields.length - 1 ? undefined : at + 1);
    const isList = coreOf(operation.input.shape[field]).def.type === "array";
    input[field] = isList ? words : words.join(" ");
  });
  return { input, json: json === true };
}
