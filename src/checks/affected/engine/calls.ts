export { chooseTests } from "./choose.ts";
