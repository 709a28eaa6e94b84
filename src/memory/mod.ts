export { batchesOf, takingTurns } from "./transfer/batches.ts";
export { exportPath, writeExport } from "./transfer/export_file.ts";
export { jsonLine, readImport } from "./transfer/transfer.ts";
