"""Hears of the project's functions as they first run, of its files as they are read, and of new processes."""

import os
import sys

from . import job
from .child import VARIABLE

_DEPENDENCIES = {"site-packages", "dist-packages", "node_modules", "__pycache__", ".git"}
_STARTS_A_PROCESS = {"subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.exec", "os.posix_spawn", "os.spawn"}
# Its "spawn" method raises no audit event.
_MULTIPROCESSING = os.path.join("multiprocessing", "process.py")
_READS_SOURCE_TO_RUN_IT = ("importlib", "_frozen_importlib", "tokenize", "linecache", "_pytest", "coverage", "runpy")
# Taken now, since tests replace them with fakes.
_abspath, _realpath = os.path.abspath, os.path.realpath


class Watcher:
    """A subclass has `on_function(file, line, frame)`, `on_read(file)` and `on_process()`. Line 0 is a module's loading."""

    def __init__(self, calls):
        self.paths = {}
        self.is_on = True
        sys.addaudithook(self._audit)
        self.calls = calls(self._is_watched, self._on_call)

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
        if file is not None:
            self.on_function(file, 0 if code.co_name == "<module>" else code.co_firstlineno, frame)
        elif code.co_name == "start":
            self.on_process()

    def _audit(self, event, arguments):
        if event == "open" and self.is_on:
            self._on_open(arguments[0], sys._getframe(0).f_back)
        elif event in _STARTS_A_PROCESS and self.is_on:
            program = arguments[0] if arguments and isinstance(arguments[0], str) else ""
            is_followed = arguments and isinstance(arguments[-1], dict) and VARIABLE in arguments[-1]
            if not is_followed and os.path.basename(program) not in job.JOB["systemTools"]:
                self.on_process()

    def _on_open(self, path, frame):
        path = os.fspath(path) if isinstance(path, os.PathLike) else path
        # The interpreter itself opens the program that it is to run.
        if not isinstance(path, str) or frame is None:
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
            self.on_read(file)
