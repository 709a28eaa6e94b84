export { findEnvFiles } from "./env/files.ts";
export { selectVariables } from "./env/sync.ts";
export { applications, publicPrefix } from "./env/target.ts";
export { type Exposure, type Exposures, findExposure } from "./exposure.ts";
export { type KeyStatus, secretsStatus } from "./key_status.ts";
export { inheritedSecrets, secretKeyNames } from "./redaction/known_secrets.ts";
export { redactorFor, redactorOf } from "./redaction/redactor.ts";
export { importSecrets } from "./store_secret.ts";
export { lockVaults, type StoredValue, storedValues, writeDurably } from "./vault.ts";
