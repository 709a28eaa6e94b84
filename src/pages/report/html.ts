import { escape } from "@std/html/entities";

/** Markup that is safe to put in a page. */
export class Html {
  constructor(readonly source: string) {}
}

/** What a template can hold. `false` and `undefined` leave nothing. */
export type Content = Html | string | number | false | undefined | Content[];

/** A template in which every value is escaped unless it is already `Html`. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  const lean = (part: string) => part.replace(/\n\s*/g, " ");
  return new Html(parts.map((part, at) => lean(part) + sourceOf(values[at])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  return content === false || content === undefined ? "" : escape(String(content));
}
