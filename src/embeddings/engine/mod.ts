export { dropVectors } from "./vector_file.ts";
export { type Likeness } from "./vector_set.ts";
export { Vectors } from "./vectors.ts";
