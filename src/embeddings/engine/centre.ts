import { unit } from "./vector_set.ts";

/** Texts with no subject in common, so that what their vectors share is the model's own doing. */
export const NEUTRAL_TEXTS = [
  "The river froze early that winter",
  "How long should the rice be left to cook?",
  "She sold her car to pay for the course",
  "The court will hear the case in June",
  "A small dog was asleep under the table",
  "Why do leaves change colour?",
  "The second half ended without a goal",
  "Iron melts at a higher temperature than copper",
  "The choir sang three old songs",
  "Take the first road on the left after the church",
  "His doctor told him to rest the knee",
  "The king had no children",
  "Which planet has the most moons?",
  "Add two numbers and print the result",
  "The shop opens at nine",
  "They painted the door green",
];

/** The mean direction of some vectors. */
export function centreOf(vectors: Int8Array[]): Float32Array {
  const readable = vectors.filter(({ length }) => length > 0).map(unit);
  return (readable[0] ?? new Float32Array())
    .map((_, at) => readable.reduce((sum, vector) => sum + vector[at]!, 0) / readable.length);
}
