import * as z from "zod";
import { userHome } from "../core/project/home.ts";
import { count } from "../lib/text/phrases.ts";
import { type Operation, operation } from "../core/operation.ts";
import { takeInventory } from "./skill_inventory.ts";
import { thisMachine } from "./paths.ts";

const skillsStatus = operation({
  tool: "skills_status",
  command: "skills status",
  summary: "List the skills installed for this user and project, and missing bundled ones",
  input: z.object({}),
  effect: "read",
  run(_input, { project }) {
    return takeInventory(thisMachine(userHome()), project.root);
  },
  text: ({ roots, installedCount, installed, omitted, bundled: { missing } }) =>
    [
      count(installedCount, "skill"),
      ...installed.map((name) => `  ${name}`),
      ...omitted ? [`  and ${omitted} more`] : [],
      "",
      ...roots.map(({ dir, harness, count }) =>
        `${String(count).padStart(4)}  ${dir} (${harness})`
      ),
      missing.length > 0
        ? `Missing: ${missing.join(", ")}. Run "graphyloop install"`
        : "Every bundled skill is installed",
    ].join("\n"),
});

export const operations: Operation[] = [skillsStatus];
