import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { copyOf, observed, SHOPS } from "./native_support.ts";

for (const shop of SHOPS) {
  needs(shop.needs)(`${shop.runner} tells of each test`, async (t) => {
    await using project = await scratch(shop.files, { git: false, name: "my shop" });
    const env = shop.env?.(project.home);
    const run = (options = {}, root = project.root) =>
      observed(root, shop.command, { env, ...options });
    await using _daemon = {
      [Symbol.asyncDispose]: () => shop.stop && observed(project.root, shop.stop, { env }),
    };
    const [adds, rounds, ships, taxes] = shop.names;
    const inCart = { [adds]: "passed", [rounds]: "failed", [ships]: "skipped" };
    let taxSuite;

    await t.step("with its status, file, message and place", async () => {
      const ran = await run();
      assertEquals(ran.statuses, { ...inCart, [taxes]: "passed" }, ran.log);
      assertEquals(ran.runners, [shop.runner]);
      assert(ran.exitCode !== 0);
      assertEquals([ran.endedEarly, ran.otherFailure, ran.unloaded], [undefined, undefined, []]);
      const { suite, title, file, place, message } = ran.test(rounds);
      assertEquals(
        [suite, title, file, place],
        [shop.failed.suite, shop.failed.title, shop.cart, `${shop.cart}:${shop.failed.line}`],
      );
      assert(/^[^\n]*off by one$/.test(message), message);
      assertStringIncludes(ran.log, shop.failed.title);
      assert(!ran.log.includes('{"'), ran.log);
      taxSuite = ran.test(taxes).suite;
    });

    await t.step("of some files only, past failures, and by the same names in a copy", async () => {
      const only = [shop.cart, `gone/${shop.tax}`];
      const ran = await run({ only, carryOn: true, original: project.root }, copyOf(project));
      assertEquals(ran.statuses, inCart, ran.log);
      assertEquals([ran.exitCode, ran.carriedOn, ran.leaked], [0, true, []]);
      assertEquals(ran.test(rounds).suite, shop.failed.suite);
    });

    if (shop.reused) {
      await t.step("when the runner reuses its last result", async () => {
        await run({ only: [shop.tax] });
        const ran = await run({ only: [shop.tax] });
        assertEquals(ran.statuses, { [taxes]: "passed" });
        assertStringIncludes(ran.log, shop.reused);
      });
    }

    await t.step("and of a suite that does not compile, without its earlier results", async () => {
      await project.write({ [shop.tax]: shop.broken });
      const ran = await run({ only: [shop.cart, shop.tax], carryOn: true });
      assertEquals(ran.statuses, shop.runsBesideBroken ? inCart : {}, ran.log);
      const unloaded = ran.unloaded.find(({ suite }) =>
        suite === taxSuite || suite === "" || taxSuite.startsWith(`${suite}/`)
      );
      assertStringIncludes(unloaded.message, shop.complaint);
      assertEquals([ran.exitCode === 0, ran.carriedOn], Array(2).fill(!shop.failsIfBroken));
    });

    await t.step("and of a test that ends the process as if all were well", async () => {
      await project.write({ [shop.tax]: shop.exits });
      const ran = await run();
      assert(ran.endedEarly, ran.log);
      assert(ran.statuses[taxes] !== "passed", ran.log);
    });
  });
}
