import * as z from "zod";
import { userHome } from "../core/project/home.ts";
import { abridged, count } from "../lib/text/phrases.ts";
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
  text: ({ roots, installedCount, installed, bundled: { missing } }) =>
    [
      count(installedCount, "skill"),
      ...abridged(installed, installed.length, installedCount).map((name) => `  ${name}`),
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
