import { assertMarks } from "./marked.ts";

Deno.test("Java's overloads are chosen by their arguments, among inherited ones too", () =>
  assertMarks({
    "Base.java": `class Base {
  void put(String text) {}
  void put(int number) {}
  void put(Base other) {}
  void put(Object anything) {}
  void put(String first, Object... rest) {}
}`,
    "Child.java": `class Child extends Base {
  void put(long number) {}
  void put(Base other) {}
  void use(Base base, Child child, java.io.Reader reader) {
    put("a" + 1); // put: Base.put@2
    child.put(1); // put: Base.put@3
    child.put(1L); // put: Child.put@2
    base.put(child); // put: Base.put@4 Child.put@3
    super.put(child); // put: Base.put@4
    base.put(reader); // put: Base.put@5
    base.put((Object) "a"); // put: Base.put@5
    base.put("a", 1, 2); // put: Base.put@6
    base.put(Library.make(base)); // put: Base.put@2? Base.put@3? Base.put@4? Base.put@5? Child.put@3?
  }
}`,
  }));

Deno.test("Java receivers are followed through generics, lambdas and anonymous classes", () =>
  assertMarks({
    "Job.java": "class Job { Job() {}\nJob(int n) {} void go() {} }",
    "Car.java": "enum Car { RED; void go() {} }",
    "Step.java": "interface Step<T> { void take(T it); }",
    "Use.java": `import java.util.*;
class Use<J extends Job> {
  Map<String, List<Car>> cars;
  <T> T make(Class<T> type) { return null; }
  void each(Step<Car> step) { step.take(null); } // take: Step.take Use.use.take
  void use(J job, Object x, Job[] jobs) {
    job.go(); // go: Job.go
    jobs[0].go(); // go: Job.go
    cars.get("a").get(0).go(); // go: Car.go
    for (var entry : cars.entrySet()) entry.getValue().forEach(it -> it.go()); // go: Car.go
    make(Job.class).go(); // go: Job.go
    ((Car) x).go(); // go: Car.go
    Car.RED.go(); // go: Car.go
    each(it -> it.go()); // go: Car.go
    Step<Job> step = it -> it.go(); // go: Job.go
    each(Car::go); // go: Car.go
    each(new Step<Car>() { public void take(Car it) {} });
    new Job(1); // Job: Job Job.Job@2
    new Thread().go(); // go:
  }
}`,
  }));

Deno.test("a C# extension method is found where its class is in scope", () =>
  assertMarks({
    "Setup.cs": `namespace Billing;
public static class Setup { public static void AddTax(this IServices services) {} }`,
    "Other.cs": `namespace Other;
public static class Unused { public static void AddTax(this IServices services) {} }`,
    "Start.cs": `using Billing;
namespace Web;
class Own : IServices {}
class Start {
  void Go(IServices services, Own own, ICollection other) {
    services.AddTax(); // AddTax: Setup.AddTax
    own.AddTax(); // AddTax: Setup.AddTax
    other.AddTax(); // AddTax: Setup.AddTax? Unused.AddTax?
  }
}`,
  }));

Deno.test("an export macro hides neither a C++ class nor a function", () =>
  assertMarks({
    "mesh.h": `class GFX_API Mesh final : public Node { public: void Upload(); };
struct __declspec(dllexport) ALIGNED(16) Point { void Upload() {} };`,
    "mesh.cpp": `#include "mesh.h"\nvoid Mesh::Upload() {}\nGFX_API Mesh* Make() { return 0; }`,
    "scene.cpp": `#include "mesh.h"
void draw(Mesh& mesh, std::unique_ptr<Point> point) {
  mesh.Upload(); // Upload: Mesh.Upload
  point->Upload(); // Upload: Point.Upload
  Make()->Upload(); // Upload: Mesh.Upload
}`,
  }));

Deno.test("where overloads are not told apart, a call means them all", () =>
  assertMarks({
    "Log.kt": "class Log {\n  fun put(a: Int) {}\n  fun put(a: String, b: Int) {}\n}",
    "use.kt": "fun use(log: Log) {\n  log.put(1) // put: Log.put@2 Log.put@3\n}",
    "Use.java": "class Use { void go(Log log) { log.put(1); } } // put: Log.put@2 Log.put@3",
    "Car.cs": "class Car { public void Go() {} }",
    "Use.cs": "class Use { void F(IEnumerable<Car> cars) { cars.First().Go(); } } // Go: Car.Go?",
  }));
