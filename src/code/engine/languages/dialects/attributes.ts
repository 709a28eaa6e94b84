// What the attributes of Vue and Svelte say, as code.

/** The code for an attribute, and the names that it binds for the element's content. */
export interface Meaning {
  code: string;
  binds?: string;
}

/** A longer comment or list of names is generated, and would be slow to take apart. */
const LONGEST_CLAUSE = 500;
const VUE_OWN = /^(if|else|else-if|show|model|bind|html|text|memo|once|pre|cloak)$/;
const SVELTE_FUNCTION = /^(?:use|transition|in|out|animate):([\w$.]+)/;
const SVELTE_SHORTHAND = /^(?:bind|class|style):([\w$]+)$/;

/** `basket-row` as `basketRow`. */
export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** A statement that reads an expression. Each name in an array counts as used. */
export function reading(expression: string): string {
  return /\S/.test(expression) ? `[${withoutLastComment(expression)}];` : "";
}

/** A comment on the last line would swallow what is written after it. */
function withoutLastComment(code: string): string {
  const tail = Math.max(code.lastIndexOf("\n") + 1, code.length - LONGEST_CLAUSE);
  return code.slice(0, tail) + code.slice(tail).replace(/(^|\s)\/\/[^"'`]*$/, "");
}

/** What a Vue directive does. Any other attribute is text. */
export function vueAttribute(name: string, value: string | undefined): Meaning | undefined {
  const [, long, short, argument = ""] = /^(?:v-([\w-]+):?|([:@#.]))([^.]*)/.exec(name) ?? [];
  if (!long && !short) return undefined;
  if (long === "slot" || short === "#") return { code: "", binds: value };
  if (long === "for") {
    const [, names = "", list = ""] = /^([^]*?)\s(?:in|of)\s([^]*)$/.exec(value ?? "") ?? [];
    return { code: reading(list), binds: names.trim().replace(/^\(|\)$/g, "") };
  }
  if (long === "on" || short === "@") {
    // A handler is a function's name, or statements.
    const handler = value ?? "";
    if (/^\s*[\w$.]+\s*$/.test(handler)) return { code: `${handler.trimEnd()}();` };
    const isObject = /^\s*\{/.test(handler);
    return { code: isObject ? reading(handler) : `()=>{${withoutLastComment(handler)}};` };
  }
  const directive = long && !VUE_OWN.test(long) ? `${camelCase(`v-${long}`)}();` : "";
  const bound = !long || long === "bind" ? camelCase(argument) : "";
  return { code: directive + reading(value ?? bound) };
}

/** What the name of a Svelte directive says. Its value is in braces, like any expression. */
export function svelteAttribute(name: string, hasValue: boolean): Meaning | undefined {
  const called = SVELTE_FUNCTION.exec(name)?.[1];
  if (called) return { code: `${called}();` };
  if (hasValue) return undefined;
  if (name.startsWith("let:")) return { code: "", binds: name.slice("let:".length) };
  return { code: reading(SVELTE_SHORTHAND.exec(name)?.[1] ?? "") };
}

/** What a Svelte tag in braces does, such as `{#each rows as row}`, if it is no plain expression. */
export function svelteTag(content: string): Meaning {
  const [, keyword, rest = ""] = /^\s*([#:/@]\w+(?: +if\b)?)?([^]*)$/.exec(content)!;
  // `$cart` reads the store `cart`.
  const code = rest.replace(/(?<![\w$.])\$(?=[a-z_])/gi, "");
  if (keyword === "@const") return { code: `const ${code};` };
  if (keyword === ":then" || keyword === ":catch") return { code: `var ${code.trim() || "_"};` };
  if (keyword === "#snippet") return { code: "", binds: /^[^(]*\(([^]*)\)/.exec(code)?.[1] };
  if (keyword !== "#each" && keyword !== "#await") return { code: reading(code) };
  const [, list = code, names = ""] = /^([^]*)\s(?:as|then|catch)\s([^]*)$/.exec(code) ?? [];
  const [, bound, key = ""] = /^([^]*?)(?:\s\(([^]*)\)\s*)?$/.exec(names.slice(0, LONGEST_CLAUSE))!;
  const keyed = key && `(${bound!.replace(/\s+/g, " ")})=>{${reading(key.replace(/\s+/g, " "))}};`;
  return { code: reading(list) + keyed, binds: bound };
}
