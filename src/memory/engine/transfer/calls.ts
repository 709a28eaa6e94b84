// Apart from the other calls of memory, so that only these load zod.
export { checkRecords, importRecords } from "./import_records.ts";
export { importSkills, noteSkillsWritten, planSkillExport } from "./skill_sync.ts";
