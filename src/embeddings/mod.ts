export { embedderOf, usesEndpoint } from "./embedder.ts";

/** Loads the question that a guided install asks, with the prompts that it draws. */
export const loadModelOffer = () => import("./offer.ts");
