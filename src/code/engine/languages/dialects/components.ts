// Vue, Svelte and Astro files are read as the TypeScript that they stand for: their scripts as
// they are, each expression of the markup as a statement, and each component's tag as a call.

import { camelCase, type Meaning, svelteAttribute, svelteTag, vueAttribute } from "./attributes.ts";
import type { Dialect, Rewritten } from "./dialect.ts";
import { Transcript } from "./transcript.ts";

type Framework = "vue" | "svelte" | "astro";

/** An element or a Svelte block that is open, and how many functions stand for what it binds. */
interface Open {
  name: string;
  scopes: number;
}

const FRONT_MATTER = /^\s*---([^]*?)^---/my;
const MARKUP = /<!--|<\/?(?:[a-z][\w.:-]*|(?=>))|\{/gi;
const ATTRIBUTE = /\s*(?:(\/?>)|(?=\{)|([^\s=>"'{/]+)(\s*=\s*)?|[^])/y;
const VALUE = /"[^"]*"|'[^']*'|[^\s>]*/y;
/** What decides where an expression ends: braces outside strings and comments, and Astro's tags. */
const IN_EXPRESSION =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`|\/\*[^]*?(?:\*\/|$)|(?<=\s)\/\/.*|\\.|[{}]|<(?<=(?:[(,?:&|{[>]|\breturn)\s{0,200}<)(?=[a-zA-Z>]|!--)/g;
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const IS_DATA = /\btype=["'](?!module|\w+\/(?:java|type)script|ts)/;
/** A capitalised name where a script imports, defines or registers it. */
const BOUND = /(?<=[\s{,])[A-Z]\w*(?=\s{0,80}(?:[,}:=]|from\b))/g;
/** Deeper markup is generated or broken, and the parser would not follow it either. */
const DEEPEST = 200;

/** The dialect of one framework's components. */
export function componentDialect(framework: Framework): Dialect {
  return { rewrite: (text) => new Component(framework, text).rewritten() };
}

class Component {
  readonly #out: Transcript;
  /** The components that a Vue file names itself, or for which an import has been written. */
  readonly #known: Set<string>;
  #hasJsx = false;
  #nesting = 0;
  #at = 0;

  constructor(private readonly framework: Framework, private readonly text: string) {
    this.#out = new Transcript(text);
    this.#known = new Set(framework === "vue" ? text.match(BOUND) : []);
  }

  rewritten(): Rewritten {
    const front = this.framework === "astro" && this.#match(FRONT_MATTER);
    if (front) this.#script(front[0].indexOf("---") + "---".length, front[1]!, true);
    this.#markup();
    return { text: this.#out.text, code: this.#out.stretches, hasJsx: this.#hasJsx };
  }

  /** Reads on from here, and passes what matched. */
  #match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.text);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  /** Passes a mark, and returns the text up to it. */
  #through(mark: string): string {
    const [start, end] = [this.#at, this.text.indexOf(mark, this.#at)];
    this.#at = end < 0 ? this.text.length : end + mark.length;
    return this.text.slice(start, end < 0 ? undefined : end);
  }

  /** Reads to the end of the file or, inside an expression, of one element. */
  #markup(): void {
    const open: Open[] = [];
    for (let found; (found = this.#match(MARKUP));) {
      const [token] = found;
      if (token === "<!--") this.#through("-->");
      else if (token === "{") this.#braces(open);
      else if (token[1] === "/") {
        this.#close(open, open.findLastIndex(({ name }) => name === token.slice(2)));
        this.#through(">");
      } else this.#element(token.slice(1), open);
      if (this.#nesting > 0 && open.length === 0) return;
    }
    this.#at = this.text.length;
    this.#close(open, 0);
  }

  #close(open: Open[], position: number): void {
    if (position < 0) return;
    for (const { scopes } of open.splice(position)) this.#out.write(0, "};".repeat(scopes));
  }

  #write(offset: number, { code, binds }: Meaning, holder?: Open): void {
    this.#out.write(offset, code);
    if (binds === undefined || !holder) return;
    this.#out.write(offset, `(${binds.replace(/\s+/g, " ")})=>{`);
    holder.scopes++;
  }

  #element(name: string, open: Open[]): void {
    const [start, element] = [this.#at, { name, scopes: 0 }];
    this.#component(name);
    let end: string | undefined;
    for (let found; !end && (found = this.#match(ATTRIBUTE));) {
      end = found[1];
      if (found[2]) this.#attribute(found[2], !!found[3], element);
      else if (!end && this.text[this.#at] === "{") this.#at++, this.#braces();
    }
    const isRaw = end === ">" && (name === "script" || name === "style");
    if (isRaw) {
      const [head, at] = [this.text.slice(start, this.#at), this.#at];
      const body = this.#through(`</${name}`);
      this.#hasJsx ||= /\blang=["']?[jt]sx/.test(head);
      const standsAlone = this.#nesting === 0 && open.every(({ scopes }) => scopes === 0);
      if (name === "script" && !IS_DATA.test(head)) this.#script(at, body, standsAlone);
    }
    open.push(element);
    if (isRaw || end !== ">" || VOID.test(name) || open.length > DEEPEST) {
      this.#close(open, open.length - 1);
    }
  }

  #script(offset: number, code: string, standsAlone: boolean): void {
    if (standsAlone) this.#out.cut();
    this.#out.write(offset, code);
    if (standsAlone) this.#out.cut();
    else this.#out.write(offset, ";");
  }

  #component(tag: string): void {
    const isVue = this.framework === "vue";
    if (tag.includes(":") || !(isVue ? /^[A-Z]|[.-]/ : /^[A-Z][^-]*$|\./).test(tag)) return;
    const name = isVue && !tag.includes(".") ? camelCase(`-${tag}`) : tag;
    this.#out.write(this.#at, `${name}();`);
    if (!isVue || name.includes(".") || this.#known.has(name)) return;
    this.#known.add(name);
    // Vue also finds components that are registered for the whole app, which the import rule guesses.
    this.#out.write(this.#at, `import("<${name}>");`);
  }

  #attribute(name: string, hasValue: boolean, element: Open): void {
    const start = this.#at;
    const fromName = this.framework === "svelte" && svelteAttribute(name, hasValue);
    if (fromName) this.#write(start, fromName, element);
    if (hasValue && this.framework !== "vue" && this.text[start] === "{") return;
    const quote = this.text[start];
    if (hasValue && this.framework === "svelte" && (quote === '"' || quote === "'")) {
      const inside = quote === '"' ? /["{]/g : /['{]/g;
      for (this.#at++; this.#match(inside)?.[0] === "{";) this.#braces();
      return;
    }
    const value = hasValue ? this.#match(VALUE)![0].replace(/^(["'])([^]*)\1$/, "$2") : undefined;
    if (name === "src" && /^(script|style|template)$/.test(element.name) && value) {
      this.#out.write(start, `import ${JSON.stringify(value)};`);
    }
    const meaning = this.framework === "vue" && vueAttribute(name, value);
    if (meaning) this.#write(start, meaning, element);
  }

  /** Reads what follows an opening brace. */
  #braces(open: Open[] = []): void {
    const start = this.#at;
    if (this.framework === "astro") return this.#astroExpression();
    if (this.framework === "vue") {
      if (this.text[start] !== "{") return;
      this.#at++;
      return this.#write(start, vueAttribute("v-text", this.#through("}}"))!);
    }
    let depth = 1;
    while (depth > 0) depth += depthChange(this.#match(IN_EXPRESSION)?.[0] ?? this.#giveUp());
    const content = this.text.slice(start, this.#at - 1);
    const [, mark, name] = /^\s*([#/])(\w+)/.exec(content) ?? [];
    if (mark === "/") return this.#close(open, open.findLastIndex((it) => it.name === `#${name}`));
    const block = mark && open.length < DEEPEST ? { name: `#${name}`, scopes: 0 } : undefined;
    if (block) open.push(block);
    this.#write(start, svelteTag(content), block);
  }

  /** An expression may hold markup, which becomes a function, and that may hold expressions. */
  #astroExpression(): void {
    let copied = this.#at;
    const copy = (end: number, after: string) =>
      this.#out.write(copied, this.text.slice(copied, end) + after);
    this.#out.write(copied, "[");
    for (let depth = 1; depth > 0;) {
      const token = this.#match(IN_EXPRESSION)?.[0] ?? this.#giveUp();
      depth += depthChange(token);
      if (token !== "<" || this.#nesting >= DEEPEST) continue;
      copy(--this.#at, "(()=>{");
      this.#nesting++;
      this.#markup();
      this.#nesting--;
      this.#out.write(0, "})");
      copied = this.#at;
    }
    copy(this.#at - 1, "];");
  }

  /** At the end of the file, all that is open closes. */
  #giveUp(): "}" {
    this.#at = this.text.length;
    return "}";
  }
}

function depthChange(token: string): number {
  return token === "{" ? 1 : token === "}" ? -1 : 0;
}
