import { assertEquals } from "@std/assert";
import { hideLikelySecrets } from "../../src/lib/text/likely_secrets.ts";

Deno.test("hideLikelySecrets() hides what a sentence or a command gives as a secret", () => {
  const texts = [
    "the db password is <Tr0ub4dor&3>, so use it",
    "log in as admin with <hunter2!>",
    "set the password to <'swordfish'>",
    "密码是<Abc12345>",
    "Error: invalid key <Zk3pQ9xLm2Vb7RtY8wNc4Hd6>",
    "STRIPE=<9f8e7d6c5b4a39281706f5e4d3c2b1a0> npm test",
    "PGPASSWORD=<correcthorse> npm test",
    'DB_PASS=<"two words"> npm test',
    "mysql -uroot -p<swordfish> shop",
    "curl -u bob:<swordfish> localhost",
    "sshpass -p <swordfish> ssh box",
    "node seed.js --password <S3cr3tPw>",
  ];
  for (const text of texts) {
    assertEquals(hideLikelySecrets(text.replace(/[<>]/g, "")), text.replace(/<.*>/, "[redacted]"));
  }
});

Deno.test("hideLikelySecrets() leaves talk about secrets, names and marks as they are", () => {
  const texts = [
    "The password is rejected after login, since we moved to argon2id in v2.10.1",
    "SyntaxError: Unexpected token in src/oauth2/parser.js:12",
    "The --password flag breaks parseHTTPHeaderValueFromString",
    "mkdir -p build && API_TOKEN=[redacted:API_TOKEN] npm test",
  ];
  for (const text of texts) assertEquals(hideLikelySecrets(text), text);
});
