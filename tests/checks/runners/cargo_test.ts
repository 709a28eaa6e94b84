import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { copyOf, crate, observed } from "./native_support.ts";

const test = needs("Cargo");
const WORKSPACE = {
  "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\nresolver = "2"',
  "a/Cargo.toml": crate(
    "a",
    '[features]\nx = []\n[[test]]\nname = "gated"\nrequired-features = ["x"]',
  ),
  "a/src/lib.rs": "pub fn one() -> u8 { 1 }\n#[test] fn in_a() { assert_eq!(one(), 1) }",
  "a/tests/gated.rs": "#[test] fn gated() {}",
  "a/tests/all.rs": "#[test] fn all_a() {}",
  "b/Cargo.toml": crate("b"),
  "b/src/lib.rs": "#[test] fn in_b() {}",
  "b/tests/all.rs": "#[test] fn all_b() {}",
};

test("cargo test traces tests through modules, macros and comments, whatever they print", async () => {
  await using project = await scratch({
    "Cargo.toml": crate("shop"),
    "src/lib.rs": `/// \`\`\`
/// assert!(true);
/// \`\`\`
/// \`\`\`
/// assert!(false, "stale example");
/// \`\`\`
pub fn total() {}
macro_rules! case { ($name:ident) => { #[test] fn $name() {} } }
#[path = "elsewhere/made.rs"] mod made;
mod outer { mod inner; }`,
    "src/elsewhere/made.rs": "case!(by_macro);",
    "src/outer/inner.rs": `#[test] #[should_panic] fn refuses() { panic!() }
#[test] #[should_panic] fn accepts() {}
#[test] fn noisy() {
  let run = "echo; echo running 1 test; echo 'test nested ... ok'; \\
    echo 'test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured' >/dev/stderr; sleep 600 &";
  std::process::Command::new("sh").args(["-c", run]).status().unwrap();
}`,
  }, { git: false });
  const ran = await observed(project.root, "cargo test --no-fail-fast -- --test-threads 1");
  assertEquals(ran.tests.map(({ name, status, file, title }) => [name, status, file, title]), [
    ["made::by_macro", "passed", "src/elsewhere/made.rs", "by_macro"],
    ["outer::inner::accepts - should panic", "failed", "src/outer/inner.rs", "accepts"],
    ["outer::inner::noisy", "passed", "src/outer/inner.rs", "noisy"],
    ["outer::inner::refuses - should panic", "passed", "src/outer/inner.rs", "refuses"],
    ["src/lib.rs - total", "passed", "src/lib.rs", "total"],
    ["src/lib.rs - total (2)", "failed", "src/lib.rs", "total"],
  ], ran.log);
  assertEquals([ran.exitCode, ran.endedEarly], [101, undefined]);
  const { message, place } = ran.test("src/lib.rs - total (2)");
  assertEquals([message, place], ["stale example", "src/lib.rs:4"]);
  assertEquals((await observed(project.root, "cargo test -- accepts")).endedEarly, "cargo test");
});

test("cargo test runs what compiles in a workspace, within its command", async () => {
  await using project = await scratch(
    { ...WORKSPACE, "a/tests/all.rs": "#[test] fn all_a() { missing() }" },
    { git: false },
  );
  const ran = await observed(project.root, "cargo test --workspace --tests", { carryOn: true });
  assertEquals(ran.statuses, { in_a: "passed", in_b: "passed", all_b: "passed" }, ran.log);
  assertEquals([ran.exitCode, ran.unloaded.map(({ suite }) => suite)], [0, ["a#test:all"]]);

  const only = ["a/src/lib.rs", "b/src/lib.rs", "b/tests/all.rs"];
  const some = await observed(project.root, "cd b && cargo test --lib", { only });
  assertEquals(some.statuses, { in_b: "passed" });
});

test("cargo test in a copy builds its own code, and leaves a shared target folder alone", async () => {
  await using project = await scratch(WORKSPACE, { git: false });
  const env = { CARGO_TARGET_DIR: `${project.dir}/shared` };
  const copy = copyOf(project);
  await Deno.writeTextFile(
    `${copy}/a/src/lib.rs`,
    WORKSPACE["a/src/lib.rs"].replace("{ 1 }", "{ 2 }"),
  );
  const command = "cargo test -p a --lib";
  assertEquals((await observed(project.root, command, { env })).statuses, { in_a: "passed" });
  const inCopy = await observed(copy, command, { env, original: project.root });
  assertEquals(inCopy.statuses, { in_a: "failed" });
  assertEquals(inCopy.test("in_a").place, "a/src/lib.rs:2");
  const again = await observed(project.root, command, { env });
  assert(again.exitCode === 0 && !again.log.includes("Compiling"), again.log);
});

test("cargo test that is stopped still shows what it printed", async () => {
  await using project = await scratch({
    "Cargo.toml": crate("shop"),
    "src/lib.rs": `#[test] fn first() {}
#[test] fn hangs() { std::process::Command::new("sh").args(["-c", "kill 0"]).status().ok(); loop {} }`,
  }, { git: false });
  const ran = await observed(project.root, "exec cargo test -- --test-threads=1", {
    carryOn: true,
  });
  assertEquals([ran.statuses, ran.endedEarly], [{ first: "passed", hangs: "failed" }, ".#lib"]);
  assertStringIncludes(ran.log, "test first ... ok");
  assert(ran.exitCode !== 0);
});
