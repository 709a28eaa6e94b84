"""Writes `JournalEvent` of src/checks/runners/scripts/journals.ts."""

import os
import time
from json import JSONEncoder

from . import job

_encode = JSONEncoder().encode


class Journal:
    """A file of events. If it is never ended, its runner ended early."""

    def __init__(self, runner):
        started = int(time.monotonic() * 1e9)
        # Unbuffered, so that `os._exit()` loses nothing.
        self.file = open(os.path.join(job.JOB["journals"], f"{started}-{os.getpid()}"), "ab", 0)
        self.write(runner=runner, label=runner, started=started)

    def write(self, **event):
        self.file.write(_encode(event).encode() + b"\n")

    def close(self):
        self.file.close()


class Session(Journal):
    """The journal of the process's one runner. Any that starts meanwhile was started by a test."""

    current = None

    def __init__(self, runner):
        super().__init__(runner)
        self.put_hooks_back = job.restore_environment()
        Session.current = self

    def close(self):
        super().close()
        Session.current = None


def frames_of(traceback):
    """The `[file, line]` pairs of a traceback, innermost first."""
    frames = []
    while traceback is not None:
        file = traceback.tb_frame.f_code.co_filename
        if not file.startswith("<"):
            frames.insert(0, [os.path.abspath(file), traceback.tb_lineno])
        traceback = traceback.tb_next
    return frames


def message_of(error):
    """An exception's type and text."""
    from traceback import format_exception_only

    return "".join(format_exception_only(type(error), error)).strip()


def around(owner, name):
    """Replaces a function of `owner` with the decorated one, which is given the original first."""

    def replace(replacement):
        original = getattr(owner, name)

        def replaced(*args, **kwargs):
            return replacement(original, *args, **kwargs)

        replaced.__wrapped__ = original
        setattr(owner, name, replaced)

    return replace
