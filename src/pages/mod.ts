export { writeMapPage } from "./map/page.ts";
export { drawMermaid } from "./mermaid.ts";
export { keepingReportsCurrent } from "./report/live.ts";
export { exportReport, reportsFolder, writeReport } from "./report/write.ts";
export { drawRun } from "./terminal/run_outline.ts";
export { followRun } from "./terminal/watch.ts";
export { currentView } from "./view.ts";
export { duration, spending } from "./words.ts";
