export { runHook } from "./main.ts";
