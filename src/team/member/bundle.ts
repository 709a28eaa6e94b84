import { join } from "node:path";
import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { tryJson } from "../../lib/json.ts";
import { PUBLIC_KEY } from "../settings.ts";
import { ownFile } from "./own_files.ts";
import { teamFolder } from "./folder.ts";

const FORMAT = 1;
const KEY_PREFIX = "ed25519:";
/** OWASP's advice for PBKDF2 with SHA-256. It is part of the format. */
const ITERATIONS = 600_000;

const hex = (bytes: number) => z.string().regex(new RegExp(`^[0-9a-f]{${bytes * 2}}$`));
const HEADER = z.object({
  graphyloopBundle: z.int(),
  records: z.int().optional(),
  signed: z.object({ key: PUBLIC_KEY, signature: hex(64) }).optional(),
  encrypted: z.object({ salt: hex(16), iv: hex(12) }).optional(),
});

const encode = (text: string) => new TextEncoder().encode(text);

/** A key that signs bundles, and its public half as text. */
export type Signer = Awaited<ReturnType<typeof ownSigner>>;

/** The user's signing key, made on first use. */
export async function ownSigner() {
  const fresh = await crypto.subtle.generateKey("Ed25519", true, ["sign"]) as CryptoKeyPair;
  const first = JSON.stringify(await crypto.subtle.exportKey("jwk", fresh.privateKey));
  const path = join(teamFolder(), "signing.key");
  const text = ownFile(path, first);
  try {
    const jwk = JSON.parse(text);
    return {
      privateKey: await crypto.subtle.importKey("jwk", jwk, "Ed25519", false, ["sign"]),
      key: KEY_PREFIX + Uint8Array.fromBase64(jwk.x, { alphabet: "base64url" }).toHex(),
    };
  } catch {
    // The parser's message would quote the key.
    throw new Refusal(
      "damaged",
      `Cannot read "${path}": it is damaged. Restore it, or move it aside`,
    );
  }
}

/** A bundle's text: a header, then a record a line. It is signed first, and then encrypted. */
export async function writeBundle(
  lines: string[],
  { signer, passphrase }: { signer?: Signer; passphrase?: string } = {},
): Promise<string> {
  const signed = signer && {
    key: signer.key,
    signature: new Uint8Array(
      await crypto.subtle.sign("Ed25519", signer.privateKey, signedBytes(lines)),
    ).toHex(),
  };
  const plain = withHeader({ records: lines.length, signed }, lines);
  if (passphrase === undefined) return plain;
  const [salt, iv] = [16, 12].map((bytes) => crypto.getRandomValues(new Uint8Array(bytes)));
  const key = await keyFrom(passphrase, salt!);
  const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv: iv! }, key, encode(plain));
  const encrypted = { salt: salt!.toHex(), iv: iv!.toHex() };
  return withHeader({ encrypted }, [new Uint8Array(sealed).toBase64()]);
}

/** A bundle's records, unchecked, and the key that signed them. A bad signature is refused. */
export async function readBundle(
  text: string,
  name: string,
  askPassphrase: () => Promise<string>,
): Promise<{ lines: string[]; signer?: string }> {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot import "${name}": ${fault}`);
  const [first, ...lines] = text.split("\n").map((line) => line.trim()).filter(Boolean);
  const header = HEADER.safeParse(tryJson(first)).data;
  if (!header) throw refuse(`it is not a bundle. For an export of memory, use "memory import"`);
  if (header.graphyloopBundle !== FORMAT) {
    throw refuse(`it has format ${header.graphyloopBundle}, which needs a newer GraphyLoop`);
  }
  const { encrypted, signed, records } = header;
  if (encrypted) {
    const plain = await decrypt(lines.join(""), encrypted, await askPassphrase()).catch(() => {
      throw refuse("the passphrase is wrong, or the file was changed");
    });
    return await readBundle(plain, name, () => Promise.reject(refuse("it is encrypted twice")));
  }
  if (lines.length !== records) throw refuse(`it has ${lines.length} of its ${records} records`);
  if (signed && !await verifies(signed, lines)) throw refuse("it was changed after it was signed");
  return { lines, signer: signed?.key };
}

function withHeader(header: object, lines: string[]): string {
  return `${[JSON.stringify({ graphyloopBundle: FORMAT, ...header }), ...lines].join("\n")}\n`;
}

// By lines, so that a signature outlives a change of line endings.
function signedBytes(lines: string[]): Uint8Array<ArrayBuffer> {
  return encode([`graphyloop bundle ${FORMAT}`, ...lines].join("\n"));
}

async function verifies({ key, signature }: Record<"key" | "signature", string>, lines: string[]) {
  const raw = Uint8Array.fromHex(key.slice(KEY_PREFIX.length));
  const publicKey = await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]);
  const claimed = Uint8Array.fromHex(signature);
  return crypto.subtle.verify("Ed25519", publicKey, claimed, signedBytes(lines));
}

async function decrypt(
  base64: string,
  { salt, iv }: Record<"salt" | "iv", string>,
  phrase: string,
) {
  const cipher = { name: "AES-GCM", iv: Uint8Array.fromHex(iv) };
  const key = await keyFrom(phrase, Uint8Array.fromHex(salt));
  const plain = await crypto.subtle.decrypt(cipher, key, Uint8Array.fromBase64(base64));
  return new TextDecoder().decode(plain);
}

async function keyFrom(passphrase: string, salt: Uint8Array<ArrayBuffer>): Promise<CryptoKey> {
  const bytes = encode(passphrase.normalize("NFC"));
  return await crypto.subtle.deriveKey(
    { name: "PBKDF2", hash: "SHA-256", salt, iterations: ITERATIONS },
    await crypto.subtle.importKey("raw", bytes, "PBKDF2", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt", "decrypt"],
  );
}
