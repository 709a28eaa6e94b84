export { complete, directModelConfigured } from "./complete.ts";
export { type ModelHealth, probeModels } from "./probe.ts";
