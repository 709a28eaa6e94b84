import { assertAlmostEquals, assertEquals } from "@std/assert";
import { seededRandom } from "../../bench/memory/commits.ts";
import { quantized, VectorSet } from "../../src/embeddings/engine/vector_set.ts";

Deno.test("the nearest vectors are those that comparing every one would find", () => {
  const random = seededRandom();
  // A size that fills no whole number of bytes, and an offset that all vectors share.
  const noise = () => Float32Array.from({ length: 203 }, () => random() - 0.5);
  const near = (base, spread) => noise().map((value, at) => base[at] + spread * value);
  const offset = noise();
  const topics = Array.from({ length: 30 }, () => near(offset, 1));
  const vectors = Array.from({ length: 2000 }, (_, at) => near(topics[at % 30], 1));
  const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
  const centre = unit(offset).map((value) => value / 2);
  const centred = (vector) => unit(unit(vector).map((value, at) => value - centre[at]));
  const set = new VectorSet(centre);
  vectors.forEach((vector, at) => set.add(String(at), quantized(vector)));
  set.add("unread", quantized(new Float32Array(203)));

  for (const target of [0, 777, 1999]) {
    const question = near(vectors[target], 0.5);
    const likeness = set.likenessTo(question);
    const other = centred(vectors[target]);
    const cosine = centred(question).reduce((sum, value, at) => sum + value * other[at], 0);
    assertAlmostEquals(likeness.to(String(target)), cosine, 0.01);
    assertEquals(likeness.to("unread"), undefined);
    for (const accept of [() => true, (key) => key % 7 === 3]) {
      const all = vectors.map((_, at) => String(at)).filter(accept)
        .map((key) => ({ key, likeness: likeness.to(key) })).sort((a, b) =>
          b.likeness - a.likeness
        );
      assertEquals(likeness.nearest(5, accept), all.slice(0, 5));
    }
  }
});
