import { assertEquals, assertStringIncludes } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { observed } from "./native_support.ts";

const summary = ({ tests }) => tests.map(({ name, status, file }) => [name, status, file]);

Deno.test("a JUnit file counts only if the command wrote it, and wrote it whole", async () => {
  await using project = await scratch({
    "Shop.Tests/Carts.cs": "namespace Shop.Tests;\npublic class CartTests {}",
    "old/a.xml": '<testsuite><testcase name="stale"/></testsuite>',
    "dotnet.txt": `\ufeff<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="Shop.Tests.dll" tests="3" failures="1">
<testcase classname="Shop.Tests.CartTests" name="Adds(a: 1)" time="0.1"/>
<testcase classname="Shop.Tests.CartTests" name="Ships"><skipped/></testcase>
<testcase classname="Shop.Tests.CartTests" name="Rounds"><failure type="failure" message="1 &lt; 2&#27;">
at Shop.Tests.CartTests.Rounds() in Shop.Tests/Carts.cs:line 9</failure></testcase>
</testsuite></testsuites>`,
    "cut.txt": "<testsuites><testsuite>",
  }, { git: false });
  const copy = (from: string) =>
    observed(project.root, `node -e "fs.copyFileSync('${from}', 'b.xml')"`, {
      junit: ["**/*.xml"],
    });
  const ran = await copy("dotnet.txt");
  assertEquals(summary(ran), [
    ["Shop.Tests.CartTests > Adds(a: 1)", "passed", "Shop.Tests/Carts.cs"],
    ["Shop.Tests.CartTests > Ships", "skipped", "Shop.Tests/Carts.cs"],
    ["Shop.Tests.CartTests > Rounds", "failed", "Shop.Tests/Carts.cs"],
  ]);
  assertEquals(ran.tests[0].title, "Adds");
  assertEquals([ran.tests[2].message, ran.tests[2].place], ["1 < 2", "Shop.Tests/Carts.cs:9"]);
  assertEquals((await observed(project.root, "node -v", { junit: ["**/*.xml"] })).runners, []);
  assertEquals((await copy("cut.txt")).endedEarly, "b.xml");
});

needs("RSpec")("RSpec is read from its JUnit file", async () => {
  await using project = await scratch({
    "spec/cart_spec.rb": `RSpec.describe "Cart" do
  it("adds") { }
  it("rounds") { expect(1).to eq(2) }
  xit("ships") { }
end`,
  }, { git: false });
  const run = () =>
    observed(project.root, "rspec -f RspecJunitFormatter -o out/rspec.xml", { junit: ["out"] });
  const ran = await run();
  assertEquals(summary(ran), [
    ["spec.cart_spec > Cart adds", "passed", "spec/cart_spec.rb"],
    ["spec.cart_spec > Cart rounds", "failed", "spec/cart_spec.rb"],
    ["spec.cart_spec > Cart ships", "skipped", "spec/cart_spec.rb"],
  ], ran.log);
  assertEquals(ran.tests.map(({ title }) => title), ["adds", "rounds", "ships"]);
  assertStringIncludes(ran.tests[1].message, "expected: 2");
  assertEquals(ran.tests[1].place, "spec/cart_spec.rb:3");
});

needs("PHPUnit")("PHPUnit is read from its JUnit file", async () => {
  const source = (more = "") =>
    `<?php namespace Shop;
class CartTest extends \\PHPUnit\\Framework\\TestCase {
  function testAdds() { ${more} $this->assertTrue(true); }
  function testRounds() { $this->assertSame(1, 2); }
  function testShips() { $this->markTestSkipped(); }
}`;
  await using project = await scratch({ "tests/CartTest.php": source() }, { git: false });
  const run = () => observed(project.root, "phpunit --log-junit j.xml tests", { junit: ["j.xml"] });
  const ran = await run();
  assertEquals(summary(ran), [
    ["Shop.CartTest > testAdds", "passed", "tests/CartTest.php"],
    ["Shop.CartTest > testRounds", "failed", "tests/CartTest.php"],
    ["Shop.CartTest > testShips", "skipped", "tests/CartTest.php"],
  ], ran.log);
  assertStringIncludes(ran.tests[1].message, "2 is identical to 1");
  assertEquals([ran.tests[1].line, ran.tests[1].place], [4, "tests/CartTest.php:4"]);
  await project.write({ "tests/CartTest.php": source("exit(0);") });
  const left = await run();
  assertEquals([left.exitCode, left.tests, left.endedEarly], [0, [], "j.xml"]);
});
