"""Tells the recorder whose turn it is: a test's, a test file's as it loads, or a shared fixture's."""

from contextlib import contextmanager

import pytest

from .pytest_plugin import is_file, name_of, path_of
from .recorder import Trace


class Recording:
    def __init__(self, recorder):
        self.recorder = recorder

    @contextmanager
    def _turn_of(self, trace):
        earlier = self.recorder.turn_to(trace)
        try:
            yield
        finally:
            self.recorder.turn_to(earlier)

    def _suite_of(self, node):
        return self.recorder.in_project(path_of(node)) or ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        if not any(map(is_file, collector.listchain())):
            yield
            return
        self.recorder.collecting = suite = self._suite_of(collector)
        with self._turn_of(self.recorder.share(suite)):
            yield
        self.recorder.collecting = None

    # The innermost wrapper sees the tests that the project chose, before any are spared.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_collection_modifyitems(self, items):
        yield
        names = {}
        for item in items:
            names.setdefault(self._suite_of(item), []).append(name_of(item))
        for suite, tests in names.items():
            self.recorder.write(suite=suite, holds=tests, ran={})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        if fixturedef.scope == "function":
            yield
            return
        with self._turn_of(self.recorder.share(f"fixture {fixturedef.argname}")):
            yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self, item):
        # Those that it asked for while it ran are not among its `fixturenames`.
        self.asked_for = list(getattr(getattr(item, "_request", None), "_fixture_defs", ()))
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        trace, suite = Trace(), self._suite_of(item)
        self.asked_for = []
        self.recorder.ready_for_test()
        # A skipped test never runs, and its marks are in its definition.
        trace.ran.add((suite, (item.location[1] or 0) + 1))
        with self._turn_of(trace):
            yield
        fixtures = {f"fixture {name}" for name in [*getattr(item, "fixturenames", ()), *self.asked_for]}
        rests_on = [suite, *fixtures.intersection(self.recorder.shared)]
        self.recorder.write(suite=suite, test=name_of(item), restsOn=rests_on, **trace.as_json())

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self):
        self.recorder.close()
