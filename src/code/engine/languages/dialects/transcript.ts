import type { Span } from "../matches.ts";
import { SourceText } from "../source.ts";

/** Code that is written for a file, each piece on the line of what it stands for. */
export class Transcript {
  readonly #source: SourceText;
  readonly #cuts = [0];
  #text = "";
  #line = 1;

  constructor(original: string) {
    this.#source = new SourceText(original);
  }

  get text(): string {
    return this.#text;
  }

  /** The stretches between the cuts. */
  get stretches(): Span[] {
    return this.#cuts.map((start, at) => ({ start, end: this.#cuts[at + 1] ?? this.#text.length }));
  }

  /** Adds code for what stands at an offset of the original. */
  write(offset: number, code: string): void {
    const missing = Math.max(0, this.#source.lineAt(offset) - this.#line);
    this.#text += "\n".repeat(missing) + code;
    this.#line += missing + code.split("\n").length - 1;
  }

  /** Ends a stretch. */
  cut(): void {
    if (this.#cuts.at(-1) !== this.#text.length) this.#cuts.push(this.#text.length);
  }
}
