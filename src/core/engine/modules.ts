/**
 * The engine's entry points, each loaded on first use. Every export of these modules is a
 * function of an `EngineContext` and plain data, and the host calls it as `engine.module.name()`.
 */
export const ENGINE_MODULES = {
  runs: () => import("../../runs/engine/calls.ts"),
  checks: () => import("../../checks/engine/calls.ts"),
  affected: () => import("../../checks/affected/engine/calls.ts"),
  planning: () => import("../../runs/engine/planning/calls.ts"),
  insight: () => import("../../runs/engine/insight/calls.ts"),
  hooks: () => import("../../hooks/engine/calls.ts"),
  crew: () => import("../../crew/engine/calls.ts"),
  memory: () => import("../../memory/engine/calls.ts"),
  transfer: () => import("../../memory/engine/transfer/calls.ts"),
  team: () => import("../../team/engine/calls.ts"),
  code: () => import("../../code/engine/calls.ts"),
  impact: () => import("../../code/engine/impact/calls.ts"),
  context: () => import("../../code/engine/context/calls.ts"),
  takeover: () => import("../../takeover/engine/calls.ts"),
};
