import { join } from "node:path";
import * as z from "zod";
import { ASSET_ROOT } from "../embedded.ts";
import { meaningOf, optionRows, usageOf } from "../src/cli/help.ts";
import { sections } from "../src/cli/main.ts";
import { supportTables } from "./support_table.ts";
import { describeTool, type PlainSchema } from "../src/mcp/tool_list.ts";
import { toolOperations } from "../src/catalogue.ts";
import { coreOf } from "../src/core/input.ts";
import type { Operation } from "../src/core/operation.ts";
import { CONFIG, PERSONAL_SETTINGS } from "../src/core/config.ts";

const GENERATED = /(<!-- tables:begin -->\n)[^]*(<!-- tables:end -->)/;

/** Each page that has a generated part, by path, with that part as it should be now. */
export async function referencePages(): Promise<Record<string, string>> {
  const parts = {
    "docs/cli.md": await commands(),
    "docs/tools.md": (await toolOperations()).map(tool).join("\n\n"),
    "docs/config.md": table(["Setting", "Default", "Meaning"], settings(CONFIG)),
    "docs/harnesses.md": supportTables(),
  };
  return Object.fromEntries(
    Object.entries(parts).map(([path, part]) => {
      const page = Deno.readTextFileSync(join(ASSET_ROOT, path));
      return [path, page.replace(GENERATED, (_, begin, end) => `${begin}${part.trim()}\n${end}`)];
    }),
  );
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((c) => c.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "" : [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function entry(heading: string, { summary, details }: Operation, ...rest: string[]): string {
  const prose = [summary.replace(/\.?$/, "."), details].filter(Boolean).join(" ");
  return [heading, prose.replace(/<(?=\S)/g, "\\<"), ...rest].filter(Boolean).join("\n\n");
}

async function commands(): Promise<string> {
  return [...await sections()].flatMap(([heading, operations]) => [
    `## ${heading}`,
    ...operations.map((operation) =>
      entry(
        `### \`${usageOf(operation)}\``,
        operation,
        table(
          ["Argument", "Meaning"],
          optionRows(operation).map(([term, text]) => [`\`${term}\``, text]),
        ),
      )
    ),
  ]).join("\n\n");
}

function typeOf({ type, items, properties }: PlainSchema): string {
  if (items) return `array of ${typeOf(items)}`;
  return properties ? `{${Object.keys(properties).join(", ")}}` : type;
}

function tool(operation: Operation): string {
  const { properties = {}, required = [] } = describeTool(operation).inputSchema;
  const rows = Object.entries(properties).filter(([name]) => name !== "project").map((
    [name, field],
  ) => [
    `\`${name}\`${required.includes(name) ? " (required)" : ""}`,
    typeOf(field),
    meaningOf(operation, name),
  ]);
  const effect = {
    read: "Read-only",
    write: "Writes GraphyLoop's state",
    destroy: "The harness asks first",
  };
  return entry(
    `## \`${operation.tool}\``,
    operation,
    `${effect[operation.effect]}.${
      operation.command ? ` Command: \`graphyloop ${operation.command}\`.` : ""
    }`,
    table(["Argument", "Type", "Meaning"], rows),
  );
}

function settings(section: z.ZodObject, prefix = ""): string[][] {
  return Object.entries<z.ZodType>(section.shape).flatMap(([name, schema]) => {
    const [path, core] = [prefix + name, coreOf(schema)];
    if (name === "$schema") return [];
    if (core instanceof z.ZodObject) return settings(core, `${path}.`);
    const fallback = schema.safeParse(undefined).data;
    const personal = PERSONAL_SETTINGS.some((only) => `${path}.`.startsWith(`${only}.`));
    const choices = core instanceof z.ZodEnum ? `: ${core.options.join(", ")}` : "";
    return [[
      `\`${path}\`${personal ? " †" : ""}`,
      fallback === undefined ? "" : `\`${JSON.stringify(fallback)}\``,
      (schema.description ?? core.description ?? "") + choices,
    ]];
  });
}
