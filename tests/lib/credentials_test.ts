import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { redactCredentials } from "../../src/lib/text/credentials.ts";

// Put together here, so that no scanner takes this file for a leak.
const random = (length: number) => "a1B2c3D4e5".repeat(20).slice(0, length);
const TOKENS = [
  `ghp_${random(36)}`,
  `github_pat_${random(70)}`,
  `glpat-${random(20)}`,
  `AKIA${random(16).toUpperCase()}`,
  `AIza${random(35)}`,
  `sk-ant-api03-${random(90)}`,
  `sk-${random(32)}`,
  `sk_live_${random(24)}`,
  `xoxb-1234-${random(24)}`,
  `sbp_${random(40)}`,
  `sb_secret_${random(31)}`,
  `npm_${random(36)}`,
  `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`,
];
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

Deno.test("redactCredentials() hides issued tokens wherever they stand", () => {
  for (const token of TOKENS) {
    const escapes = [["a\\n", ""], ["\x1b[1;32m", "\x1b[0m"], ["a%3d", ""], ["a%20", ""]];
    const plain = [["", ""], ["key='", "';"], ["(", ")"], ["é ", "\r\n"]];
    for (const [before, after] of [...plain, ...escapes]) {
      assertEquals(redactCredentials(before + token + after), `${before}[redacted]${after}`);
    }
  }
});

Deno.test("redactCredentials() hides only the secret part of URLs, headers and settings", () => {
  const cases = [
    ["postgres://app:", "fake-pass-1", "@db/x"],
    ["redis://:", "p@ss#1", "@cache:6379"],
    ["Authorization: Bearer ", random(30), ""],
    ['{"apiKey": "', random(24), '"}'],
    ["AWS_SECRET_ACCESS_KEY=", random(40), ""],
    ["DB_PASSWORD=", "hunter2hunter", " npm start"],
    ["authorization: token ", random(30), ""],
    ["X-API-Key: ", random(30), ""],
    ["vercel deploy --token ", random(24), " --prod"],
    ["git clone https://", random(40), "@git.test/a"],
    ['token := "', random(24), '"'],
    ["'password'   => '", "hunter2hunter", "',"],
    ['const apiKey: string = "', random(24), '";'],
    ["SECRET_KEY_BASE=", random(64), ""],
    ["  POSTGRES_PASSWORD: ", "hunter2hunter", ""],
    ["Server=db;Password=", "hunter2hunter", ";Pooling=true"],
    ["https://x.test/a?token=", random(20), "&page=2"],
  ];
  for (const [before, secret, after] of cases) {
    assertEquals(redactCredentials(before + secret + after), `${before}[redacted]${after}`);
  }
});

Deno.test("redactCredentials() hides a private key, whole or cut off, and keeps its lines", () => {
  const lines = [pem("BEGIN"), random(64), random(64), "dGFpbA==", pem("END")];
  const hidden = [pem("BEGIN"), "[redacted]", "[redacted]", "[redacted]", pem("END")];
  for (const lineEnd of ["\n", "\r\n", "\\n"]) {
    assertEquals(redactCredentials(lines.join(lineEnd)), hidden.join(lineEnd));
  }
  assertEquals(
    redactCredentials(`${pem("BEGIN")}\n${random(64)}\nand then prose`),
    `${pem("BEGIN")}\n[redacted]\nand then prose`,
  );
});

Deno.test("redactCredentials() leaves ordinary text and code alone", () => {
  const texts = [
    "fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, enabled: true",
    "id 123e4567-e89b-12d3-a456-426614174000",
    "password = getPassword(); token: string; const secret = process.env.APP_SECRET",
    "connect(password=password1, token=accessTokenFromHeader)",
    "postgres://postgres:postgres@localhost/db postgres://app:${DB_PASSWORD}@db/x",
    "http://localhost:3000?mail=a@b.test git@github.com:a/b.git",
    "task-distribute-and-record-2-results sk-folding-cube-animation-delay",
    "fn disk_test_configurationLoader() npm_configurationLoaderForEveryPackage",
    "run --token GITHUB_ACTIONS_TOKEN; tokens.map(token => base64Url2Hex3Utf8); password := read2nd()",
    "Bearer authentication/authorization",
    `if (text.startsWith("${pem("BEGIN")}")) return text.endsWith("${pem("END")}");`,
  ];
  for (const text of texts) assertEquals(redactCredentials(text), text);
});

Deno.test("redactCredentials() keeps line counts and changes nothing the second time", () => {
  const piece = fc.constantFrom(
    ...TOKENS,
    pem("BEGIN"),
    pem("END"),
    random(64),
    "\n",
    " ",
    "token=",
    "x://u:",
    "@h",
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      const once = redactCredentials(text);
      assertEquals(once.split("\n").length, text.split("\n").length);
      assertEquals(redactCredentials(once), once);
    }),
    { seed: 5 },
  );
});

Deno.test("redactCredentials() gets through megabytes of near misses", () => {
  // Quadratic time would take hours on these.
  for (
    const unit of [
      "eyJ",
      "eyJ-",
      "[meyJ",
      "--token ",
      "token    ",
      "://a:",
      "token=",
      "sk-a",
      "password: ",
      "\npassword=",
      "<password>",
      "pw'=>'",
      "SG.",
      "Bearer ",
      pem("BEGIN"),
    ]
  ) {
    const text = `${unit.repeat(1_000_000 / unit.length)} ${TOKENS[0]}`;
    assert(redactCredentials(text).endsWith(" [redacted]"), unit);
  }
});
