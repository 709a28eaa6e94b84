"""Notes which of the project's functions each test runs, which files it reads, and if it starts a process."""

import os
import sys
import time
from json import JSONEncoder

from . import job
from .calls import Monitor, Profiler
from .child import follow_children
from .watcher import Watcher

EVERY_TEST = ""
_encode = JSONEncoder().encode
_IMPORTS = {"_call_with_frames_removed", "exec_module"}
# Taken now, since tests replace it with a fake.
_getpid = os.getpid


class Trace:
    """`Trace` of src/checks/affected/engine/record/traces.ts."""

    def __init__(self):
        self.ran = set()
        self.read = set()
        self.children = []
        self.opaque = False

    def as_json(self):
        ran = {}
        for file, line in list(self.ran):
            ran.setdefault(file, []).append(line)
        return {"ran": ran, "read": list(self.read), "children": self.children, "opaque": self.opaque}


def start():
    """A recorder, if this Python can have one."""
    if not hasattr(sys, "addaudithook"):
        return None
    if Monitor.is_free():
        return Recorder(Monitor)
    return Recorder(Profiler) if sys.getprofile() is None else None


class Recorder(Watcher):
    def __init__(self, calls):
        self.pid = _getpid()
        self.output = open(os.path.join(job.JOB["traces"], f"{time.monotonic()}-{self.pid}"), "ab", 0)
        self.shared = {EVERY_TEST: Trace()}
        self.current = self.shared[EVERY_TEST]
        # The test file that is being imported.
        self.collecting = None
        # The frames of the other modules that may still be loading.
        self.loading = set()
        self.has_tested = False
        super().__init__(calls)
        # What a plugin has loaded by now may have run any of its functions.
        for module in list(sys.modules.values()):
            file = type(module) is type(sys) and self.in_project(vars(module).get("__file__"))
            if file:
                self.current.read.add(file)
        if calls is Monitor:
            follow_children(lambda name: self.current.children.append(name))

    def on_function(self, file, line, frame):
        if line:
            return self._owner_of(frame).ran.add((file, line))
        self.shared[EVERY_TEST].ran.add((file, 0))
        # Code that `exec` runs is called a module too, but is not imported.
        if file != self.collecting and frame.f_back and frame.f_back.f_code.co_name in _IMPORTS:
            self.loading.add(frame)
            self.calls.rearm()

    def on_read(self, file):
        self.current.read.add(file)

    def on_process(self):
        self.current.opaque = True

    def _owner_of(self, frame):
        """What runs as a module loads stays in it for all later tests, unless that is a test file."""
        if not self.loading:
            return self.current
        while frame is not None and frame not in self.loading:
            frame = frame.f_back
        if frame is not None:
            return self.shared[EVERY_TEST]
        self.loading.clear()
        return self.current

    def turn_to(self, trace):
        """Credits what follows to another trace, and returns the one before."""
        earlier, self.current = self.current, trace
        # Between tests only the runner works, and a hook that a test displaced is then put back.
        earlier.opaque |= not self.calls.is_intact and not (self.has_tested and earlier is self.shared[EVERY_TEST])
        self.loading.clear()
        self.calls.rearm()
        return earlier

    def ready_for_test(self):
        self.turn_to(self.current)
        self.has_tested = True
        self.calls.settle()

    def share(self, name):
        """The trace of something that several tests rest on."""
        return self.shared.setdefault(name, Trace())

    def write(self, **fields):
        # A test's forked child may run on to here.
        if _getpid() == self.pid:
            self.output.write(_encode(fields).encode() + b"\n")

    def close(self):
        self.turn_to(self.current)
        self.is_on = False
        self.calls.stop()
        for name, trace in self.shared.items():
            self.write(shared=name, **trace.as_json())
        self.output.close()
