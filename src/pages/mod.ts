export { writeMapPage } from "./map/page.ts";
export { drawMermaid } from "./mermaid.ts";
export { reportsFolder } from "./report/folders.ts";
export { keepingReportsCurrent } from "./report/live.ts";
export { exportReport, writeReport } from "./report/write.ts";
export { drawRun } from "./terminal/run_outline.ts";
export { changeLog, followRun, fullScreen, silence } from "./terminal/watch.ts";
export { currentView } from "./view.ts";
export { duration, fit, oneLine, spending } from "./words.ts";
