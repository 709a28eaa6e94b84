export { firstUseWarning, onFirstUse } from "./first_use.ts";
export { InstallTakeover } from "./install.ts";
export { importLegacySecrets, legacySecrets } from "./secrets_file.ts";
