import { amazonq } from "./clients/amazonq.ts";
import { antigravity } from "./clients/antigravity.ts";
import { claude } from "./clients/claude.ts";
import { cline } from "./clients/cline.ts";
import { codex } from "./clients/codex.ts";
import { commandcode } from "./clients/commandcode.ts";
import { continueDev } from "./clients/continue.ts";
import { copilot } from "./clients/copilot.ts";
import { cursor } from "./clients/cursor.ts";
import { devin } from "./clients/devin.ts";
import { dsh } from "./clients/dsh.ts";
import { gemini } from "./clients/gemini.ts";
import { generic } from "./clients/generic.ts";
import { kilo } from "./clients/kilo.ts";
import { kimi } from "./clients/kimi.ts";
import { kiro } from "./clients/kiro.ts";
import { openclaw } from "./clients/openclaw.ts";
import { opencode } from "./clients/opencode.ts";
import { qoder } from "./clients/qoder.ts";
import { roo } from "./clients/roo.ts";
import { trae } from "./clients/trae.ts";
import { vscode } from "./clients/vscode.ts";
import { windsurf } from "./clients/windsurf.ts";
import { zed } from "./clients/zed.ts";
import type { Harness } from "./profile/harness.ts";
import type { Launch } from "./profile/launch.ts";

/** Every harness, in the order they are shown. Each start loads them, so they import little. */
export const HARNESSES: Harness[] = [
  claude,
  codex,
  opencode,
  gemini,
  copilot,
  cursor,
  vscode,
  windsurf,
  devin,
  roo,
  zed,
  amazonq,
  kiro,
  trae,
  antigravity,
  cline,
  kilo,
  continueDev,
  qoder,
  kimi,
  openclaw,
  dsh,
  commandcode,
  generic,
];

/** The harnesses that can be workers, by id. The first that is installed is the default. */
export const LAUNCHES: Record<string, Launch> = Object.fromEntries(
  HARNESSES.flatMap(({ id, launch }) => launch ? [[id, launch]] : []),
);
