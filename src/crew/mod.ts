export { crewCommand, crewStopCommand } from "./operations.ts";
export { removeCrewFiles } from "./wind_down.ts";
