import type { Span } from "../matches.ts";
import { lastAtMost, type SourceText } from "../source.ts";

const TAG =
  /@(param|returns?|type)\s*\{((?:[^{}]|\{[^{}]*\})*?)=?\}(?:\s*\[?([\w$]+)(?![\w$.]))?/dg;

/** The types that JSDoc comments give. */
export class DocTypes {
  readonly #comments: Span[];

  constructor(private readonly source: SourceText, comments: Span[]) {
    this.#comments = comments.filter(({ start }) => source.text.startsWith("/**", start))
      .sort((a, b) => a.start - b.start);
  }

  /** The type in a tag of the comment on, or directly above, the line of an offset. */
  before(offset: number, tag: "param" | "return" | "type", name?: string): Span | undefined {
    const { source } = this;
    const comment = this.#comments[lastAtMost(this.#comments, offset, ({ end }) => end)];
    if (!comment || offset - comment.end > 200) return undefined;
    // Any bracket between them means that the comment is about something around this.
    if (!/^\s*[\w$ .=#*]*$/.test(source.text.slice(comment.end, offset))) return undefined;
    for (const found of source.of(comment).matchAll(TAG)) {
      if (!found[1]!.startsWith(tag) || (name && found[3] !== name)) continue;
      const [start, end] = found.indices![2]!;
      return { start: comment.start + start, end: comment.start + end };
    }
    return undefined;
  }
}
