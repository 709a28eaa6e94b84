import { assertMarks } from "./marked.ts";

const crate = (name: string) => `[package]\nname = "${name}"\n`;

Deno.test("Rust's glob re-exports hand on what is public, whatever a module imports for itself", () =>
  assertMarks({
    "text/Cargo.toml": crate("text"),
    "text/src/lib.rs": `mod alias; mod range; mod spawn;
pub use alias::*; pub use range::*; pub use spawn::spawn;
#[path = "sys/unix.rs"]
pub mod imp;`,
    "text/src/alias.rs": "use crate::Range;\nuse std::ops::Bound;\nfn helper() {}",
    "text/src/range.rs": `pub struct Range; pub struct Bound;
impl Range { pub fn empty() -> Self { Range } }
impl Bound { pub fn empty() {} }
pub fn helper() {}`,
    "text/src/spawn.rs": "pub fn spawn() {}\n#[macro_export]\nmacro_rules! helper { () => {} }",
    "text/src/sys/unix.rs": "pub fn open() {}",
    "app/Cargo.toml": crate("app"),
    "app/src/main.rs": `use text::{Bound, Range};
extern crate text as words;
fn main() {
    Range::empty(); // empty: Range.empty
    Bound::empty(); // empty: Bound.empty
    words::helper(); // helper: helper@text/src/range.rs
    text::helper!(); // helper: helper@text/src/spawn.rs
    text::spawn(); // spawn: spawn
    text::imp::open(); // open: open
}`,
  }));

Deno.test("Rust receivers are followed through wrappers, iterators, patterns and macros", () =>
  assertMarks({
    "lib.rs": `use std::{collections::HashMap, sync::{Arc, Mutex}};
struct Job { car: Option<Box<Car>> }
struct Car;
struct Held(Job);
enum Thing { One(Job), Two { car: Car } }
type Result<T> = std::result::Result<T, String>;
impl Job { fn run(&self) {} async fn load() -> Result<Self> {} }
impl Car { fn run(&self) {} }
impl std::ops::Deref for Held { type Target = Car; }
async fn go(jobs: &[Job], shared: Arc<Mutex<HashMap<u8, Car>>>, thing: Thing, held: Held) {
    let job = Job::load().await?;
    job.run(); // run: Job.run
    job.car.as_ref().unwrap().run(); // run: Car.run
    if let Some(job) = &job.car { job.run(); } // run: Car.run
    job.run(); // run: Job.run
    shared.lock().unwrap().get(&1).map(|car| car.run()); // run: Car.run
    for (at, job) in jobs.iter().enumerate() { job.run(); } // run: Job.run
    jobs.iter().filter_map(|job| job.car.as_ref()).for_each(|it| it.run()); // run: Car.run
    match thing {
        Thing::One(ref it) => it.run(), // run: Job.run
        Thing::Two { car } => car.run(), // run: Car.run
    }
    let chosen = match Job::load().await { Ok(it) => it, Err(_) => return };
    chosen.run(); // run: Job.run
    let Some(car) = chosen.car else { return };
    car.run(); // run: Car.run
    held.0.run(); // run: Job.run
    held.run(); // run: Car.run
    Arc::new(Car).clone().run(); // run: Car.run
    assert_eq!(1, jobs[0].car.unwrap().run()); // run: Car.run
    jobs.iter().for_each(Job::run); // run: Job.run
    std::process::Command::new("a").run(); // run:
    select! { it = a => it.run() } // run: Job.run? Car.run?
}
fn strange(wrapped: other::Wrapper<Car>) { wrapped.run(); } // run: Car.run?`,
  }));

Deno.test("a trait's method is reached through bounds, objects, defaults and blanket blocks", () =>
  assertMarks({
    "Cargo.toml": crate("app"),
    "src/lib.rs": `mod impls; mod user;
pub trait Ranged { fn range(&self); fn start(&self) {} }
pub trait Ext: Ranged { fn width(&self) {} }
impl<T: Ranged> Ext for T {}
pub trait Shout { fn shout(&self); }
pub struct Node; pub struct Plain;
impl Plain { pub fn range(&self) {} pub fn width(&self) {} }`,
    "src/impls.rs": `use crate::*;
impl Ranged for Node { fn range(&self) {} }
impl Shout for str { fn shout(&self) {} }
impl From<Plain> for Node { fn from(it: Plain) -> Self {} }
impl From<String> for Node { fn from(it: String) -> Self {} }`,
    "src/user.rs": `use crate::{Ext, Node, Plain, Ranged, Shout};
fn go<A: Ranged, B>(a: A, b: &B, c: Box<dyn Ranged>, d: impl Ext, node: Node) where B: Ranged {
    a.range(); // range: Ranged.range Node.range
    b.range(); // range: Ranged.range Node.range
    c.range(); // range: Ranged.range Node.range
    d.range(); // range: Ranged.range Node.range
    node.range(); // range: Node.range Ranged.range
    node.start(); // start: Ranged.start
    node.width(); // width: Ext.width
    Plain.width(); // width: Plain.width
    "a".shout(); // shout: str.shout Shout.shout
    Node::from(Plain); // from: Node.from@4
}`,
  }));
