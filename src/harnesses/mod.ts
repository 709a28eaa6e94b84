export { installedHarnesses } from "./installed.ts";
export { type Launch, type Transcript, type WorkerJob, workerTools } from "./launch.ts";
export { LAUNCHES } from "./profiles/mod.ts";
export { type Agent, loadSquad } from "./squad.ts";
