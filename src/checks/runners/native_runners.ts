import { cargoTest } from "./native/cargo/runner.ts";
import { denoTest } from "./native/deno/runner.ts";
import { goTest } from "./native/go/runner.ts";
import { junitFiles } from "./native/junit/runner.ts";
import { gradle } from "./native/jvm/gradle.ts";
import { maven } from "./native/jvm/maven.ts";
import type { Runner } from "./runner.ts";

/** The runners of compiled languages, and of whatever writes JUnit XML. */
export const NATIVE_RUNNERS: Runner[] = [goTest, cargoTest, maven, gradle, denoTest, junitFiles];
