export { firstUseWarning, onFirstUse } from "./first_use.ts";
