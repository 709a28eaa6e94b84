import { isStockValue, looksRandom } from "./value_shapes.ts";

// People choose passwords, so only its place tells one. Whether `password = harbor` sets a password
// or names a variable depends on the kind of file, and where that is unknown, on the value.

const SETTINGS_FILE =
  /\.(?:properties|ya?ml|ini|toml|cfg|conf|cnf|config|xml|plist|json[c5]?)(?:\.(?:dist|example|sample|local|bak))?$|(?:^|\/)(?:\.\w+rc|[\w.]*Dockerfile[\w.]*)$/i;
/** Programs that are a project's settings. Only what they quote is a value. */
const SETTINGS_CODE =
  /(?:config|settings|database)[^/]*(?:\/[^/]+)?\.(?:php|py|rb|[cm]?[jt]s)$|\.(?:gradle|kts|tf)$/i;
/** Here `password` is followed by the word for it in some language. */
const TRANSLATIONS =
  /i18n|l10n|locale|\blangs?\b|language|translation|messages|labels|strings|bundle|(?:^|[/_.])[a-z]{2}(?:[_-][A-Z]{2})?\.\w+$(?<!db\.\w+|ci\.\w+|qa\.\w+|my\.\w+)/;

/** The end of a name that is given a secret. Each form below is tried only where this matches. */
const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd?|secret|(?:secret|api|access|auth|private)[_.-]?key|token|_salt)(?![a-z_-])/gi;
const WHOLE_NAME = /(?<=([\w.$-]{1,80}))/y;
/** Names that only end like one, or that name where a secret is kept. */
const OTHER_NAME =
  /(?:by|com|sur|proxy_|cgi_|first|second|multi|render|one|single)[_.-]?pass$|(?:existing|pull|tls)\w*secret(?:key)?$|(?:^|[._-])(?:label|error|hint|title|prompt|placeholder|invalid|forgot|enter|show|hide|use|require(?!pass$)|has|is|ask)[._-]?(?:pass|pw|secret|token)/i;
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)|(?:[_.-]|require|store|key)pass|pwd|[_.-]pw)$/i;

const { raw } = String;
const QUOTED = raw`(?:"((?:\\.|[^"\\\r\n]){1,256})"|'((?:''|[^'\r\n]){1,256})')`;
const ELEMENT_TEXT =
  raw`>(?:<!\[CDATA\[(.{1,256}?)\]\]>|\s{0,80}([^<\s][^<\r\n]{0,255})(?=\s{0,80}</))`;
const REST_OF_LINE = raw`([^\s"'#](?:(?![ \t]+#)[^\r\n]){0,255})(?=[ \t]+#|\r|\n|$)`;
const STARTS_LINE = raw`(?<=(?:^|[\r\n])[ \t#;>+-]{0,40}(?:export |ENV |ARG )?[\w.-]{1,80})`;

/**
 * How sure a form is that its value is no code: always, if quoted, only in a settings file, or, since
 * prose names flags too, only by the value.
 */
type Certainty = "literal" | "quoted" | "bare" | "flag";

/** What may follow a name. The value is the one group that matches. */
const FORMS = ([
  // define('DB_PASSWORD', 'value')
  ["literal", raw`(?<=define\( ?["']\w{1,80})["'][ \t]*,[ \t]*${QUOTED}`],
  // <password>value</password>, <property name="password">value</property>
  ["literal", raw`(?<=<[\w.:-]{1,80})${ELEMENT_TEXT}`],
  ["quoted", raw`(?<=(?:name|key)=["'][\w.:-]{1,80})["']${ELEMENT_TEXT}`],
  // <add key="password" value="value"/>, <name>password</name><value>value</value>
  [
    "literal",
    raw`(?<=<(?:property|add|entry|param|setting|env)\w{0,9} (?:name|key)=["'][\w.:-]{1,80})["']\s{1,80}value=${QUOTED}`,
  ],
  [
    "literal",
    raw`</[\w-]{0,9}(?:name|key)>\s{0,80}<(?:[\w-]{0,9}value|string)${ELEMENT_TEXT}`,
  ],
  // - name: PASSWORD, and on the next line, value: value
  [
    "literal",
    raw`(?<=name: ["']?\w{1,80})["']?\r?\n[ \t]{1,80}value: +(?:${QUOTED}|${REST_OF_LINE})`,
  ],
  ["quoted", raw`["']?\]?[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}${QUOTED}`],
  // password: >-, and on the next line, the value
  [
    "bare",
    raw`${STARTS_LINE}: [|>][+-]?\r?\n[ \t]{1,80}(?![\w.-]{1,80}:\s|- )(\S{1,256})(?=\r|\n|$)`,
  ],
  // redis-server --requirepass value
  [
    "flag",
    raw`(?<=--(?:[a-z]{1,12}-)?password|--requirepass)(?:["'], ?| |=)["']?([^\s"'\x60\\,-][^\s"'\x60\\,]{0,255})`,
  ],
  ["bare", raw`${STARTS_LINE}[ \t]{0,40}[:=][ \t]{0,40}${REST_OF_LINE}`],
  // Redis and Dockerfiles need no sign between the two.
  ["bare", raw`(?<=(?:^|\n)(?:requirepass|ENV \w{1,80})) +(?:${QUOTED}|${REST_OF_LINE})`],
] satisfies [Certainty, string][]).map(([certainty, source]) => (
  { certainty, form: new RegExp(source, "dy") }
));

/** Whether the same text may have more passwords at this path than at another. */
export function isSettingsPath(path: string): boolean {
  return SETTINGS_FILE.test(path) || SETTINGS_CODE.test(path);
}

/** Replaces the passwords that settings are given, quoted or not, in any of the usual formats. */
export function replacePasswords(text: string, mark: string, path = ""): string {
  let [result, done] = ["", 0];
  for (const { 0: ending, index } of text.matchAll(NAME_END)) {
    if (index < done) continue;
    const end = index + ending.length;
    for (const { certainty, form } of FORMS) {
      form.lastIndex = end;
      const span = form.exec(text)?.indices?.slice(1).find(Boolean);
      if (!span) continue;
      WHOLE_NAME.lastIndex = end;
      const name = WHOLE_NAME.exec(text)![1]!;
      const value = text.slice(...span).trimEnd();
      if (isSecret(name, value, certainty, path)) {
        result += text.slice(done, span[0]) + mark;
        done = span[0] + value.length;
      }
      break;
    }
  }
  return result + text.slice(done);
}

function isSecret(name: string, value: string, certainty: Certainty, path: string): boolean {
  if (value.length < 4 || isStockValue(value) || OTHER_NAME.test(name) || isIndirect(value)) {
    return false;
  }
  if (certainty === "flag") return isChosen("password", value) && !couldBeCode(value);
  const isValue = certainty === "literal" || SETTINGS_FILE.test(path) ||
    (certainty === "quoted" ? SETTINGS_CODE.test(path) : path === "" && isProperty(name, value));
  if (!isValue) return certainty === "bare" && isChosen(name, value) && !couldBeCode(value);
  if (isChosen(name, value) || looksRandom(value) && !/\s/.test(value)) return true;
  // What is left is words. Those that speak of a password are a label, or a field's name.
  if (
    TRANSLATIONS.test(path) ||
    /^(?:\w+[ _.-])*(?:pass(?:word)?|secret|token|key)\b/i.test(value) && /[ _.]/.test(value)
  ) {
    return false;
  }
  if (PASSWORD_NAME.test(name)) return !/^\p{Lu}\S* |^\d{1,5}$|\p{Lo}/u.test(value);
  // Under `secret`, a name with hyphens is that of a secret that is kept elsewhere.
  return /secret|key$/i.test(name) && /^\w{8,}$/.test(value) && !/^[A-Z_]+$/.test(value);
}

/** Whether a value is a reference, a template, a path or the start of a structure. */
function isIndirect(value: string): boolean {
  return /\$\{|\{\{|<%|\[redacted|^[!&*][a-zA-Z_-]+(?: |$)|^[[{(]|^[|>][+-]?$|^\$[a-z_]+$|^[.~]{0,2}\/[a-z._-]+(?:\/|$)|^\w+:\/\/|^[\^~]?\d+\.\d+\.\w|^%\w+[(:]/
    .test(value);
}

/** Whether a value mixes letters with digits or signs, as no word does, nor a mere name. */
function isChosen(name: string, value: string): boolean {
  return /^\S{6,}$/.test(value) && /\p{L}/u.test(value) && /\d|[!@#$%^&*+?]./.test(value) &&
    (PASSWORD_NAME.test(name) ||
      value.length >= 8 && !/^[a-z\d]+(?:[._-][a-z\d]+)+$|^[A-Za-z_]+\d{1,2}$/.test(value));
}

/** Whether a line without a file is one of `.properties`: no program assigns to such a name. */
function isProperty(name: string, value: string): boolean {
  return /^(?!self\.|this\.)[a-z][\w-]*(?:\.[\w-]+){2,}$/.test(name) && !couldBeCode(value);
}

/** Whether a value could be an expression, a type, or a variable that holds a password. */
function couldBeCode(value: string): boolean {
  return /[\s()[\]<>`]|[,;\\]$|^[$@&*:]|^[\w?!]+(?:\.[A-Za-z_][\w?!]*)+$|^[a-z][a-z\d]*(?:_[a-z\d]+)+$/
    .test(value) ||
    /^\w*(?:[pP]ass|[pP]w|[sS]ecret|[tT]oken|[kK]ey|[hH]ash|[sS]tr|[bB]ytes|[aA]rray|[aA]rg|[vV]al|[pP]aram|[bB]ase64|[sS]ha)[A-Za-z]*\d{0,3}[A-Za-z]*$/
      .test(value);
}
