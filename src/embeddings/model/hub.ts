import { getCACertificates } from "node:tls";
import { messageOf, Refusal } from "../../core/errors.ts";
import { readTextIfPresent } from "../../lib/files.ts";
import { tryJson } from "../../lib/json.ts";
import { readBounded } from "../../lib/streams.ts";

const STALL_SECONDS = 60;
const MAX_LISTING_BYTES = 16 << 20;
/** Where curl and Hugging Face's own client are told of a company's certificates. */
const CERTIFICATE_VARIABLES = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"];

/** One model's repository at Hugging Face, or at the mirror that `HF_ENDPOINT` names. */
export class Hub {
  readonly #address: URL;

  constructor(readonly name: string) {
    const given = Deno.env.get("HF_ENDPOINT") || "https://huggingface.co";
    const address = URL.parse(given.replace(/\/*$/, "/"));
    if (!address || !/^https?:$/.test(address.protocol)) {
      throw new Refusal("invalid", "Cannot use HF_ENDPOINT: it is not an http or https address");
    }
    this.#address = address;
  }

  /** The newest commit, and the files that it has. */
  async latest(): Promise<{ revision: string; files: string[] }> {
    const { chunks } = await this.#get(`api/models/${this.name}`, "its list of files");
    const { sha, siblings } = Object(tryJson(await readBounded(chunks, MAX_LISTING_BYTES)));
    if (!/^[0-9a-f]{40}$/.test(sha) || !Array.isArray(siblings)) {
      throw this.#refusal("the reply is not a list of files");
    }
    return { revision: sha, files: siblings.map((file) => Object(file).rfilename) };
  }

  /** A file as it was at a commit. */
  file(revision: string, path: string) {
    return this.#get(`${this.name}/resolve/${revision}/${path}`, path);
  }

  async #get(path: string, what: string) {
    const stalled = new AbortController();
    const watch = () => setTimeout(() => stalled.abort(), STALL_SECONDS * 1000);
    const explain = (error: unknown) =>
      this.#refusal(
        stalled.signal.aborted
          ? `nothing came for ${STALL_SECONDS} s`
          : messageOf(Object(error).cause ?? error),
      );
    let timer = watch();
    // Deno's client follows the proxy variables by itself.
    const client = Deno.createHttpClient({ caCerts: usersCertificates() });
    const response = await fetch(new URL(path, this.#address), { client, signal: stalled.signal })
      .catch((error) => Promise.reject(explain(error))).finally(() => clearTimeout(timer));
    if (!response.ok) {
      await response.body?.cancel();
      throw this.#refusal(`HTTP ${response.status} for ${what}`);
    }
    async function* chunks() {
      try {
        timer = watch();
        for await (const chunk of response.body ?? []) {
          clearTimeout(timer);
          timer = watch();
          yield chunk;
        }
      } catch (error) {
        throw explain(error);
      } finally {
        clearTimeout(timer);
        client.close();
      }
    }
    return { chunks: chunks(), bytes: Number(response.headers.get("content-length")) || undefined };
  }

  #refusal(reason: string): Refusal {
    return new Refusal(
      "unavailable",
      `Cannot download "${this.name}" from ${this.#address.host}: ${reason}. Set HF_ENDPOINT to a mirror, or install from a folder`,
    );
  }
}

function usersCertificates(): string[] {
  const files = new Set(CERTIFICATE_VARIABLES.flatMap((name) => Deno.env.get(name) || []));
  return [
    ...getCACertificates("system"),
    ...getCACertificates("extra"),
    ...[...files].flatMap((path) => readTextIfPresent(path) ?? []),
  ];
}
