export { importLegacyMemories, legacyStatus } from "./memories.ts";
export { importLegacyRun } from "./run.ts";
