import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { copyOf, goTest, observed } from "./native_support.ts";

const test = needs("Go");
const module = (files) =>
  scratch({ "sub/go.mod": "module example.com/shop\ngo 1.21\n", ...files }, { git: false });

test("go test behind a script keeps its output, cache and environment", async () => {
  await using project = await module({
    "test.sh": "cd sub && go test ./... -count 2 | sort",
    "sub/a/a_test.go": goTest(
      "a",
      `func TestEnv(t *testing.T) {
  t.Log("chatter")
  t.Run("sees the path", func(t *testing.T) { if os.Getenv("PATH") != runtime.GOROOT()+"/bin:"+os.Getenv("OWN_PATH") { t.Fail() } })
}`,
      '"os"; "runtime"',
    ),
  });
  const env = { OWN_PATH: Deno.env.get("PATH") };
  const expected = { TestEnv: "passed", "TestEnv/sees_the_path": "passed" };
  const ran = await observed(project.root, "sh test.sh", { env });
  assertEquals(ran.statuses, expected);
  const { suite, file, title } = ran.test("TestEnv/sees_the_path");
  assertEquals([suite, file, title], ["sub/a", "sub/a/a_test.go", "sees the path"]);
  assert(/^ok {2}\texample.com\/shop\/a\t[\d.]+s\n$/.test(ran.log), ran.log);

  const asJson = await observed(project.root, "go -C sub test -json ./a", { env });
  assert(asJson.log.trim().split("\n").every((line) => JSON.parse(line).Action));
  const cached = await observed(project.root, "go test -C sub -v ./a", { env });
  assertEquals(cached.statuses, expected);
  assert(/chatter[^]*\(cached\)/.test(cached.log), cached.log);
});

test("go test cannot hide a failure in TestMain, and a panic ends it early", async () => {
  const fails = 'func TestFails(t *testing.T) { t.Error("no") }';
  await using project = await module({
    "sub/hides/a_test.go": goTest(
      "a",
      `${fails}\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }`,
      '"os"',
    ),
    "sub/leaves/a_test.go": goTest(
      "a",
      `${fails}\nfunc TestMain(m *testing.M) { os.Exit(0) }`,
      '"os"',
    ),
    "sub/panics/a_test.go": goTest("a", `func TestPanics(t *testing.T) { panic("oh") }\n${fails}`),
    "sub/after/a_test.go": goTest(
      "a",
      'func TestOk(t *testing.T) {}\nfunc TestMain(m *testing.M) { m.Run(); println("leak"); os.Exit(1) }',
      '"os"',
    ),
  });
  const hidden = await observed(project.root, "cd sub; go test ./hides ./leaves");
  assertEquals([hidden.exitCode, hidden.endedEarly], [0, undefined]);
  assertEquals(
    hidden.tests.map(({ suite, status }) => `${suite} ${status}`),
    ["sub/hides failed", "sub/leaves skipped"],
  );

  const ran = await observed(project.root, "cd sub; go test ./panics ./after", { carryOn: true });
  assertEquals(ran.statuses, { TestPanics: "failed", TestOk: "passed" });
  assertEquals([ran.endedEarly, ran.otherFailure, ran.exitCode], ["sub/panics", "leak", 1]);
  assertStringIncludes(ran.test("TestPanics").message, "panic: oh");
  assertEquals(ran.test("TestPanics").place, "sub/panics/a_test.go:3");
});

test("go test in a copy stays within its command, and names what it took from the original", async () => {
  await using project = await module({
    "lib/go.mod": "module example.com/lib\ngo 1.21\n",
    "lib/lib.go": "package lib",
    "sub/a/a_test.go": goTest("a", "func TestA(t *testing.T) {}", '_ "example.com/lib"'),
    "sub/b/b_test.go": goTest("b", "func TestB(t *testing.T) {}"),
    "go.work": "go 1.21\nuse ./sub\nuse ./lib\n",
  });
  const copy = copyOf(project);
  const options = {
    original: project.root,
    only: ["sub/a/testdata/x.json", "sub/b/b_test.go"],
    env: { GOWORK: `${project.root}/go.work`, GOFLAGS: "" },
  };
  const own = await observed(copy, "go test ./sub/a/...", options);
  assertEquals([own.statuses, own.leaked], [{ TestA: "passed" }, []], own.log);
  await Deno.writeTextFile(`${copy}/go.work`, `go 1.21\nuse ./sub\nuse ${project.root}/lib\n`);
  assertEquals((await observed(copy, "go test ./sub/a/...", options)).leaked, ["lib"]);
});
