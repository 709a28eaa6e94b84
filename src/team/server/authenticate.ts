import {
  createLocalJWKSet,
  createRemoteJWKSet,
  errors,
  jwtVerify,
  type JWTVerifyGetKey,
} from "jose";
import { decodeText } from "../../lib/text/decode.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import { IDENTITY, type Identity } from "../identity.ts";
import { secretFromEnvironment } from "../member/own_files.ts";
import type { SqlQuery } from "../storage/database.ts";
import { holderOf, TOKEN_PREFIX } from "../storage/tokens.ts";

const PUBLIC_KEY_ALGORITHMS = ["RS256", "PS256", "ES256", "EdDSA", "Ed25519"];

/** Whose JWTs are accepted. */
export interface JwtOptions {
  /** A JWK Set: a file, or an `https` URL. */
  jwtKeys?: string;
  jwtIssuer?: string;
  jwtAudience?: string;
}

/** Says whom a bearer token speaks for, or `undefined` if nobody. */
export type Authenticate = (token: string) => Promise<Identity | undefined>;

/** Checks JWTs as the options and GRAPHYLOOP_TEAM_JWT_SECRET say. With neither, it accepts none. */
export function jwtChecker(
  { jwtKeys, jwtIssuer: issuer, jwtAudience: audience }: JwtOptions,
  secret = secretFromEnvironment("GRAPHYLOOP_TEAM_JWT_SECRET"),
): Authenticate {
  const given = [jwtKeys, secret].filter(Boolean).length;
  if (given === 0 && !issuer && !audience) return () => Promise.resolve(undefined);
  // Without an audience, a token that the issuer made for any other service would do.
  if (given !== 1 || !issuer || !audience) {
    throw new Refusal(
      "usage",
      "Cannot accept JWTs: give --jwt-issuer, --jwt-audience, and either --jwt-keys or GRAPHYLOOP_TEAM_JWT_SECRET",
    );
  }
  const key: JWTVerifyGetKey = jwtKeys ? keySet(jwtKeys) : () => new TextEncoder().encode(secret);
  const algorithms = jwtKeys ? PUBLIC_KEY_ALGORITHMS : ["HS256"];
  const rules = { issuer, audience, algorithms, requiredClaims: ["exp"], clockTolerance: 30 };
  return async (token) => {
    try {
      const { payload } = await jwtVerify(token, key, rules);
      return IDENTITY.safeParse({ ...payload, person: payload.sub }).data;
    } catch (error) {
      // When the issuer's keys cannot be fetched, the fault is not the token's.
      const isOutage = !(error instanceof errors.JOSEError) ||
        ["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"].includes(error.code);
      if (isOutage) throw error;
      return undefined;
    }
  };
}

/** Checks the server's own tokens against its database, and any other as a JWT. */
export function authenticator(query: SqlQuery, checkJwt: Authenticate): Authenticate {
  return (token) => token.startsWith(TOKEN_PREFIX) ? holderOf(query, token) : checkJwt(token);
}

function keySet(place: string): JWTVerifyGetKey {
  try {
    if (place.startsWith("https://")) return createRemoteJWKSet(new URL(place));
    return createLocalJWKSet(JSON.parse(decodeText(Deno.readFileSync(place), place)));
  } catch (error) {
    throw new Refusal(
      "invalid",
      `Cannot use "${place}" as a JWK Set, which is a file or an https URL: ${messageOf(error)}`,
    );
  }
}
