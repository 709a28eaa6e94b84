/** Stand-ins that examples and templates put where a password goes. */
const PLACEHOLDER =
  /^(?:[$<{[*]|%[s(]|#\{|\d+[?#]|(?:my|your)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token)$|x+$)/i;
/** The same, where a real value may well start with `$` or `*`. */
const STAND_IN = new RegExp(
  [
    /\$\{[^]*\}|\$\([^]*|\$[A-Z_][A-Z\d_]*|\{\{[^]*|[#%]?\{[\w .:-]*\}|%\(?\w+(?:%|\)s)|@[\w.-]+@|\$[a-zA-Z_.-]+\$/,
    /<[^<>]*>|<%[^]*|\[[\w :-]*\]|__\w+__|[xX*.•_-]+|(?:op|vault):\/\/[^]*|ENC[([][^]*/,
    /(?i:your[a-z _-]*\d{0,3}!?|[a-z _-]+[ _-]here)/,
    // Not `enterprise` or `changeling`.
    /(?i:(?:change|replace|insert|enter|put|todo)(?:(?:[ _-]|me|it|this|with|your|[a-z]*(?:pass|secret|key|token))[a-z _-]*)?\d{0,3}!?)/,
  ].map(({ source }) => `^(?:${source})$`).join("|"),
);

/** What images, frameworks and tutorials use as a password, and what settings are set to. */
const STOCK_WORDS = new Set(
  `password passwd pass pwd secret secrets token key apikey mypassword mysecret mytoken default
   example sample dummy placeholder redacted hidden unknown undefined unset empty none null nil
   true false yes off enabled disabled required optional always never inherit read write auto
   value string text number integer boolean object varchar development production staging preview testing
   test tests dev develop local localhost debug demo docker admin administrator root user username
   guest postgres postgresql mysql mariadb mongo mongodb redis rabbitmq elastic minio minioadmin
   oracle sqlite database keycloak grafana airflow django laravel rails symfony wordpress drupal
   homestead vagrant ubuntu android supabase prisma strapi backend frontend server client service
   project system master public private internal content status message source target result
   command memory search summary pending completed failed standard bearer basic session cookie`
    .split(/\s+/),
);

/** Whether text switches between digits, capitals and small letters more than words and names do. */
export function looksRandom(text: string): boolean {
  if (text.length < 16) return false;
  const sample = text.slice(0, 64);
  const switches = sample.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z][^a-z])/g)?.length ?? 0;
  return switches >= Math.max(4, sample.length / 8);
}

/** Whether a value in code or prose starts like a stand-in, such as `<password>` or `$PASSWORD`. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

/** Whether a setting's whole value is a stand-in, a reference, or a default such as `postgres`. */
export function isStockValue(value: string): boolean {
  return STAND_IN.test(value) || STOCK_WORDS.has(value.toLowerCase());
}
