export { briefing, deferBriefing, deferredBriefing } from "./briefing.ts";
export { claimApproval } from "./prompt_approval.ts";
export { attachToRun, leave, markWorker, noteViewed } from "./conversation.ts";
export { judgeEdit } from "./edit_guard.ts";
export { armLoop, endLoop, isLooping, judgeStop, notePrompt } from "./stop_loop.ts";
export { notesOnTouch, recordTurn } from "./late.ts";
