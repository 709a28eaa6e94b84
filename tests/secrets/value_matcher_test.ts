import { Buffer } from "node:buffer";
import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { isFoundSecret, isOrdinary } from "../../src/secrets/classify.ts";
import { ValueMatcher } from "../../src/secrets/redaction/value_matcher.ts";
import { jwt, VALUE } from "./support.ts";

const redactor = (...values: string[]) => {
  const matcher = new ValueMatcher(values.map((value) => ({ key: "K1", value })));
  return (text: string) => matcher.redact(text);
};

Deno.test("a value is hidden at any offset, plain, JSON-escaped or URL-encoded", () => {
  const value = fc.string({ minLength: 6, unit: "grapheme" }).filter((text) => !isOrdinary(text));
  fc.assert(
    fc.property(value, fc.nat(20), (secret, offset) => {
      const before = "→".repeat(offset);
      for (
        const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]
      ) {
        assertEquals(redactor(secret, VALUE)(`${before}${form}←`), `${before}[redacted:K1]←`);
      }
    }),
    { seed: 5, numRuns: 300 },
  );
});

Deno.test("a value is hidden inside the base64 of a longer text", () => {
  for (const user of ["", "a", "ab", "abc:"]) {
    const hidden = redactor(VALUE)(Buffer.from(`${user}${VALUE}\n`).toString("base64"));
    assert(/^.{0,6}\[redacted:K1\].{0,4}$/.test(hidden), hidden);
  }
});

Deno.test("overlapping values, a clipped value and a URL's password leave nothing behind", () => {
  assertEquals(redactor("abc123def", "def456ghi")("<abc123def456ghi>"), "<[redacted:K1]>");
  assertEquals(redactor(VALUE)(`${VALUE.slice(0, 15)}…`), "[redacted:K1]…");
  assertEquals(
    redactor("postgres://app:p%40ss-w0rd@db/x")("p@ss-w0rd on db"),
    "[redacted:K1] on db",
  );
});

Deno.test("an env file's secrets are told from its settings", () => {
  const secrets = {
    JWT_SECRET: "super-secret",
    db_password: "hunter2",
    PGPASSWORD: "hunter2",
    MAPS_KEY: "abcdef123456",
    WHATEVER: "a1B2c3D4e5F6g7H8i9",
    DATABASE_URL: "postgres://app:fake-pass-1@db/x",
    HOOK_URL: "https://chat.test/hooks/a1B2c3D4e5F6g7H8i9",
    NEXT_PUBLIC_DB: jwt("service_role"),
  };
  const settings = {
    NODE_ENV: "development",
    DB_PASSWORD: "postgres",
    USE_TOKEN: "true",
    AUTH_URL: "https://login.example.com/oauth2",
    AUTH_PROVIDER: "google-oauth2",
    TOKEN_TTL: "3600000",
    PRIVATE_KEY_PATH: "./keys/app1.pem",
    CACHE_KEY: "user-profile",
    API_TOKEN: "your-token-here",
    DATABASE_URL: "postgres://postgres:postgres@localhost:5432/app",
    GIT_SHA: "9fceb02d0ae598e95dc970b74767f19372d61af8",
    NEXT_PUBLIC_SUPABASE_ANON_KEY: jwt("anon"),
  };
  for (const [key, value] of Object.entries(secrets)) assert(isFoundSecret(key, value), key);
  for (const [key, value] of Object.entries(settings)) assert(!isFoundSecret(key, value), key);
});
