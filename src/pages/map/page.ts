import { join } from "node:path";
import { ASSET_ROOT } from "../../../embedded.ts";
import type { MapData } from "../../code/engine/mod.ts";
import { writePage } from "../../lib/replace_file.ts";

const SIGNATURE = '<meta name="generator" content="GraphyLoop map">';

/** Writes the map as one HTML page that needs nothing else. It replaces only an earlier map. */
export function writeMapPage(path: string, data: MapData): void {
  const read = (name: string) => Deno.readTextFileSync(join(ASSET_ROOT, "templates", "map", name));
  // A name such as "</script>" must stay inside the data.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  const page = read("map.html").replace(
    /\/\* include (\S+) \*\//g,
    (_, name: string) => name === "data" ? json : read(name),
  );
  writePage(path, page, SIGNATURE);
}
