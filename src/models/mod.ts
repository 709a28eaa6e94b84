export { complete, directModelConfigured } from "./complete.ts";
export { endpointOf, keysOf } from "./endpoints.ts";
export { EndpointFailure, request } from "./http.ts";
export { type ModelHealth, probeModels } from "./probe.ts";
