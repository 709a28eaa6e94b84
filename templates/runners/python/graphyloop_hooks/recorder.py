"""Notes which of the project's functions each test runs, which files it reads, and if it starts a process."""

import os
import sys
import time
from json import JSONEncoder

from . import job
from .calls import Monitor, Profiler

EVERY_TEST = ""
_encode = JSONEncoder().encode
_DEPENDENCIES = {"site-packages", "dist-packages", "node_modules", "__pycache__", ".git"}
_STARTS_A_PROCESS = {"subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.exec", "os.posix_spawn", "os.spawn"}
# Its "spawn" method raises no audit event.
_MULTIPROCESSING = os.path.join("multiprocessing", "process.py")
_READS_SOURCE_TO_RUN_IT = ("importlib", "_frozen_importlib", "tokenize", "linecache", "_pytest", "coverage", "runpy")
_IMPORTS = {"_call_with_frames_removed", "exec_module"}
# Taken now, since tests replace them with fakes.
_abspath, _realpath, _getpid = os.path.abspath, os.path.realpath, os.getpid


class Trace:
    """`Trace` of src/checks/affected/engine/record/traces.ts."""

    def __init__(self):
        self.ran = set()
        self.read = set()
        self.opaque = False

    def as_json(self):
        ran = {}
        for file, line in list(self.ran):
            ran.setdefault(file, []).append(line)
        return {"ran": ran, "read": list(self.read), "opaque": self.opaque}


def start():
    """A recorder, if this run is to have one."""
    if "traces" not in job.JOB or not hasattr(sys, "addaudithook"):
        return None
    if Monitor.is_free():
        return Recorder(Monitor)
    return Recorder(Profiler) if job.JOB["recordsAtAnyCost"] and sys.getprofile() is None else None


class Recorder:
    def __init__(self, watcher):
        self.pid = _getpid()
        self.output = open(os.path.join(job.JOB["traces"], f"{time.monotonic()}-{self.pid}"), "ab", 0)
        self.paths = {}
        self.shared = {EVERY_TEST: Trace()}
        self.current = self.shared[EVERY_TEST]
        # The test file that is being imported.
        self.collecting = None
        # The frames of the other modules that may still be loading.
        self.loading = set()
        self.is_on = True
        self.has_tested = False
        # What a plugin has loaded by now may have run any of its functions.
        for module in list(sys.modules.values()):
            file = type(module) is type(sys) and self.in_project(vars(module).get("__file__"))
            if file:
                self.current.read.add(file)
        sys.addaudithook(self._audit)
        self.calls = watcher(self._is_watched, self._on_call)

    def in_project(self, path):
        """A file's path from the root, with `/`, if it is the project's own."""
        if not isinstance(path, str):
            return None
        if path not in self.paths:
            try:
                real = _realpath(path)
            except (OSError, ValueError):
                return None
            parts = real[len(job.ROOT) + 1 :].split(os.sep)
            is_own = real.startswith(job.ROOT + os.sep) and _DEPENDENCIES.isdisjoint(parts)
            self.paths[path] = "/".join(parts) if is_own else None
        return self.paths[path]

    def _is_watched(self, file):
        # Compiled templates give their template as their file.
        if not isinstance(file, str) or not file.endswith(".py"):
            return False
        return file.endswith(_MULTIPROCESSING) or self.in_project(file) is not None

    def _on_call(self, frame):
        code = frame.f_code
        file = self.in_project(frame.f_globals.get("__file__"))
        if file is None:
            self.current.opaque |= code.co_name == "start"
        elif code.co_name != "<module>":
            self._owner_of(frame).ran.add((file, code.co_firstlineno))
        else:
            self.shared[EVERY_TEST].ran.add((file, 0))
            # Code that `exec` runs has this name too, but is not imported.
            if file != self.collecting and frame.f_back and frame.f_back.f_code.co_name in _IMPORTS:
                self.loading.add(frame)
                self.calls.rearm()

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

    def _audit(self, event, arguments):
        if event == "open" and self.is_on:
            self._on_open(arguments[0], sys._getframe(1))
        elif event in _STARTS_A_PROCESS and self.is_on:
            program = arguments[0] if arguments and isinstance(arguments[0], str) else ""
            self.current.opaque |= os.path.basename(program) not in job.JOB["systemTools"]

    def _on_open(self, path, frame):
        path = os.fspath(path) if isinstance(path, os.PathLike) else path
        if not isinstance(path, str):
            return
        try:
            file = self.in_project(_abspath(path))
        except OSError:
            return
        if file and file.endswith(".py"):
            while frame.f_back and str(frame.f_globals.get("__name__")).startswith("pathlib"):
                frame = frame.f_back
            if str(frame.f_globals.get("__name__")).startswith(_READS_SOURCE_TO_RUN_IT):
                return
        if file:
            self.current.read.add(file)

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
