"""Sees for itself how a test's function ends, since the code under test can reach the runner.

The function is not wrapped, as plugins inspect it. Its frame is caught as it starts, and nothing is traced after that.
"""

import sys
import threading
from opcode import opname
from types import FunctionType

# unittest and pytest leave this module's frames out of a traceback.
__unittest = True

# The recorder has the two ids before it.
_TOOL = 5
_monitoring = getattr(sys, "monitoring", None)
if _monitoring and _monitoring.get_tool(_TOOL) is None:
    _monitoring.use_tool_id(_TOOL, "graphyloop")
else:
    _monitoring = None
_followed = set()


class Body:
    """One try of a test. `state` is `BodyState` of src/checks/runners/scripts/results.ts, if it can be told."""

    current = None

    def __init__(self, function, case=None):
        self.code = getattr(function, "__code__", None)
        self.frame = self.state = self.stop_waiting = None
        # A profiler that is written in C could not be put back.
        if self.code and (_monitoring or isinstance(sys.getprofile(), (FunctionType, type(None)))):
            self.state = "unseen"
            _follow_fixtures(case)
            Body.current = self
            self.wait()

    def wait(self):
        self.stop_waiting = self._monitor() if _monitoring else self._profile()

    def pause(self):
        stop, self.stop_waiting = self.stop_waiting, None
        if stop:
            stop()

    def end(self):
        """Lets go of the frame, and so of the test's variables."""
        self.pause()
        if self.frame:
            last = opname[self.code.co_code[self.frame.f_lasti]]
            self.state = "returned" if last in ("RETURN_VALUE", "RETURN_CONST") else "threw"
        self.frame = Body.current = None
        return self.state

    def _enter(self, frame):
        self.frame = frame
        self.pause()

    def _monitor(self):
        start = _monitoring.events.PY_START
        _monitoring.register_callback(_TOOL, start, lambda *_: self._enter(sys._getframe(1)))
        _monitoring.set_local_events(_TOOL, self.code, start)
        return lambda: _monitoring.set_local_events(_TOOL, self.code, 0)

    def _profile(self):
        earlier, in_threads = sys.getprofile(), threading._profile_hook

        def hook(frame, event, argument):
            if earlier:
                earlier(frame, event, argument)
            if self.stop_waiting is stop and event == "call" and frame.f_code is self.code:
                self._enter(frame)
            elif has_stopped:
                sys.setprofile(earlier)

        def stop():
            has_stopped.append(True)
            if threading._profile_hook is hook:
                threading.setprofile(in_threads)
            if sys.getprofile() is hook:
                sys.setprofile(earlier)

        has_stopped = []
        threading.setprofile(hook)
        sys.setprofile(hook)
        return stop


def _follow_fixtures(case):
    """Keeps a `setUp` from being slowed down, and a `tearDown` from finding the test's variables alive."""
    for owner in getattr(case, "__mro__", ()):
        if owner not in _followed and {"_callSetUp", "_callTearDown"} <= vars(owner).keys():
            _followed.add(owner)
            _follow(owner, owner._callSetUp, owner._callTearDown)


def _follow(owner, set_up, tear_down):
    def _callSetUp(test):
        body = Body.current
        if not body or not body.stop_waiting:
            return set_up(test)
        body.pause()
        state, body.state = body.state, None
        set_up(test)
        body.state = state
        body.wait()

    def _callTearDown(test):
        # A test that is still running has started this one.
        if Body.current and not _is_running(Body.current.frame):
            Body.current.end()
        return tear_down(test)

    owner._callSetUp, owner._callTearDown = _callSetUp, _callTearDown


def _is_running(frame):
    caller = sys._getframe()
    while caller and caller is not frame:
        caller = caller.f_back
    return caller is not None
