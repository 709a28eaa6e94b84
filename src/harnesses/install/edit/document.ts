import { Refusal } from "../../../core/errors.ts";
import { isRecord } from "../../../lib/json.ts";
import { type Editor, type Key, same, valueAt, withValue } from "./editor.ts";
import { json5, jsonc } from "./json.ts";
import { markdown } from "./markdown.ts";
import { toml } from "./toml.ts";
import { yaml } from "./yaml.ts";

const EDITORS = { jsonc, json5, toml, yaml, markdown } satisfies Record<string, Editor>;
const BOM = "\uFEFF";

/** The syntax of a file that we share with its user. */
export type ConfigFormat = keyof typeof EDITORS;

/** Every format. */
export const FORMATS = Object.keys(EDITORS) as ConfigFormat[];

/** A user's file under edit. Each edit is parsed again, and refused if anything else changed. */
export class Document {
  readonly #editor: Editor;
  readonly #bom: string;
  #text: string;
  #root: unknown;

  constructor(readonly path: string, readonly format: ConfigFormat, text = "") {
    this.#editor = EDITORS[format];
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#text = text.slice(this.#bom.length);
    this.#root = this.#editor.parse(this.#text, path);
  }

  get text(): string {
    return this.#bom + this.#text;
  }

  get(key: Key): unknown {
    return valueAt(this.#root, key);
  }

  /** The list at `key`, which is empty if there is nothing yet. */
  list(key: Key): unknown[] {
    this.#checkWay([...key, 0]);
    return this.get(key) as unknown[] ?? [];
  }

  set(key: Key, value: unknown): void {
    this.#checkWay(key);
    if (same(this.get(key), value)) return;
    this.#accept(key, value, () => this.#editor.set(this.#text, key, value));
  }

  remove(key: Key): void {
    if (this.get(key) === undefined) return;
    this.#accept(key, undefined, () => this.#editor.remove(this.#text, key));
  }

  #checkWay(key: Key): void {
    key.forEach((step, depth) => {
      const node = this.get(key.slice(0, depth));
      const wantsList = typeof step === "number";
      if (node === undefined || node === null || (wantsList ? Array.isArray : isRecord)(node)) {
        return;
      }
      const name = depth > 0 ? `"${key.slice(0, depth).join(".")}"` : "its top level";
      const kind = wantsList ? "a list" : "an object";
      throw new Refusal("invalid", `Cannot edit "${this.path}": ${name} must be ${kind}`);
    });
  }

  #accept(key: Key, value: unknown, edit: () => string): void {
    const expected = withValue(this.#root, key, value);
    const refusal = new Refusal(
      "invalid",
      `Cannot edit "${key.join(".")}" in "${this.path}" without changing other settings`,
    );
    let text, root;
    try {
      text = edit();
      root = this.#editor.parse(text, this.path);
    } catch (cause) {
      throw Object.assign(refusal, { cause });
    }
    if (!same(withoutEmptyParents(root, key), withoutEmptyParents(expected, key))) throw refusal;
    this.#text = text;
    this.#root = root;
  }
}

/** Whether a value is a table or list with nothing in it. */
export function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

/** A TOML table that only its children declared disappears with the last of them. */
function withoutEmptyParents(root: unknown, key: Key): unknown {
  for (let depth = key.length - 1; depth > 0; depth--) {
    const parent = key.slice(0, depth);
    if (isEmpty(valueAt(root, parent))) root = withValue(root, parent, undefined);
  }
  return root;
}
