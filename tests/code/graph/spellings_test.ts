import { assertMatch } from "@std/assert";
import { answers, assertUsers } from "./answers.ts";

Deno.test("a name that is put together leads to the code that does so", async () => {
  await assertUsers({
    "cli.py": "def _cmd_add(): ...\ndef run(name): globals()['_cmd_' + name]()",
    "rows.py": "def get_id(): ...\ndef column(table): return f'{table}_id'",
    "table.h": "#define START(name) name##_init()",
    "disk.c": `#include "table.h"\nstatic void disk_init(void) {}`,
    "ops.c": "static void op_add(void) {}\n#define OP(name) op_##name",
    "src/lib.rs": "fn on_add() {}\nmacro_rules! on { ($n:ident) => { paste! { [<on_ $n>]() } } }",
  }, {
    "_cmd_add": ["cli.py"],
    "get_id": [],
    "disk_init": ["table.h"],
    "op_add": ["ops.c"],
    "on_add": ["src/lib.rs"],
  });
});

Deno.test("a symbol is found by the name that its language derives", async () => {
  await assertUsers({
    "User.java":
      "class User {\n  String getName() { return null; }\n  void setName(String it) {}\n}",
    "Reads.kt": "fun read(user: User) = user.name",
    "Writes.kt": `fun write(user: User) { user.name = "" }`,
    "page.jsp": "${user.name}",
    "Text.kt": "fun shout() {}",
    "Loud.java": "class Loud { void f() { TextKt.shout(); } }",
    "Audit.cs": "class AuditAttribute : Attribute {}",
    "Marked.cs": "[Audit]\nclass Marked {}",
    "Plain.cs": "class Plain { int Audit; }",
    "post.rb": "class Post\n  def title=(it); end\n  def body; end\n  alias text body\nend",
    "edit.rb": "def edit(post)\n  post.title = 1\nend",
    "show.rb": "def show(post)\n  post.title + post.text\nend",
  }, {
    "getName": ["Reads.kt", "page.jsp"],
    "setName": ["Writes.kt"],
    "shout": ["Loud.java"],
    "AuditAttribute": ["Marked.cs"],
    "post.rb:2": ["edit.rb"],
    "Post.body": ["post.rb", "show.rb"],
  });
});

Deno.test("a plain name that code uses is still found where a string looks it up", async () => {
  await assertUsers({
    "box.ts": "export class Box {\n  open() {}\n}\nnew Box().open();",
    "keyed.ts": `export const f = (box) => box["open"]();`,
    "labels.ts": `export const labels = ["open"];`,
    "models.py": "class Owner: ...\nOwner()",
    "pets.py": `owner = relationship("Owner")`,
    "Main.java": "class Main { Object it = new Main(); }",
    "AndroidManifest.xml": `<activity android:name=".Main" />`,
  }, {
    "Box.open": ["box.ts", "keyed.ts"],
    "Owner": ["models.py", "pets.py"],
    "Main": ["AndroidManifest.xml"],
  });
});

Deno.test("a file is found where Go embeds it, and as a partial of Sass", async () => {
  await assertUsers({
    "web/files.go": "package web\n//go:embed schema.sql static/*\nvar files embed.FS",
    "web/schema.sql": "",
    "web/static/app.css": "",
    "_colours.scss": "",
    "site.scss": `@use "colours";`,
  }, {
    "web/schema.sql": ["web/files.go"],
    "web/static/app.css": ["web/files.go"],
    "_colours.scss": ["site.scss"],
  });
});

Deno.test("what is added to a built-in type is not taken for the library's", async () => {
  await assertUsers({
    "lists.js": "Array.prototype.last = function () {};",
    "use.js": "[1].last();",
    "core.rb": "class String\n  def slug; end\nend",
    "use.rb": "'a'.slug",
    "Text.kt": "package k\nfun String.tidy() = 1",
    "Use.kt": "package k\nfun f(text: String) = text.tidy()",
  }, { "last": ["use.js"], "slug": ["use.rb"], "tidy": ["Use.kt"] });
});

Deno.test("a declaration or a variant has the users of its counterpart", async () => {
  const flags = "package p;\npublic class Flags { public static void load() {} }";
  await assertUsers({
    "lex.js": "export function parse() {}",
    "lex.d.ts": "export declare function parse(): void;",
    "read.ts": `import { parse } from "./lex";\nparse();`,
    "calc.py": "def add(): ...",
    "calc.pyi": "def add() -> int: ...",
    "sum.py": "from calc import add\nadd()",
    "haptics.ios.ts": "export function buzz() {}",
    "ring.ts": `import { buzz } from "./haptics";\nbuzz();`,
    "debug/p/Flags.java": flags,
    "release/p/Flags.java": flags,
    "main/p/App.java": "package p;\nclass App { void f() { Flags.load(); } }",
    "widgets/index.js": "export default 1;",
    "page.js": `import it from "@unmapped/widgets";`,
  }, {
    "lex.d.ts:parse": ["read.ts"],
    "calc.pyi:add": ["sum.py"],
    "haptics.ios.ts": ["ring.ts"],
    "debug/p/Flags.java:load": ["main/p/App.java"],
    "release/p/Flags.java:load": ["main/p/App.java"],
    "widgets/index.js": ["page.js"],
  });
});

Deno.test("a class is found by the name that it is registered under for templates", async () => {
  await assertUsers({
    "card.ts": `@Component({\n  selector: "app-card",\n})\nexport class CardComponent {}`,
    "euro.ts": `@Pipe({ name: "euro" })\nexport class EuroPipe {}`,
    "dial.js": `class Dial extends HTMLElement {}\ncustomElements.define("x-knob", Dial);`,
    "a.html": `<app-card></app-card>`,
    "b.html": `<p>{{ price | euro }}</p>`,
    "c.html": `<x-knob></x-knob><app-card-list>euro</app-card-list>`,
  }, { "CardComponent": ["a.html"], "euro.ts": ["b.html"], "Dial": ["c.html", "dial.js"] });
});

Deno.test("a file is not called unused while other code may call its methods", async () => {
  const [{ coverage }] = await answers({
    "job.py": "class Job:\n    def perform(self): ...",
    "queue.py": "def work(task): task.perform()",
  }, ["job.py"]);
  assertMatch(coverage.join(". "), /^1 file with no tie .*"queue\.py"\. No use was found/);
});

Deno.test("what a file declares in its second namespace keeps its users", async () => {
  await assertUsers({
    "both.php": "<?php\nnamespace One { class Ant {} }\nnamespace Two { class Bee {} }",
    "hive.php": "<?php\nuse Two\\Bee;\nnew Bee();",
  }, { "Bee": ["hive.php"] });
});
