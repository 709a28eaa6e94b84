/** How many more vectors than were asked for get an exact score. */
const SHORTLIST_MARGIN = 300;

/** How alike a question and the texts of a collection are, as cosines. */
export interface Likeness {
  /** `undefined` if the text has no vector. */
  to(key: string): number | undefined;
  /** The texts that are most like it, best first. */
  nearest(count: number, accept?: (key: string) => boolean): { key: string; likeness: number }[];
}

/** A vector in a quarter of the space. Only its direction is kept, which is all that counts. */
export function quantized(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!(largest > 0 && largest < Infinity)) return new Int8Array();
  return Int8Array.from(vector, (value) => Math.round(127 * value / largest));
}

/** Vectors of one length, by key, held for searching. */
export class VectorSet {
  readonly #slots = new Map<string, number>();
  readonly #keys: string[] = [];
  readonly #vectors: Int8Array[] = [];
  readonly #lengths: number[] = [];
  /** For each vector, one bit for each dimension: whether it is above the centre there. */
  #signs = new Uint8Array();
  readonly #width: number;

  /**
   * `centre` is where the model puts a text that means nothing in particular. It is taken from
   * every vector, since some models put all texts close together.
   */
  constructor(private readonly centre: Float32Array) {
    this.#width = Math.ceil(centre.length / 8);
  }

  /** The length of each vector. */
  get dimensions(): number {
    return this.centre.length;
  }

  /** Whether a text was seen, even if the model could not read it. */
  has(key: string): boolean {
    return this.#slots.has(key);
  }

  /** Adds a vector of the centre's length, or an empty one. */
  add(key: string, vector: Int8Array): void {
    if (this.has(key) || vector.length > 0 && vector.length !== this.dimensions) return;
    this.#slots.set(key, vector.length > 0 ? this.#keys.length : -1);
    if (vector.length === 0) return;
    const start = this.#keys.length * this.#width;
    if (start === this.#signs.length) {
      const grown = new Uint8Array(2 * start + this.#width);
      grown.set(this.#signs);
      this.#signs = grown;
    }
    const [signs, { centre }, scale] = [this.#signs, this, 1 / lengthOf(vector)];
    let squares = 0;
    for (let at = 0; at < centre.length; at++) {
      const value = vector[at]! * scale - centre[at]!;
      squares += value * value;
      signs[start + (at >> 3)]! |= Number(value > 0) << (at & 7);
    }
    this.#keys.push(key);
    this.#vectors.push(vector);
    this.#lengths.push(scale, Math.sqrt(squares));
  }

  /** Compares a question's vector with these. */
  likenessTo(vector: Float32Array): Likeness {
    const question = unit(unit(vector).map((value, at) => value - this.centre[at]!));
    const offset = dot(question, this.centre);
    const exact = (slot: number) =>
      (dot(question, this.#vectors[slot]!) * this.#lengths[2 * slot]! - offset) /
      (this.#lengths[2 * slot + 1] || Infinity);
    return {
      to: (key) => {
        const slot = this.#slots.get(key) ?? -1;
        return slot < 0 ? undefined : exact(slot);
      },
      nearest: (count, accept = () => true) =>
        this.#shortlist(question, count + SHORTLIST_MARGIN, accept)
          .map((slot) => ({ key: this.#keys[slot]!, likeness: exact(slot) }))
          .sort((a, b) => b.likeness - a.likeness).slice(0, count),
    };
  }

  /** The vectors whose signs agree best with a question: an eighth of the work of comparing all. */
  #shortlist(question: Float32Array, size: number, accept: (key: string) => boolean): number[] {
    const [width, signs, keys] = [this.#width, this.#signs, this.#keys];
    const worth = worthOfBytes(question, width);
    const estimates = new Float32Array(keys.length);
    let best: number[] = [];
    let floor = -Infinity;
    const trim = () => best = best.sort((a, b) => estimates[b]! - estimates[a]!).slice(0, size);
    for (let slot = 0, at = 0; slot < keys.length; slot++) {
      let estimate = 0;
      for (let byte = 0; byte < width; byte++) estimate += worth[byte << 8 | signs[at++]!]!;
      if (estimate <= floor || !accept(keys[slot]!)) continue;
      estimates[slot] = estimate;
      if (best.push(slot) === size * 3) floor = estimates[trim().at(-1)!]!;
    }
    return trim();
  }
}

/** A vector scaled to the length 1. */
export function unit(vector: Float32Array | Int8Array): Float32Array {
  const length = lengthOf(vector) || 1;
  return new Float32Array(vector).map((value) => value / length);
}

/** For each place and value of a byte of signs, the sum of the question where its bits are set. */
function worthOfBytes(question: Float32Array, width: number): Float32Array {
  const worth = new Float32Array(width << 8);
  for (let byte = 0; byte < width; byte++) {
    for (let bits = 1; bits < 256; bits++) {
      const highest = 31 - Math.clz32(bits);
      worth[byte << 8 | bits] = worth[byte << 8 | bits ^ 1 << highest]! +
        (question[byte * 8 + highest] ?? 0);
    }
  }
  return worth;
}

function dot(a: Float32Array | Int8Array, b: Float32Array | Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!;
  return sum;
}

function lengthOf(vector: Float32Array | Int8Array): number {
  return Math.sqrt(dot(vector, vector));
}
