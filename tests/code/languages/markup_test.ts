import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { DIALECTS } from "../../../src/code/engine/languages/dialects/dialects.ts";
import { parseSource } from "../../../src/code/engine/languages/parse.ts";
import { graphOf } from "../graph/project_graph.ts";

/** The bare names that a file calls or uses, each with its first line. */
async function namesIn(path: string, text: string): Promise<string[]> {
  const { references } = await parseSource(path, text);
  return references.filter(({ kind, receiver }) => kind !== "import" && receiver === undefined)
    .map(({ name, line }) => `${name} ${line}`).sort();
}

Deno.test("Vue's markup uses components, handlers, directives and expressions", async () => {
  const text = `<template>
  <!-- <Old :a="gone()" /> -->
  <basket-row v-for="(row, at) in rows()" :key="row()"
    @click="save" @keyup.enter="log(at); close()" title="plain()">
    {{ price(row) }} <input :max-size v-focus> {{ row() }}
  </basket-row>
  <List #item="{ entry }">{{ entry() }}</List>
  <p v-if="a > 1 && isOn()">It's {{ entry() }}</p>
</template>
<style>p { color: v-bind(tint) }</style>`;
  assertEquals(await namesIn("a.vue", text).then((all) => all.filter((it) => it !== "a 8")), [
    ...["BasketRow 3", "List 7", "close 4", "entry 8", "isOn 8", "log 4", "maxSize 5"],
    ...["price 5", "rows 3", "save 4", "vFocus 5"],
  ]);
});

Deno.test("Svelte's markup uses components, stores, actions and what its blocks read", async () => {
  const text = `<Row {title} on:click={() => save("}")} class="a {tint("x")} b" use:tooltip />
{#each rows() as row, at (keyOf(row))}
  {row()} {$cart}
{:else if isOn()}
  {@html marked()} <input bind:value>
{/each}
{row()}
<script type="application/ld+json">{ "a": data() }</script>`;
  assertEquals(await namesIn("a.svelte", text), [
    ...["Row 1", "cart 3", "isOn 4", "keyOf 2", "marked 5", "row 7", "rows 2", "save 1"],
    ...["tint 1", "title 1", "tooltip 1", "value 5"],
  ]);
});

Deno.test("Astro's expressions may hold markup, which may hold expressions", async () => {
  const text = `---
load();
---
<ul>{each((post) => (
  <li>Don't <br> <Card date={longDate(post)} /> {post()}</li>
  <Rule />
))}</ul>
{isOn() && <>{note()}</>} <p>plain()</p>`;
  assertEquals(await namesIn("a.astro", text), [
    ...["Card 5", "Rule 6", "each 4", "isOn 8", "load 2", "longDate 5", "note 8"],
  ]);
});

Deno.test("a Vue component that is used without an import is guessed from its tag", async () => {
  const { imports } = await graphOf({
    "components/BasketRow.vue": "<template><li /></template>",
    "components/base/Button.vue": "<template><button /></template>",
    "components/Own.vue": "<template><p /></template>",
    "pages/Own.vue": "<template><p /></template>",
    "pages/basket.vue": `<template><basket-row /><LazyBaseButton /><Own /><NuxtLink /></template>
<script setup>import Own from "./Own.vue";</script>`,
    "pages/help.vue": `<template><p>BasketRow</p></template><script src="./help.ts"></script>`,
    "pages/help.ts": "",
  });
  assertEquals(imports, [
    "pages/basket.vue -> components/BasketRow.vue ?",
    "pages/basket.vue -> components/base/Button.vue ?",
    "pages/basket.vue -> pages/Own.vue",
    "pages/help.vue -> pages/help.ts",
  ]);
});

Deno.test("any markup is read to its end, and nothing moves to a later line than the file has", () => {
  const pieces =
    `< > </ /> { } {{ }} " ' = \n --- <a <B <script> </script <!-- v-for= #x {#each {/each} as (`;
  const markup = fc.array(fc.constantFrom(" ", ...pieces.split(" ")), {
    maxLength: 40,
    size: "max",
  });
  fc.assert(
    fc.property(fc.constantFrom("vue", "svelte", "astro"), markup, (language, parts) => {
      const text = parts.join("");
      assert(DIALECTS[language].rewrite(text).text.split("\n").length <= text.split("\n").length);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
