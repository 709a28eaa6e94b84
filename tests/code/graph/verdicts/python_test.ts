import { assertMarks } from "./marked.ts";

const JOBS = `from typing import Iterator, Self
from contextlib import contextmanager
class Job:
    def run(self): ...
    @classmethod
    def load(cls): return cls()
    @property
    def car(self) -> "Car | None": ...
    def __enter__(self) -> Self: ...
class Car:
    def run(self): ...
    def __iter__(self) -> Iterator[Job]: ...
@contextmanager
def parked() -> Iterator[Car]: yield`;

Deno.test("Python receivers are followed through assignments, annotations and containers", () =>
  assertMarks({
    "jobs.py": JOBS,
    "script.py": `import jobs
x = jobs.Job()
x.run() # run: Job.run
x = jobs.Car()
x.run() # run: Car.run
if __name__ == "__main__":
    y = jobs.Job()
    y.run() # run: Job.run`,
    "use.py": `import typing as t
from jobs import Car, Job, parked
T = t.TypeVar("T")
class Box(t.Generic[T]):
    def open(self) -> T: ...
Maker = t.Callable[[str], t.Optional[Car]]
def made(make: Maker): make("a").run() # run: Car.run
class Till:
    def __init__(self, job: t.Optional["Job"] = None):
        self.job = job or Job()
        self.cars: dict[str, list[Car]] = {}
    async def use(self, box: Box[Car], x):
        self.job.run() # run: Job.run
        self.job.car.run() # run: Car.run
        for name, cars in self.cars.items():
            [car.run() for car in cars] # run: Car.run
        for at, car in enumerate(self.cars["a"]): car.run() # run: Car.run
        for job in Car(): job.run() # run: Job.run
        with Job.load() as job: job.run() # run: Job.run
        with parked() as car: car.run() # run: Car.run
        box.open().run() # run: Car.run
        t.cast("Job", x).run() # run: Job.run
        first, second = Job(), Car()
        second.run() # run: Car.run
        if isinstance(x, Car): x.run() # run: Car.run
        if x and isinstance(x, Job): x.run() # run: Job.run
        x.run() # run: Job.run? Car.run?
        if x: either = Job()
        else: either = Car()
        either.run() # run: Job.run Car.run
        if not isinstance(x, Car): return
        x.run() # run: Car.run`,
  }));

Deno.test("a test's parameter is what the nearest fixture of its name gives", () =>
  assertMarks({
    "jobs.py": JOBS,
    "tests/conftest.py": `import pytest, jobs
@pytest.fixture
def subject(): return jobs.Job()
@pytest.fixture(scope="session")
def car(subject):
    yield subject.car`,
    "tests/test_a.py": `def test_it(subject, car): # subject: subject@tests/conftest.py
    subject.run() # run: Job.run
    car.run() # run: Car.run
def helper(subject): subject.run() # run: Job.run? Car.run?`,
    "tests/test_b.py": `import pytest, jobs
@pytest.fixture
def subject(): return jobs.Car()
def test_it(subject): subject.run() # run: Car.run`,
  }));

Deno.test("Python's methods are inherited, overridden, and told from a library's", () =>
  assertMarks({
    "a.py": `import os
class Base:
    def go(self): self.step() # step: Base.step Child.step
    def step(self): ...
    def join(self): ...
class Mixin: ...
class Child(Mixin, Base):
    def step(self):
        super().step() # step: Base.step
        os.path.join("a") # join:
        ", ".join([]) # join:
        os.environ.get("a").join() # join: Base.join?`,
  }));

Deno.test("what a library's object holds or stands for is not ruled out", () =>
  assertMarks({
    "jobs.py": JOBS,
    "use.py": `from web import g, Key, Proxy, Timer
from jobs import Job
class Row:
    job = Key("Job")
    def use(self, classes):
        self.job.run() # run: Job.run? Car.run?
        g.job.run() # run: Job.run? Car.run?
        Proxy(Job).run() # run: Job.run? Car.run?
        for cls in classes: cls.run() # run: Job.run? Car.run?
        Timer(1).run() # run:`,
  }));
