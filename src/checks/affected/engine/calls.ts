export { chooseTests } from "./choose.ts";
export { isRecordDue, keepRun } from "./record/keep.ts";
