export { checkMemories } from "./citations/check.ts";
export { doubts, supportInVersion } from "./citations/doubts.ts";
export { count, forget, reindex, restore, share } from "./changes.ts";
export { exportPage } from "./transfer/portable.ts";
export { remember } from "./remember.ts";
export { list, makeVectors, search } from "./search/search.ts";
export { listSkills, reportSkills, trial } from "./learning/skills.ts";
export { tidy } from "./tidy.ts";
export { checkDocuments, findDocumentCitations } from "./citations/documents.ts";
