export { exportPath, jsonLine, readImport } from "./transfer/transfer.ts";
