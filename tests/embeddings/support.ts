import { assertEquals } from "@std/assert";
import { dirname, join } from "node:path";
import { NEUTRAL_TEXTS } from "../../src/embeddings/engine/centre.ts";
import { scratch } from "../support/scratch.ts";

const DIMENSIONS = 64;
const SYNONYMS = ["car vehicle truck", "invoice bill", "queue backlog", "photo picture", "fuel gas"]
  .map((words) => words.split(" "));

/** Each word's dimension. Synonyms share one, and words that are not here mean nothing. */
const WORDS = new Map([
  ...NEUTRAL_TEXTS.join(" ").toLowerCase().match(/\w{6,}/g)
    .map((word, at) => [word, SYNONYMS.length + at % (DIMENSIONS - SYNONYMS.length)]),
  ...SYNONYMS.flatMap((words, at) => words.map((word) => [word, at])),
]);

/** What the tiny model makes of a text. */
export function tinyVector(text: string): number[] {
  const vector = Array(DIMENSIONS).fill(0);
  for (const word of text.toLowerCase().split(/\W+/)) {
    if (WORDS.has(word)) vector[WORDS.get(word)]++;
  }
  return vector;
}

const varint = (n: number) => n < 128 ? [n] : [n & 127 | 128, ...varint(n >> 7)];

/** A protobuf message, from its fields' numbers and values. */
function message(...fields): number[] {
  return fields.flatMap(([number, value]) => {
    if (typeof value === "number") return [...varint(number << 3), ...varint(value)];
    const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
    return [...varint(number << 3 | 2), ...varint(bytes.length), ...bytes];
  });
}

/** The files of a real ONNX model that looks each token up in a table. */
export function tinyModel({ input = "input_ids" } = {}): Record<string, Uint8Array> {
  const tokens = ["[UNK]", ...WORDS.keys()];
  const table = new Uint8Array(Float32Array.from(tokens.flatMap(tinyVector)).buffer);
  const [FLOAT, INT64] = [1, 7];
  const tensor = (name, type) => message([1, name], [2, message([1, message([1, type])])]);
  const graph = message(
    [1, message([1, "table"], [1, input], [2, "last_hidden_state"], [4, "Gather"])],
    [2, "tiny"],
    [5, message([1, tokens.length], [1, DIMENSIONS], [2, FLOAT], [8, "table"], [9, table])],
    [11, tensor(input, INT64)],
    [12, tensor("last_hidden_state", FLOAT)],
  );
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "Lowercase" },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: null,
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(tokens.map((token, at) => [token, at])),
    },
  };
  return {
    "tokenizer.json": new TextEncoder().encode(JSON.stringify(tokenizer)),
    "onnx/model.onnx": Uint8Array.from(message([1, 8], [7, graph], [8, message([2, 13])])),
  };
}

/** Writes a model's files into a folder, and returns the folder. */
export function writeModel(folder: string, files = tinyModel()): string {
  for (const [path, bytes] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, path)), { recursive: true });
    Deno.writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** A server on a free loopback port. */
export function loopback(handler, options = {}) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, ...options }, handler);
  return Object.assign(server, { url: `http://127.0.0.1:${server.addr.port}` });
}

/** An OpenAI-compatible endpoint that knows the tiny model's words, named in the user's config. */
export async function mockEndpoint(project, settings = {}) {
  const state = { requests: [], reply: undefined, vectorOf: tinyVector };
  const server = loopback(async (request) => {
    const body = await request.json();
    const path = new URL(request.url).pathname;
    state.requests.push({ path, key: request.headers.get("authorization"), ...body });
    const data = body.input.map((text, index) => ({ index, embedding: state.vectorOf(text) }));
    return await state.reply?.(body) ?? Response.json({ data: data.reverse() });
  });
  const embeddings = { url: `${server.url}/v1`, model: "tiny", ...settings };
  await project.write({ "../home/.graphyloop/config.json": JSON.stringify({ embeddings }) });
  return Object.assign(state, {
    texts: () => state.requests.flatMap(({ input }) => input),
    [Symbol.asyncDispose]: () => server.shutdown(),
  });
}

/** A scratch project that has these memories, with the ids `n0`, `n1` and so on. */
export async function projectWith(notes: (string | object)[], files = {}) {
  const project = await scratch(files);
  const stdin = notes.map((note, at) =>
    JSON.stringify({ id: `n${at}`, ...typeof note === "string" ? { content: note } : note })
  ).join("\n");
  assertEquals((await project.json(["memory", "import", "-", "--trust"], { stdin })).ok, true);
  return project;
}

/** The ids in a search's result. */
export const idsOf = ({ results }) => results.map(({ id }) => id);
