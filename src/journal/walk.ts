// Its own module, so that only a project outside git loads it.
export { walk } from "../code/engine/mod.ts";
