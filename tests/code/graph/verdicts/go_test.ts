import { assertEquals } from "@std/assert";
import { scratch } from "../../../support/scratch.ts";
import { assertMarks } from "./marked.ts";

const JOBS = `package jobs
type Job struct { Car *Car }
func (j *Job) Run() {}
type Car struct{}
func (Car) Run() {}
type Fleet []Car
func Load() (n int, job *Job, err error) { return }
type Box[T any] struct{ item T }
func NewBox[T any](item T) *Box[T] { return nil }
func (b *Box[E]) Open() E { return b.item }`;

Deno.test("Go receivers are followed through results, containers, assertions and generics", () =>
  assertMarks({
    "go.mod": "module example.com/app\n",
    "jobs/jobs.go": JOBS,
    "main.go": `package main
import ("os/exec"; "example.com/app/jobs")
type outer struct { *jobs.Job }
func use(byID map[string]*jobs.Job, fleet jobs.Fleet, c chan jobs.Car, x any, all ...jobs.Job) {
	_, job, _ := jobs.Load()
	job.Run() // Run: Job.Run
	job.Car.Run() // Run: Car.Run
	if found, ok := byID["a"]; ok { found.Run() } // Run: Job.Run
	for _, job := range fleet { job.Run() } // Run: Car.Run
	job.Run() // Run: Job.Run
	for _, one := range all { one.Run() } // Run: Job.Run
	for car := range c { car.Run() } // Run: Car.Run
	(<-c).Run() // Run: Car.Run
	x.(*jobs.Job).Run() // Run: Job.Run
	switch it := x.(type) {
	case jobs.Car:
		it.Run() // Run: Car.Run
	}
	new(outer).Run() // Run: Job.Run
	outer{}.Job.Car.Run() // Run: Car.Run
	jobs.NewBox(job).Open().Run() // Run: Job.Run
	for _, test := range []struct { name string; car jobs.Car }{} { test.car.Run() } // Run: Car.Run
	var made = make([]jobs.Car, 1)
	go made[0].Run() // Run: Car.Run
	exec.Command("a").Run() // Run:
}`,
  }));

const STORES = `package a
type Reader interface { Load(key string) error }
type Store interface { Reader; Save() }
type Disk struct{}
func (Disk) Load(name string) error { return nil }
func (Disk) Save() {}
type Half struct{}
func (Half) Load(string) error { return nil }
type Other struct{}
func (Other) Load(key int) error { return nil }
type part struct{}
func (part) Save() {}
type whole struct { part; Half }`;

Deno.test("a call through a Go interface reaches the types that fit that interface", () =>
  assertMarks({
    "a.go": STORES,
    "use.go": `package a
type Writer interface { Reader; Write() }
func use(r Reader, s Store, w Writer, x any) {
	r.Load("") // Load: Reader.Load Disk.Load Half.Load
	w.Load("") // Load: Reader.Load
	s.Save() // Save: Store.Save Disk.Save part.Save
}`,
  }));

Deno.test("impact of a Go interface's method lists the types that implement it", async () => {
  await using project = await scratch({
    "go.mod": "module example.com/app\n",
    "store/store.go": "package store\ntype Store interface { Load(key string) (int, error) }",
    "disk/disk.go":
      "package disk\ntype Disk struct{}\nfunc (*Disk) Load(k string) (n int, err error) {}",
    "other/other.go": "package other\ntype Other struct{}\nfunc (Other) Load() {}",
  });
  const { files } = await project.json(["impact", "Store.Load"]);
  assertEquals(files.map(({ path }) => path), ["disk/disk.go"]);
});

Deno.test("signatures with a type that holds itself are compared to an end", () =>
  assertMarks({
    "a.go": `package a
type Tree []Tree
type Walker interface { Walk(tree Tree) }
type Own struct{}
func (Own) Walk(tree Tree) {}
func use(w Walker) { w.Walk(nil) } // Walk: Walker.Walk Own.Walk`,
  }));
