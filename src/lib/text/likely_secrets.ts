import { looksRandom } from "./value_shapes.ts";

const REDACTED = "[redacted]";
const VALUE = /(?!\[redacted)(?:"[^"\n]*"|'[^'\n]*'|[^\s"']\S*)/.source;

/** What follows one of these is a secret, whatever it looks like. */
const GIVEN = [
  /\b[A-Z\d_]{0,40}(?:PASS|PASSWORD|PASSWD|PASSPHRASE|_PWD|SECRET|TOKEN|_KEY|APIKEY)=/,
  /--(?:[a-z]{1,12}-)?(?:password|pass|secret|token|api-key)[ =](?=\S*[\dA-Z])/,
  /\b(?:mysql|mariadb)\w{0,9} (?:[^\n]{0,200}? )?-p/,
  /\b(?:sshpass|login|mongo\w{0,9}) (?:[^\n]{0,200}? )?-p /,
  /\bredis-cli (?:[^\n]{0,200}? )?-a /,
  / (?:-u|--user) ?[\w.@-]{1,80}:/,
  /\b(?i:pass(?:word|phrase))(?: is| to|:)? (?=["'][^\s"']+["'])/,
].map(({ source }) => new RegExp(`(${source})${VALUE}`, "g"));

/** A sentence may name a secret a few words before it gives it. */
const AFTER_MENTION =
  /(pass(?:word|wd|phrase)|pwd|secret|token|api[ _-]?key|credential|log ?in|密[码碼钥]|パスワード)([^\n]{1,60}[!-~]*)/gi;
const WORD = /[\w!@#$%^&*+?~./-]{6,200}/g;
const CHOSEN = /^\d+$|\d.*[a-z]|[a-z].*\d|[a-z][!@#$%^&*+]+[a-z]/i;
/** Files, versions and the algorithms that are spoken of beside passwords. */
const NAME = /\w\.[a-z]{1,4}\.?$|^v?\d+\.\d|^(?:sha|base|argon|pbkdf|oauth|[hre]s|aes|utf)-?\d/i;

/**
 * Hides whatever may be a secret, in text that is kept without anyone having asked for it. Unlike
 * in code, a word that is hidden by mistake costs little there.
 */
export function hideLikelySecrets(text: string): string {
  const hideChosen = (word: string) => CHOSEN.test(word) && !NAME.test(word) ? REDACTED : word;
  return GIVEN.reduce((rest, given) => rest.replace(given, `$1${REDACTED}`), text)
    .replace(/[\w+/-]{16,}/g, (run) => looksRandom(run) ? REDACTED : run)
    .replace(AFTER_MENTION, (_, mention, rest) => mention + rest.replace(WORD, hideChosen));
}
