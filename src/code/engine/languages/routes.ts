import { UNKNOWN } from "./file_facts.ts";

/** Longer expressions are call chains and literals, whose types the syntax does not give. */
const LONGEST_EXPRESSION = 240;
const PLAIN = /^[A-Za-z_]\w*$/;
const ROUTE = /^[\p{L}_$#][\p{L}\p{N}_$]*(\.[\p{L}_$#][\p{L}\p{N}_$]*)*$/u;
const MODIFIERS =
  /^(?:[\s:&*?\\(]|\.\.\.|'\w+\s|(?:new|await|try|mut|dyn|impl|const|struct|readonly|typeof)\s)+/;
/** Generic types that hand their members through to what they hold. */
const WRAPPER =
  /^(?:\w+(?:::|\.))*(?:Arc|Rc|Box|Pin|Promise|Readonly|Optional|Result|(?:shared|unique)_ptr)[<[](.*)[>\]]$/s;
const NULLABLE = /\s*\|\s*(?:null|undefined|None)\b/g;
const ARGUMENTS = /\([^()]*\)|(?:::)?<[^<>]*>|\{[^{}]*\}/g;
const SEPARATOR = /\s*(?:[?!&]*\.|::|\??->|\\)\s*/g;
const UNWRAPPING = /\s*\.(?:await\b|unwrap\(\)|expect\("[^"]*"\))/g;
const SAYS_NOTHING = /^(?:None|null|nil|undefined|[aA]ny|unknown|object)$/;
const SELF = /^(?:self|Self|cls|static|\$this)(?=\.|$)/;

/** Reduces an expression or a type, as written, to a route. */
export function routeOf(written: string): string {
  if (written.length > LONGEST_EXPRESSION) return UNKNOWN;
  if (PLAIN.test(written)) {
    return SAYS_NOTHING.test(written) ? UNKNOWN : written.replace(SELF, "this");
  }
  let text = written.replace(NULLABLE, "").replace(UNWRAPPING, "").replace(MODIFIERS, "");
  const held = WRAPPER.exec(text)?.[1];
  if (held) return routeOf(held.replace(/,[^<>]*$/, ""));
  for (let before = ""; before !== text;) {
    before = text;
    text = text.replace(ARGUMENTS, "");
  }
  text = text.replace(/^@/, "this.").replace(SEPARATOR, ".").replace(/[\s?!*&)]+$/, "");
  return ROUTE.test(text) && !SAYS_NOTHING.test(text) ? text.replace(SELF, "this") : UNKNOWN;
}

/** Splits a route into all but its last name, if there is more than one, and that name. */
export function splitLast(route: string): [string | undefined, string] {
  const dot = route.lastIndexOf(".");
  return [dot < 0 ? undefined : route.slice(0, dot), route.slice(dot + 1)];
}

/** Splits a route into its first name and the rest, which keeps its leading dot. */
export function splitFirst(route: string): [string, string] {
  const dot = route.indexOf(".");
  return dot < 0 ? [route, ""] : [route.slice(0, dot), route.slice(dot)];
}
