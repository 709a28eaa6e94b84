export { setApproved, teamRules } from "./approvals.ts";
export { citeExistingPaths } from "./citations/capture.ts";
export { type Citation, labelOf } from "./citations/citation.ts";
export { staleAmong } from "./citations/check.ts";
export { memoriesCovering, type Place } from "./covering.ts";
export { type Episode, episodeOf, recordEpisode } from "./learning/episodes.ts";
export { isSkill, noteOffered, noteTaskOutcome, trackRecordOf } from "./learning/track_record.ts";
export { recordWork, type Work } from "./learning/work.ts";
export { recordsOf } from "./learning/work_records.ts";
export { readMark, writeMark } from "./marks.ts";
export { isMemoryType, LIMITS, type Memory } from "./model.ts";
export { deleteMemory, findDuplicate, findMemory, insertMemory, updateMemory } from "./records.ts";
export { type Recalled, recallFor, type Topic } from "./search/recall.ts";
export { shortHash } from "./short_hash.ts";
export {
  holdStanding,
  idsWithStanding,
  ownOutcome,
  ownStanding,
  type Standing,
} from "./standing.ts";
export { columnsOf, type PortableRecord, supersede, toRecord } from "./transfer/portable.ts";

/** Loads what checks records from outside. Hooks load this file, and must not wait for zod. */
export const loadRecordParser = () => import("./transfer/parse_record.ts");
