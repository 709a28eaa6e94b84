import { tokenCost } from "../../../lib/text/tokens.ts";
import { type Excerpt, inline } from "./excerpt.ts";

/** An answer being written, which never grows past its budget. */
export class Page {
  text = "";
  readonly excerpts: Excerpt[] = [];
  /** Every file that it shows or names, in order. */
  readonly paths = new Set<string>();

  /** `left` is the budget in tokens. */
  constructor(public left: number) {}

  /** Adds a line if it fits. */
  note(line: string): void {
    this.#add(`${line}\n`);
  }

  /** Adds source. */
  show(excerpt: Excerpt | undefined): void {
    if (!excerpt || !this.#add(excerpt.text, excerpt.cost)) return;
    this.excerpts.push(excerpt);
    this.paths.add(excerpt.file.path);
  }

  /** Runs `write` with part of the budget kept for what comes after it. */
  async holdingBack(tokens: number, write: () => Promise<void>): Promise<void> {
    this.left -= tokens;
    await write();
    this.left += tokens;
  }

  /** Whether a line of a file is among the source shown. */
  shows(path: string, line: number): boolean {
    return this.excerpts.some(({ file, startLine, endLine }) =>
      file.path === path && startLine <= line && line <= endLine
    );
  }

  /**
   * Adds a titled list of as many items as `allowance` pays for, and says how many are left out.
   * `describe` runs only for those that may still fit, and may drop one.
   */
  async list<Item>(
    title: string,
    items: readonly Item[],
    allowance: number,
    describe: (item: Item) => Promise<ListLine | undefined> | ListLine | undefined,
  ): Promise<void> {
    const paths: string[] = [];
    const tail = (listed: number) =>
      listed < items.length ? `- and ${items.length - listed} more\n` : "";
    let text = `${this.text && "\n"}${inline(title)}:\n`;
    let room = Math.min(allowance, this.left) - tokenCost(text);
    let [passed, listed] = [0, 0];
    for (; passed < items.length && room > 0; passed++) {
      const line = await describe(items[passed]!);
      if (!line) continue;
      const entry = `- ${inline(line.text)}\n`;
      room -= tokenCost(entry);
      if (room < tokenCost(tail(passed + 1))) break;
      text += entry;
      listed++;
      if (line.path) paths.push(line.path);
    }
    if (listed > 0 && this.#add(text + tail(passed))) {
      for (const path of paths) this.paths.add(path);
    }
  }

  #add(text: string, cost = tokenCost(text)): boolean {
    if (cost > this.left) return false;
    this.text += text;
    this.left -= cost;
    return true;
  }
}

/** One item of a list, and the file that it names. */
export interface ListLine {
  text: string;
  path?: string;
}
