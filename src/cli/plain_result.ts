/** Lays plain data out as an indented list, for results that have no wording of their own. */
export function outline(value: unknown, indent = ""): string {
  if (!isNested(value)) return Array.isArray(value) ? value.join(", ") || "none" : String(value);
  return Object.entries(value).filter(([, item]) => item !== undefined)
    .map(([key, item]) => {
      const body = outline(item, `${indent}  `);
      if (Array.isArray(value)) return `${indent}- ${body.trimStart()}`;
      return `${indent}${key}:${isNested(item) ? "\n" : " "}${body}`;
    })
    .join("\n");
}

function isNested(value: unknown): value is object {
  if (Array.isArray(value)) return value.some(isNested);
  return typeof value === "object" && value !== null;
}
