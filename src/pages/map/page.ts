import type { MapData } from "../../code/engine/mod.ts";
import { writePage } from "../../lib/replace_file.ts";
import { template } from "../template.ts";

const SIGNATURE = '<meta name="generator" content="GraphyLoop map">';

/** Writes the map as one HTML page that needs nothing else. It replaces only an earlier map. */
export function writeMapPage(path: string, data: MapData): void {
  // A name such as "</script>" must stay inside the data.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  const page = template("map/map.html").replace(
    /\/\* include (\S+) \*\//g,
    (_, name: string) => name === "data" ? json : template(`map/${name}`),
  );
  writePage(path, page, SIGNATURE);
}
