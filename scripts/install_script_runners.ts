// Installs the JavaScript and Python test runners that the adapters' tests run.
import { join, resolve } from "node:path";
import { ASSET_ROOT } from "../embedded.ts";
import { readTextIfPresent } from "../src/lib/files.ts";
import { runOrExit } from "./run.ts";

const NPM_PACKAGES = [
  "mocha@12.0.3",
  "jest@30.5.2",
  "vitest@4.1.12",
  "@vitest/coverage-v8@4.1.12",
  "tsx@4.23.18",
  "nyc@18.0.0",
];
const PYTHON_PACKAGES = [
  "pytest==9.2.0",
  "pytest-xdist==3.9.0",
  "pytest-cov==7.1.0",
  "pytest-rerunfailures==16.7",
  "django==5.2.20",
  "uv==0.14.0",
  "editables==0.6",
  "flit_core==4.2.0",
  "hatchling==1.33.0",
  "setuptools==84.2.1",
  "poetry==2.5.4",
];

/** Holds `node_modules/` and the virtual environment `python/`. */
export const RUNNERS_FOLDER: string = resolve(
  Deno.env.get("GRAPHYLOOP_TEST_RUNNERS") ?? join(ASSET_ROOT, ".cache", "script_runners"),
);

if (import.meta.main) {
  const receipt = join(RUNNERS_FOLDER, "installed.txt");
  const wanted = [...NPM_PACKAGES, ...PYTHON_PACKAGES].join("\n");
  if (readTextIfPresent(receipt) !== wanted) {
    const python = join(RUNNERS_FOLDER, "python");
    const npm = ["npm", "--prefix", RUNNERS_FOLDER, "--no-audit", "--no-fund"];
    await runOrExit(["python3", "-m", "venv", "--clear", python]);
    await runOrExit([join(python, "bin", "pip"), "install", "--quiet", ...PYTHON_PACKAGES]);
    await runOrExit([...npm, "install", "--ignore-scripts", ...NPM_PACKAGES]);
    await Deno.writeTextFile(receipt, wanted);
  }
}
