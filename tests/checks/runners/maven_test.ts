import { assertEquals } from "@std/assert";
import { existsSync } from "node:fs";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { installedModulesIn } from "../../../src/checks/runners/native/jvm/maven_copy.ts";
import { observed, pom, QUICK } from "./native_support.ts";

const failing = (name: string, body = "assert false;") =>
  `class ${name} { @org.junit.jupiter.api.Test void fails() { ${body} } }`;

needs("Maven")("Maven's modules are told apart, and failures that it ignores count", async () => {
  const modules = "<modules><module>a</module><module>b</module><module>c</module></modules>";
  await using project = await scratch({
    "pom.xml": pom("all", `<packaging>pom</packaging>${modules}`),
    "a/pom.xml": pom("a"),
    "a/src/test/java/Several.java": failing("OneTest"),
    "b/pom.xml": pom("b"),
    "b/src/test/java/TwoTest.java": failing("TwoTest", "missing();"),
    "c/pom.xml": pom("c"),
    "c/src/test/java/ThreeTest.java": failing("ThreeTest"),
  }, { git: false });
  const ran = await observed(project.root, "mvn -q -Dmaven.test.failure.ignore test", {
    env: { JAVA_TOOL_OPTIONS: QUICK },
  });
  assertEquals(ran.statuses, { "OneTest > fails": "failed" }, ran.log);
  assertEquals(ran.tests[0].file, "a/src/test/java/Several.java");
  assertEquals(ran.unloaded.map(({ suite }) => suite), ["b", "c"]);
});

Deno.test("a copy keeps Maven's classes until one of their sources is gone", async () => {
  const [source, compiled] = ["src/test/java/A.java", "target/test-classes/A.class"];
  await using project = await scratch({ "pom.xml": pom("a"), [source]: "" }, { git: false });
  const isKept = async () => {
    await project.write({ [compiled]: "" });
    await observed(project.root, "node -v", { original: project.home });
    return existsSync(`${project.root}/${compiled}`);
  };
  assertEquals([await isKept(), await isKept()], [false, true]);
  await Deno.remove(`${project.root}/${source}`);
  assertEquals(await isKept(), false);
});

Deno.test("installedModulesIn() finds a module that was taken from a repository", async () => {
  await using project = await scratch({ "a/pom.xml": pom("a"), "b/pom.xml": pom("b") }, {
    git: false,
  });
  const classPath = `${project.root}/b/target/classes:/m2/test/graphyloop/a/1/a-1.jar`;
  assertEquals(installedModulesIn(project.root, ["a", "b"], classPath), ["a/pom.xml"]);
});
