import { isStockValue, looksRandom } from "../lib/text/value_shapes.ts";

/** `scheme://user:password@`, and the same without a scheme, as Go's and Oracle's drivers write it. */
const USER_AND_PASSWORD =
  /(?:^|[\s,;="'])[\w+:.-]{1,40}:\/\/([^\s:/]*):(?!\d+\/)([^\s,]+|[^\s/]+)@|^([\w.-]+):(\S+)@(?:tcp|unix)?[(/]|^jdbc:oracle:\w+:(\w+)\/(\S+)@/g;
/** A field of a connection string, a query, JSON or a command line. */
const NAMED_PASSWORD =
  /(?:(?<![a-z])(?:pwd|pass)|pass(?:word|wd|phrase)|secret|(?:account|access|secret)[ _]?key)["']?(?:\s?=\s?|(?<=["']):\s?|(?<=--[\w-]+) )(?:\{((?:\}\}|[^}])+)\}|"((?:""|\\.|[^"])+)"|'((?:''|[^'])+)'|(?=([^;]+))([^\s;&,]+))/gi;

/** The passwords in a connection string, both as they are written there and as they are meant. */
export function passwordsIn(value: string): string[] {
  // Most values are single tokens, and every command reads them all.
  if (!/[@=: ]/.test(value)) return [];
  const inAddress = value.matchAll(USER_AND_PASSWORD).flatMap((match) => {
    const [user, password = ""] = match.slice(1).filter((group) => group !== undefined);
    // `app:app@db/app` is a default that every compose file repeats.
    return password === user || value.endsWith(`/${password}`) ? [] : [password];
  });
  const inFields = value.matchAll(NAMED_PASSWORD).flatMap(([, ...groups]) => {
    const [quoted, toSemicolon, word] = [groups.slice(0, 3).find(Boolean), groups[3], groups[4]];
    if (quoted) return [quoted, quoted.replace(/(["'}])\1/g, "$1")];
    return /^[\w .]+=[^;]*;/.test(value) ? [toSemicolon!.trim()] : [word!];
  });
  return [...new Set([...inAddress, ...inFields].flatMap((one) => [one, percentDecoded(one)]))]
    .filter((password) => !isStockValue(password));
}

/**
 * The pieces of a secret that give it away by themselves: a password, the token in an address or
 * after `Bearer`, each key of a list, and the lines of a key file.
 */
export function partsOf(value: string): string[] {
  const hostless = value.replace(/^[\w+:]+:\/\/(?:([^/@]*)@)?[^/?;]*/, "$1");
  const separator = hostless === value ? /\\n|[\s"',;]+|^\w+:/ : /[/?&=:;]/;
  const random = hostless.split(separator).filter((piece) => looksRandom(piece) && !isField(piece));
  const login = /^[\w.@-]+:(?!\/\/|\d+$)([^\s:]*\d[^\s:]*)$/.exec(value)?.[1];
  return [...passwordsIn(value), ...random, ...random.map(percentDecoded), ...login ? [login] : []];
}

function isField(piece: string): boolean {
  return /^[A-Za-z ]{1,24}=[^=]/.test(piece);
}

/** Unlike `decodeURIComponent`, it lets a stray `%` through. */
function percentDecoded(text: string): string {
  return new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get("")!;
}
