import { lazy } from "../memo.ts";
import { nearestTo, type ProjectFiles, stemOf } from "../project_files.ts";
import { fileModule, type Module } from "./rule.ts";

/**
 * Guesses the file of a Vue component that is used without an import, and so is registered for the
 * whole app. Its tag is its file's name, after none or some of the folders above it.
 */
export function componentFinder(layout: ProjectFiles) {
  const byTag = lazy(() => {
    const files = new Map<string, string[]>();
    for (const path of layout.paths().filter((path) => path.endsWith(".vue"))) {
      const names = path.split("/").map((name) => folded(stemOf(name)));
      if (names.at(-1) === "index") names.pop();
      let tag = "";
      for (const name of names.reverse()) {
        // `base/BaseButton.vue` does not repeat its folder.
        if (!tag.startsWith(name)) files.getOrInsert(tag = name + tag, []).push(path);
      }
    }
    return files;
  });
  return (from: string, tag: string): Module | undefined => {
    const found = byTag().get(folded(tag)) ?? byTag().get(folded(tag).replace(/^lazy/, "")) ?? [];
    // A page or a layout may bear the same name.
    const components = found.filter((path) => /(^|\/)components\//i.test(path));
    return fileModule(nearestTo(from, components.length > 0 ? components : found), true);
  };
}

function folded(name: string): string {
  return name.replace(/[\W_]/g, "").toLowerCase();
}
