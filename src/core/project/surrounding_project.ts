import { Refusal } from "../errors.ts";
import { locateProject, type Location } from "./location.ts";

/** The project, for a command that uses its vault if there is one, but also works in the home folder. */
export function surroundingProject(requested?: string): Location | undefined {
  try {
    return locateProject(requested);
  } catch (error) {
    if (!requested && error instanceof Refusal && error.code === "denied") return undefined;
    throw error;
  }
}
