import type { Sample } from "./sample.ts";

/** Languages whose imports name files. */
export const SCRIPT_SAMPLES: Record<string, Sample> = {
  Vue: {
    files: {
      "src/Cart.vue": `<template><p>function markup() {}</p></template>
<!-- <script>function old() {}</script> -->
<script>export function shared() {}</script>
<script setup lang="ts" generic="T extends Array<string>">
import { tax } from "@/lib/tax";
import Row from "./Row.svelte";
function total(): number { shared(); return tax(); }
</script>`,
      "src/Row.svelte":
        `<script>\nimport { tax } from "$lib/tax";\nconst price = () => tax();\n</script>`,
      "src/lib/tax.ts": "export function tax() {}",
    },
    defines: ["function shared 3-3", "function total 7-7"],
    imports: [
      "src/Cart.vue -> src/Row.svelte",
      "src/Cart.vue -> src/lib/tax.ts ?",
      "src/Row.svelte -> src/lib/tax.ts ?",
    ],
    calls: [
      "src/Cart.vue:total -> src/Cart.vue:shared",
      "src/Cart.vue:total -> src/lib/tax.ts:tax ?",
      "src/Row.svelte:price -> src/lib/tax.ts:tax ?",
    ],
  },
  TypeScript: {
    files: {
      "pool.ts": `/**
 * Lends connections.
 */
export class Pool extends Base implements Closer {
  take(): Lease { return new Lease(); }
  close = () => this.take();
}
export class Lease { end() {} }
abstract class Base {}
interface Closer { close(): void }
export type Id = string;
export enum Mode { On }
export const LIMIT = 3;
// Opens one.
export const open = () => { const unused = 1; };
export function helper() {}`,
      "app.ts": `import { open as start, Pool } from "./pool.js";
import * as pools from "./pool";
function helper() {}
class App {
  constructor(private pool: Pool) {}
  run() { start(); helper(); this.pool.take().end(); }
}
function viaModule() { pools.helper(); }
function unpack(app: App) { const { pool } = app; pool.close(); }
function shadowed(start: () => void) { start(); }`,
    },
    defines: [
      "class Pool 1-7",
      "method Pool.take 5-5",
      "method Pool.close 6-6",
      "class Lease 8-8",
      "method Lease.end 8-8",
      "class Base 9-9",
      "interface Closer 10-10",
      "method Closer.close 10-10",
      "type Id 11-11",
      "enum Mode 12-12",
      "variable LIMIT 13-13",
      "function open 14-15",
      "function helper 16-16",
    ],
    imports: ["app.ts -> pool.ts"],
    calls: [
      "app.ts:App.run -> app.ts:helper",
      "app.ts:App.run -> pool.ts:Lease.end",
      "app.ts:App.run -> pool.ts:Pool.take",
      "app.ts:App.run -> pool.ts:open",
      "app.ts:unpack -> pool.ts:Pool.close",
      "app.ts:viaModule -> pool.ts:helper",
      "pool.ts:Pool -> pool.ts:Base",
      "pool.ts:Pool -> pool.ts:Closer",
      "pool.ts:Pool.close -> pool.ts:Pool.take",
      "pool.ts:Pool.take -> pool.ts:Lease",
    ],
  },
  TSX: {
    files: {
      "button.tsx": `export default function Button() { return <b />; }\nfunction b() {}`,
      "page.tsx": `import Knob from "./button";\nexport const Page = () => <div><Knob /></div>;`,
    },
    defines: ["function Button 1-1", "function b 2-2"],
    imports: ["page.tsx -> button.tsx"],
    calls: ["page.tsx:Page -> button.tsx:Button"],
  },
  JavaScript: {
    files: {
      "queue.js": `function Queue() {}
/** Empties it. */
Queue.prototype.drain = function () {};
module.exports = Queue;`,
      "util.cjs": `exports.pad = () => {};\nfunction cut() {}\nexports.trim = cut;`,
      "main.js": `const Jobs = require("./queue");
const { pad, trim: shorten } = require("./util.cjs");
function main() { const jobs = new Jobs(); jobs.drain(); pad(); shorten(); }
function untyped(anything) { anything.drain(); }`,
    },
    defines: ["function Queue 1-1", "method Queue.drain 2-3"],
    imports: ["main.js -> queue.js", "main.js -> util.cjs"],
    calls: [
      "main.js:main -> queue.js:Queue",
      "main.js:main -> queue.js:Queue.drain",
      "main.js:main -> util.cjs:cut",
      "main.js:main -> util.cjs:pad",
      "main.js:untyped -> queue.js:Queue.drain ?",
    ],
  },
  Python: {
    files: {
      "src/shop/cart.py": `LIMIT = 3
# Holds items.
@dataclass(
    frozen=True)
class Cart(Base):
    def total(self):
        return self.tax()
class Base:
    def tax(cls): return cls()
def helper(): ...`,
      "src/shop/__init__.py": "from .cart import Cart as Basket",
      "src/shop/till.py": `from . import cart
def helper(): ...
class Till:
    def __init__(self):
        self.cart = cart.Cart()
    def ring(self):
        helper()
        return self.cart.total()`,
      "run.py": `import json, shop.cart
from shop import Basket
def main():
    Basket().total()
    shop.cart.helper()
    json.helper()`,
    },
    defines: [
      "variable LIMIT 1-1",
      "class Cart 2-7",
      "method Cart.total 6-7",
      "class Base 8-9",
      "method Base.tax 9-9",
      "function helper 10-10",
    ],
    imports: [
      "run.py -> src/shop/__init__.py",
      "run.py -> src/shop/cart.py",
      "src/shop/__init__.py -> src/shop/cart.py",
      "src/shop/till.py -> src/shop/cart.py",
    ],
    calls: [
      "run.py:main -> src/shop/cart.py:Cart",
      "run.py:main -> src/shop/cart.py:Cart.total",
      "run.py:main -> src/shop/cart.py:helper",
      "src/shop/cart.py:Base.tax -> src/shop/cart.py:Base",
      "src/shop/cart.py:Cart -> src/shop/cart.py:Base",
      "src/shop/cart.py:Cart.total -> src/shop/cart.py:Base.tax",
      "src/shop/till.py:Till.__init__ -> src/shop/cart.py:Cart",
      "src/shop/till.py:Till.ring -> src/shop/cart.py:Cart.total",
      "src/shop/till.py:Till.ring -> src/shop/till.py:helper",
    ],
  },
  Ruby: {
    files: {
      "lib/shop/cart.rb": `module Shop
  # Holds items.
  class Cart < Base
    LIMIT = 3
    def total
      tax
    end
    def self.empty; end
  end
end`,
      "lib/shop/base.rb": "module Shop\n  class Base\n    def tax; end\n  end\nend",
      "lib/till.rb": `require "json"
require "shop/cart"
require_relative "shop/base"
class Till
  def initialize
    @cart = Shop::Cart.new
  end
  def ring
    tax
    @cart.total
    Shop::Cart.empty
  end
  def tax; end
end`,
    },
    defines: [
      "module Shop 1-10",
      "class Shop.Cart 2-9",
      "variable Shop.Cart.LIMIT 4-4",
      "method Shop.Cart.total 5-7",
      "method Shop.Cart.empty 8-8",
    ],
    imports: [
      "lib/shop/cart.rb -> lib/shop/base.rb",
      "lib/till.rb -> lib/shop/base.rb",
      "lib/till.rb -> lib/shop/cart.rb",
    ],
    calls: [
      "lib/shop/cart.rb:Shop.Cart -> lib/shop/base.rb:Shop.Base",
      "lib/shop/cart.rb:Shop.Cart.total -> lib/shop/base.rb:Shop.Base.tax",
      "lib/till.rb:Till.initialize -> lib/shop/cart.rb:Shop.Cart",
      "lib/till.rb:Till.ring -> lib/shop/cart.rb:Shop.Cart.empty",
      "lib/till.rb:Till.ring -> lib/shop/cart.rb:Shop.Cart.total",
      "lib/till.rb:Till.ring -> lib/till.rb:Till.tax",
    ],
  },
  Bash: {
    files: {
      "bin/lib/log.sh": "#!/bin/sh\n# Prints.\nlog-info() {\n  echo hi\n}\nfunction helper { :; }",
      "bin/deploy.sh":
        `source "$(dirname "$0")/lib/log.sh"\nhelper() { :; }\nmain() { log-info; helper; }`,
    },
    defines: ["function log-info 2-5", "function helper 6-6"],
    imports: ["bin/deploy.sh -> bin/lib/log.sh"],
    calls: [
      "bin/deploy.sh:main -> bin/deploy.sh:helper",
      "bin/deploy.sh:main -> bin/lib/log.sh:log-info",
    ],
  },
};
