import { assertEquals } from "@std/assert";
import { graphOf } from "../project_graph.ts";
import { assertMarks } from "./marked.ts";

const json = JSON.stringify;
const JOBS = `export class Job {
  run(): this { return this; }
  get next(): Job | undefined { return undefined; }
  static async load(): Promise<Job> { return new Job(); }
}
export class Car { run() {} }`;

Deno.test("TypeScript receivers are followed through containers, generics and promises", () =>
  assertMarks({
    "jobs.ts": JOBS,
    "use.ts": `import { Car, Job } from "./jobs";
class Box<T> { constructor(readonly item: T) {} open(): T { return this.item; } }
class Shelf extends Box<Car> {}
function first<T>(items: T[]): T { return items[0]; }
const make = () => new Job();
type Pair = { job: Job; cars: Map<string, Car> };
async function use(jobs: Job[], pair: Pair, byId: Record<string, Job>, shelf: Shelf, x: any) {
  for (const job of jobs) job.run(); // run: Job.run
  jobs.filter((job) => job.next).map((job) => job.next!)[0].run(); // run: Job.run
  jobs.forEach((job) => job.run()); // run: Job.run
  pair.cars.get("a")?.run(); // run: Car.run
  for (const [, car] of pair.cars) car.run(); // run: Car.run
  Object.values(byId).at(0)?.run(); // run: Job.run
  byId["a"].run(); // run: Job.run
  byId.a.run(); // run: Job.run
  const { job, cars: named } = pair;
  job.next?.run(); // run: Job.run
  [...named.values()][0].run(); // run: Car.run
  (await Job.load()).run(); // run: Job.run
  Job.load().then((loaded) => loaded.run()); // run: Job.run
  const [one, two] = await Promise.all([Job.load(), shelf.open()]);
  two.run(); // run: Car.run
  new Box(new Car()).open().run(); // run: Car.run
  new Box<Job>(x).item.run(); // run: Job.run
  shelf.open().run(); // run: Car.run
  first(jobs).run(); // run: Job.run
  make().run(); // run: Job.run
  (x as Car).run(); // run: Car.run
  (x ? make() : new Car()).run(); // run: Job.run Car.run
  if (x instanceof Job) { x.run(); } // run: Job.run
  x.run(); // run: Job.run? Car.run?
  new Map().get(1).run(); // run: Job.run? Car.run?
  if (!(x instanceof Car)) return;
  x.run(); // run: Car.run
}`,
  }));

Deno.test("a variable has the type that it is given in its own block, or later", () =>
  assertMarks({
    "jobs.ts": JOBS,
    "use.ts": `import { Car, Job } from "./jobs";
function run() {}
describe("a", () => {
  let subject;
  beforeEach(() => { subject = new Job(); });
  it("b", () => subject.run()); // run: Job.run
  { const run = 1; const subject = new Car(); subject.run(); } // run: Car.run
  subject.run(); // run: Job.run
  run(); // run: run
});`,
  }));

Deno.test("a closure's parameters have the types that its place expects", () =>
  assertMarks({
    "jobs.ts": JOBS,
    "use.ts": `import type { Car, Job } from "./jobs";
type Handler<T = Job> = (subject: T, car: Car) => void;
interface Route { (handler: Handler<Car>): void; (path: string, ...handlers: Handler<Job>[]): void }
declare const route: Route;
route((car) => car.run()); // run: Car.run
route("/", (job) => job.run()); // run: Job.run
const typed: Handler<Job> = (_, car) => car.run(); // run: Car.run
const defaulted: Handler = (job) => job.run(); // run: Job.run
function made(): Handler<Job> { return (job) => job.run(); } // run: Job.run
function Row({ job }: { job: Job }) { job.run(); } // run: Job.run`,
  }));

Deno.test("a call reaches the overrides that its receiver allows", () =>
  assertMarks({
    "a.ts": `interface Task { run(): void }
class Base implements Task { run() {} }
class Left extends Base { run() { super.run(); } } // run: Base.run
class Right extends Base {}
class Alike { run() {} }
const literal: Task = { run() {} };
function use(task: Task, base: Base, right: Right) {
  task.run(); // run: Task.run Base.run Left.run literal.run Alike.run?
  base.run(); // run: Base.run Left.run
  right.run(); // run: Base.run
}`,
  }));

Deno.test("what a declared package gives is ruled out, and what an unknown path gives is not", () =>
  assertMarks({
    "package.json": json({ dependencies: { send: "1" } }),
    "own.js": "export function send() {}\nexport class Own { join() {} }",
    "a.js": `import send from "send";\nimport path from "node:path";
send(); // send:
path.join("a"); // join:
"a".split("").join(); // join:`,
    "b.js": `import { send } from "@lost/alias";\nsend(); // send: send?`,
    "c.js": "send(); // send: send?",
  }));

Deno.test("CommonJS objects and prototypes have methods, and JSDoc gives types", () =>
  assertMarks({
    "package.json": json({ dependencies: { send: "1" } }),
    "response.js": `var send = require("send");
var res = module.exports = {};
res.send = function send(body) { return this; };
res.set = res.header = function header() {};
res.json = function json() {
  this.send(); // send: res.send
  this.set(); // set: res.set
  send(); // send:
};`,
    "view.js": `function View() { this.res = require("./response"); }
View.prototype.render = function () { this.res.send(); }; // send: res.send
View.prototype = { hide() {} };
module.exports = View;`,
    "index.js": `exports.View = require("./view");
exports.make = () => ({ render() {} });`,
    "use.js": `const lib = require(".");
new lib.View().render(); // render: View.render
new lib.View().hide(); // hide: View.hide
lib.make().render(); // render: make.render
/** @param {import("./view")[]} views */
function all(views) { views[0].render(); } // render: View.render
function handler(req, res) { res.send(); } // send: res.send?`,
  }));

Deno.test("a workspace package is found through the source of its built entry point", async () => {
  const { imports } = await graphOf({
    "package.json": json({ workspaces: ["packages/*"] }),
    "packages/parser/package.json": json({
      name: "parser",
      main: "build/cjs/index.js",
      exports: { import: { node: "./build/esm-debug/index.js" }, require: "./build/cjs/index.js" },
    }),
    "packages/parser/lib/index.ts": "",
    "packages/parser/lib/util.ts": "",
    "packages/parser/test/a.js": `require("..");\nrequire("../build/cjs/util.js");`,
    "packages/odd/package.json": json({ name: "odd", main: "gen/main.js", types: "types.d.ts" }),
    "packages/odd/tsconfig.json": json({ compilerOptions: { outDir: "gen", rootDir: "code" } }),
    "packages/odd/code/main.ts": "",
    "packages/odd/gen/main.js": "",
    "packages/odd/types.d.ts": "",
    "app.ts": `import "parser";\nimport "odd";`,
  });
  assertEquals(imports, [
    "app.ts -> packages/odd/code/main.ts",
    "app.ts -> packages/parser/lib/index.ts",
    "packages/parser/test/a.js -> packages/parser/lib/index.ts",
    "packages/parser/test/a.js -> packages/parser/lib/util.ts",
  ]);
});

Deno.test("bundlers' aliases are read from their settings, and patterns import all they match", async () => {
  const { imports } = await graphOf({
    "vite.config.js": `export default { resolve: { alias: {
      // Widgets, and more.
      "@widgets": path.resolve(__dirname, "src", "ui"),
      lib: fileURLToPath(new URL("./src/lib", import.meta.url)), react: "preact" } } };`,
    "rollup.config.mjs": `alias({ entries: [{ find: /^#one/, replacement: "./src/one" }] })`,
    "jest.config.js": `({ moduleNameMapper: { "^two/(.*)$": "<rootDir>/src/two/$1" } })`,
    "src/a.js": ["@widgets/dial", "lib", "#one/b", "two/c", "react"].map((it) => `import "${it}";`)
      .join("\n"),
    "src/b.js": 'import.meta.glob(["./ui/*.{js,ts}"]);\nimport(`./two/${name}.js`);',
    "src/ui/dial.js": "",
    "src/lib/index.js": "",
    "src/one/b.js": "",
    "src/two/c.js": "",
    "preact.js": "",
  });
  assertEquals(imports, [
    ...["lib/index", "one/b", "two/c", "ui/dial"].map((to) => `src/a.js -> src/${to}.js`),
    ...["two/c", "ui/dial"].map((to) => `src/b.js -> src/${to}.js`),
    "vite.config.js -> src/lib/index.js",
  ]);
});

Deno.test("`this` is the class's in an arrow function, and unknown in any other", () =>
  assertMarks({
    "a.js": `class Job {
  run() {}
  all() {
    const self = this;
    listen({ done: () => this.run() }); // run: Job.run
    listen(function () { this.run(); }); // run: Job.run? run?
    listen(function () { self.run(); }); // run: Job.run
  }
}
export default { run() {}, go() { this.run(); } }; // run: run`,
  }));
