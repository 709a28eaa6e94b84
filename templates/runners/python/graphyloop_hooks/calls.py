"""Reports the first call of each watched function since the last `rearm()`."""

import sys

# The ids that Python has set aside for no debugger, coverage tool or profiler.
_FINDER, _WATCHER = 3, 4


class Monitor:
    """From Python 3.12. Code that has reported, or is not watched, runs at full speed."""

    is_intact = True

    def __init__(self, is_watched, on_call):
        self.reported = []
        monitoring = self.monitoring = sys.monitoring
        self.events = monitoring.events.PY_START | monitoring.events.PY_RESUME
        disable, set_events, frame_at = monitoring.DISABLE, monitoring.set_local_events, sys._getframe

        def found(code, _offset):
            frame = frame_at(1)
            if is_watched(frame.f_globals.get("__file__")):
                on_call(frame)
                self.reported.append(code)
            return disable

        def called_again(code, _offset):
            on_call(frame_at(1))
            set_events(_WATCHER, code, 0)
            self.reported.append(code)

        for tool in (_FINDER, _WATCHER):
            monitoring.use_tool_id(tool, "graphyloop")
        monitoring.register_callback(_FINDER, monitoring.events.PY_START, found)
        for event in (monitoring.events.PY_START, monitoring.events.PY_RESUME):
            monitoring.register_callback(_WATCHER, event, called_again)
        monitoring.set_events(_FINDER, monitoring.events.PY_START)

    @staticmethod
    def is_free():
        return hasattr(sys, "monitoring") and not any(map(sys.monitoring.get_tool, (_FINDER, _WATCHER)))

    def rearm(self):
        while self.reported:
            self.monitoring.set_local_events(_WATCHER, self.reported.pop(), self.events)

    def settle(self):
        pass

    def stop(self):
        self.monitoring.set_events(_FINDER, 0)
        for event in (self.monitoring.events.PY_START, self.monitoring.events.PY_RESUME):
            self.monitoring.register_callback(_WATCHER, event, None)


class Profiler:
    """Before that, every call costs one of ours."""

    def __init__(self, is_watched, on_call):
        import threading

        # A tracer hears only of calls, while a profiler also hears of returns and of built-in functions.
        self.tracing = sys.gettrace, (sys.settrace, threading.settrace)
        self.profiling = sys.getprofile, (sys.setprofile, threading.setprofile)
        lines_by_file = {}
        seen = self.seen = []

        # Reading `f_code` would call every audit hook, so a function is known by its file and line.
        def hook(frame, event, _argument):
            if event != "call":
                return
            file = frame.f_globals.get("__file__")
            try:
                lines = lines_by_file[file]
            except KeyError:
                lines = lines_by_file[file] = set() if is_watched(file) else None
            except TypeError:
                return
            if lines is not None and frame.f_lineno not in lines:
                on_call(frame)
                lines.add(frame.f_lineno)
                seen.append(lines)

        self.hook = hook
        # A coverage tool may yet start, and would take the other hook.
        self.get, self.setters = self.profiling
        self._set(hook)

    def _set(self, hook):
        for setter in self.setters:
            setter(hook)

    @property
    def is_intact(self):
        """A test may have put its own in place, and an overflow of the stack removes it."""
        return self.get() is self.hook

    def rearm(self):
        while self.seen:
            self.seen.pop().clear()

    def settle(self):
        """Between tests, takes the cheaper of the hooks that are free."""
        self.stop()
        self.get, self.setters = self.tracing if sys.gettrace() is None else self.profiling
        if self.get() is None:
            self._set(self.hook)

    def stop(self):
        if self.is_intact:
            self._set(None)
