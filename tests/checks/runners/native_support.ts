import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { observe } from "../../../src/checks/runners/observe.ts";
import { runProcessTree, shellCommand } from "../../../src/lib/process.ts";

/** Runs a command as a check is run, with the toolchains' own homes and caches. */
export async function observed(root: string, command: string, options = {}) {
  const { env, timeoutMs, ...asked } = options;
  const scratch = await Deno.makeTempDir({ prefix: "graphyloop-job-" });
  const job = {
    root,
    commands: [command],
    scratch,
    env: { ...Deno.env.toObject(), NO_COLOR: "1", PWD: root, ...env },
    junit: [],
    carryOn: false,
    ...asked,
  };
  try {
    const observer = observe(job);
    let log = "";
    const { exitCode } = await runProcessTree(shellCommand(command), {
      cwd: root,
      env: job.env,
      timeoutMs,
      onOutput(text, stream) {
        log += text;
        observer.onOutput(text, stream);
      },
    });
    const report = await observer.report();
    const statuses = Object.fromEntries(report.tests.map(({ name, status }) => [name, status]));
    const test = (name: string) => report.tests.find((test) => test.name === name);
    return { ...report, exitCode, log, statuses, test };
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

/** A copy of a scratch project's sources, beside it. */
export function copyOf({ dir, root }): string {
  const copy = join(dir, "copy");
  cpSync(root, copy, {
    recursive: true,
    filter: (path) => !/\/(target|build|\.gradle)$/.test(path),
  });
  return copy;
}

const javaTest = (name: string, body: string) =>
  `package shop;
import org.junit.jupiter.api.*;
import static org.junit.jupiter.api.Assertions.*;
class ${name} {
${body}
}
`;

const JAVA = {
  cart: "src/test/java/shop/CartTest.java",
  tax: "src/test/java/shop/TaxTest.java",
  files: {
    "src/main/java/shop/Cart.java": "package shop; class Cart { static int total() { return 3; } }",
    "src/test/java/shop/CartTest.java": javaTest(
      "CartTest",
      `@Nested class Totals { @Test void adds() { assertEquals(3, Cart.total()); } }
@Test void rounds() { fail("off by one"); }
@Test @Disabled void ships() {}`,
    ),
    "src/test/java/shop/TaxTest.java": javaTest("TaxTest", "@Test void taxes() {}"),
  },
  names: ["CartTest > Totals > adds", "CartTest > rounds", "CartTest > ships", "TaxTest > taxes"],
  failed: { suite: "src/test/java/shop/CartTest.java", title: "rounds", line: 6 },
  exits: javaTest("TaxTest", "@Test void taxes() { System.exit(0); }"),
  broken: javaTest("TaxTest", "@Test void taxes() { missing(); }"),
  complaint: "TaxTest.java",
};

/** A pom.xml with JUnit 5. */
export const pom = (name: string, more = "") =>
  `<project><modelVersion>4.0.0</modelVersion>
<groupId>test.graphyloop</groupId><artifactId>${name}</artifactId><version>1</version>${more}
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId>
<version>5.11.4</version><scope>test</scope></dependency></dependencies>
<build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.15.0</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.6</version></plugin>
</plugins></build></project>`;

/** A Go test file. */
export const goTest = (name: string, body: string, imports = "") =>
  `package ${name}\nimport ("testing"; ${imports})\n${body}\n`;

/** A Cargo.toml. */
export const crate = (name: string, more = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

/** A JVM that starts fast, as these builds are short. */
export const QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/**
 * One shop for each runner. In the file `cart`, a test passes, one fails and one is skipped. In
 * `tax` one passes, and `exits` and `broken` are other texts for that file.
 */
export const SHOPS = [
  {
    runner: "go test",
    needs: "Go",
    command: "cd . && go test ./...",
    cart: "cart_test.go",
    tax: "tax/tax_test.go",
    files: {
      "go.mod": "module example.com/shop\ngo 1.21\n",
      "cart_test.go": goTest(
        "shop",
        `func TestAdds(t *testing.T) {}
func TestRounds(t *testing.T) { t.Fatal("off by one") }
func TestShips(t *testing.T) { t.Skip() }`,
      ),
      "tax/tax_test.go": goTest("tax", "func TestTaxes(t *testing.T) {}"),
    },
    names: ["TestAdds", "TestRounds", "TestShips", "TestTaxes"],
    failed: { suite: ".", title: "TestRounds", line: 4 },
    exits: goTest("tax", "func TestTaxes(t *testing.T) { syscall.Exit(0) }", '"syscall"'),
    broken: goTest("tax", "func TestTaxes(t *testing.T) { missing() }"),
    complaint: "undefined: missing",
    reused: "(cached)",
    runsBesideBroken: true,
  },
  {
    runner: "cargo test",
    needs: "Cargo",
    command: "cargo test --no-fail-fast -q",
    cart: "src/cart.rs",
    tax: "tests/tax.rs",
    files: {
      "Cargo.toml": crate("shop"),
      "src/lib.rs": "mod cart;",
      "src/cart.rs": `#[cfg(test)] mod tests {
#[test] fn adds() {}
#[test] fn rounds() { panic!("off by one") }
#[test] #[ignore = "later"] fn ships() {}
}`,
      "tests/tax.rs": "#[test] fn taxes() {}",
    },
    names: ["cart::tests::adds", "cart::tests::rounds", "cart::tests::ships", "taxes"],
    failed: { suite: ".#lib", title: "rounds", line: 3 },
    exits: "#[test] fn taxes() { std::process::exit(0) }",
    broken: "#[test] fn taxes() { missing() }",
    complaint: "cannot find function `missing`",
    runsBesideBroken: true,
  },
  {
    runner: "deno test",
    needs: "Deno",
    command: "deno task test",
    cart: "cart_test.ts",
    tax: "tax_test.ts",
    files: {
      "deno.json": '{ "tasks": { "test": "deno test --no-check" } }',
      "cart_test.ts": `Deno.test("adds", () => console.log("fake ... ok (1ms)"));
Deno.test("rounds", () => { throw new Error("off by one"); });
Deno.test.ignore("ships", () => {});`,
      "tax_test.ts": 'Deno.test("taxes", () => {});',
    },
    names: ["adds", "rounds", "ships", "taxes"],
    failed: { suite: "cart_test.ts", title: "rounds", line: 2 },
    exits: 'Deno.test("taxes", { sanitizeExit: false }, () => Deno.exit(0));',
    broken: 'import "./missing.ts";',
    complaint: "missing.ts",
    runsBesideBroken: true,
  },
  {
    ...JAVA,
    runner: "Maven",
    needs: "Maven",
    command: "mvn -B test",
    env: () => ({ JAVA_TOOL_OPTIONS: QUICK }),
    files: { ...JAVA.files, "pom.xml": pom("shop") },
    failsIfBroken: true,
  },
  {
    ...JAVA,
    runner: "Gradle",
    needs: "Gradle",
    command: "gradle --offline --configuration-cache test",
    env: (home: string) => ({
      GRADLE_USER_HOME: home,
      JAVA_TOOL_OPTIONS: QUICK,
      JAVA_HOME: Deno.env.get("JAVA_HOME") ?? join(Deno.realPathSync("/usr/bin/java"), "../.."),
    }),
    reused: ":test UP-TO-DATE",
    stop: "gradle --stop",
    files: {
      ...JAVA.files,
      "settings.gradle": "rootProject.name = 'shop'",
      // JUnit is Debian's.
      "build.gradle": `plugins { id 'java' }
dependencies { testImplementation files([
  'junit-jupiter-api', 'junit-jupiter-engine', 'junit-jupiter-params', 'junit-platform-commons',
  'junit-platform-engine', 'junit-platform-launcher', 'opentest4j', 'apiguardian-api',
].collect { "/usr/share/java/\${it}.jar" }) }
test { useJUnitPlatform() }`,
    },
  },
];

/** Where Rust and Go keep what a scratch home lacks. */
export const TOOL_HOMES = {
  RUSTUP_HOME: Deno.env.get("RUSTUP_HOME") ?? join(homedir(), ".rustup"),
  GOCACHE: Deno.env.get("GOCACHE") ?? join(homedir(), ".cache", "go-build"),
};
