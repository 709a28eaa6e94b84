import type { Sample } from "./sample.ts";

/** Languages that need more than a query. */
export const DIALECT_SAMPLES: Record<string, Sample> = {
  Svelte: {
    files: {
      "List.svelte": `<script lang="ts">
  import Row from "./Row.svelte";
  import { tax } from "./tax";
  function total() { return tax(); }
</script>
{#await import("./Chart.svelte") then { default: Chart }}<Chart />{/await}
<style>p { color: red }</style>`,
      "Row.svelte": "<li><slot /></li>",
      "Chart.svelte": "<canvas></canvas>",
      "tax.ts": "export function tax() {}",
    },
    defines: ["function total 4-4"],
    imports: ["List.svelte -> Chart.svelte", "List.svelte -> Row.svelte", "List.svelte -> tax.ts"],
    calls: ["List.svelte:total -> tax.ts:tax"],
  },
  Astro: {
    files: {
      "news.astro": `---
import Card from "./Card.astro";
import { longDate } from "./dates";
function today() { return longDate(); }
---
<Card>function markup() {}</Card>
<script>import "./menu";</script>`,
      "Card.astro": "<div><slot /></div>",
      "dates.ts": "export function longDate() {}",
      "menu.ts": "",
    },
    defines: ["function today 4-4"],
    imports: ["news.astro -> Card.astro", "news.astro -> dates.ts", "news.astro -> menu.ts"],
    calls: ["news.astro:today -> dates.ts:longDate"],
  },
  Dart: {
    files: {
      "lib/src/pool.dart": `import 'log.dart';
part 'lease.dart';
/// Lends connections.
class Pool extends Base {
  final Log log;
  Pool(this.log);
  factory Pool.make() => throw Log();
  @override
  Future<Lease> take() async {
    log.line();
    lock();
    return Lease();
  }
}
abstract class Base { void lock() {} }
mixin Closer {}
enum Mode { on }
typedef Id = String;
const limit = 3;
void helper() {}
void _hidden() {}`,
      "lib/src/lease.dart":
        "part of 'pool.dart';\nclass Lease { void end() { _hidden(); Log().line(); } }",
      "lib/src/log.dart": "class Log { void line() {} }\nvoid helper() {}",
      "lib/db.dart": "library;\nexport 'src/pool.dart' show Pool, helper;",
      "pubspec.yaml": "name: db\n",
      "bin/app.dart": `import 'dart:io';
import 'package:db/db.dart';
import 'package:db/src/log.dart' as logs;
void run(Pool pool) async { (await pool.take()).end(); helper(); }
void build() { final made = Pool.make(); logs.helper(); }
void chain() { var log = logs.Log(); log?.line(); }
void shadowed(Function helper) { helper(); }`,
    },
    defines: [
      "class Pool 3-14",
      "method Pool.Pool 6-6",
      "method Pool.make 7-7",
      "method Pool.take 8-13",
      "class Base 15-15",
      "method Base.lock 15-15",
      "class Closer 16-16",
      "enum Mode 17-17",
      "type Id 18-18",
      "variable limit 19-19",
      "function helper 20-20",
      "function _hidden 21-21",
    ],
    imports: [
      "bin/app.dart -> lib/db.dart",
      "bin/app.dart -> lib/src/log.dart",
      "lib/db.dart -> lib/src/pool.dart",
      "lib/src/lease.dart -> lib/src/pool.dart",
      "lib/src/pool.dart -> lib/src/lease.dart",
      "lib/src/pool.dart -> lib/src/log.dart",
    ],
    calls: [
      "bin/app.dart:build -> lib/src/log.dart:helper",
      "bin/app.dart:build -> lib/src/pool.dart:Pool.make",
      "bin/app.dart:chain -> lib/src/log.dart:Log",
      "bin/app.dart:chain -> lib/src/log.dart:Log.line",
      "bin/app.dart:run -> lib/src/pool.dart:Pool.take",
      "bin/app.dart:run -> lib/src/pool.dart:helper",
      "lib/src/lease.dart:Lease.end -> lib/src/log.dart:Log",
      "lib/src/lease.dart:Lease.end -> lib/src/log.dart:Log.line",
      "lib/src/lease.dart:Lease.end -> lib/src/pool.dart:_hidden",
      "lib/src/pool.dart:Pool -> lib/src/pool.dart:Base",
      "lib/src/pool.dart:Pool.make -> lib/src/log.dart:Log",
      "lib/src/pool.dart:Pool.take -> lib/src/lease.dart:Lease",
      "lib/src/pool.dart:Pool.take -> lib/src/log.dart:Log.line",
      "lib/src/pool.dart:Pool.take -> lib/src/pool.dart:Base.lock",
    ],
  },
  Scala: {
    files: {
      "Pool.scala": `package com.shop
package db

/** Lends connections. */
class Pool[T](log: Log) extends Closer {
  def take: Lease = { log.line(); close(); new Lease }
}
object Pool {
  def make(): Pool[Int] = new Pool[Int](new Log)
}
trait Closer { def close(): Unit }
class Lease { def end(code: Int) = () }
object Sizes { val limit = 3; def twice(n: Int) = n }`,
      "Log.java": "package com.shop;\npublic class Log { public void line() {} }",
      "package.scala": "package com.shop\npackage object text {\n  def trim() = ()\n}",
      "App.scala": `package app
import com.shop.db.{Pool => Lender, Sizes}
import com.shop.text._
object App {
  def run(): Unit = { val pool = Lender.make(); pool.take end 0 }
  def size() = { Sizes.twice(1); trim() }
  def shadowed(trim: () => Unit) = trim()
}`,
    },
    defines: [
      "class Pool 4-7",
      "method Pool.take 6-6",
      "method Pool.make 9-9",
      "interface Closer 11-11",
      "method Closer.close 11-11",
      "class Lease 12-12",
      "method Lease.end 12-12",
      "class Sizes 13-13",
      "variable Sizes.limit 13-13",
      "method Sizes.twice 13-13",
    ],
    imports: ["App.scala -> Pool.scala", "App.scala -> package.scala", "Pool.scala -> Log.java"],
    calls: [
      "App.scala:App.run -> Pool.scala:Lease.end",
      "App.scala:App.run -> Pool.scala:Pool.make",
      "App.scala:App.run -> Pool.scala:Pool.take",
      "App.scala:App.size -> Pool.scala:Sizes.twice",
      "App.scala:App.size -> package.scala:trim",
      "Pool.scala:Pool -> Pool.scala:Closer",
      "Pool.scala:Pool.make -> Log.java:Log",
      "Pool.scala:Pool.make -> Pool.scala:Pool",
      "Pool.scala:Pool.take -> Log.java:Log.line",
      "Pool.scala:Pool.take -> Pool.scala:Closer.close",
      "Pool.scala:Pool.take -> Pool.scala:Lease",
    ],
  },
};
