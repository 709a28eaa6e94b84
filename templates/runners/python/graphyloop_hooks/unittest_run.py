"""The tests of one run of unittest, from their loading to their results."""

import inspect
import os
import re
import sys
from collections import Counter
from contextlib import contextmanager

from . import job
from .assertions import disarmed_assertions
from .bodies import Body
from .journal import around, frames_of, message_of


def _is_suite(test):
    return hasattr(test, "addTest")


def tests_in(suite):
    for test in suite:
        if _is_suite(test):
            yield from tests_in(test)
        elif test is not None:
            yield test


def _module_file(case):
    return os.path.abspath(getattr(sys.modules.get(case.__module__), "__file__", None) or case.__module__)


def _describe_method(case, name):
    described = {"suite": _module_file(case), "titles": [case.__qualname__, name]}
    code = getattr(inspect.unwrap(getattr(case, name, None)), "__code__", None)
    if code is not None and code.co_name == name:
        described.update(file=os.path.abspath(code.co_filename), line=code.co_firstlineno)
    return described


def _describe(test):
    doctest = getattr(test, "_dt_test", None)
    if doctest is not None:
        return {"suite": os.path.abspath(doctest.filename or doctest.name), "titles": [doctest.name]}
    described = _describe_method(type(test), getattr(test, "_testMethodName", "runTest"))
    function = getattr(getattr(test, "_testFunc", None), "__code__", None)
    if function is not None:
        return {"suite": os.path.abspath(function.co_filename), "titles": [function.co_name]}
    return described


def _is_stand_in(test):
    """Whether the loader made it, in place of a module that failed to import or skipped itself."""
    return type(test).__module__ == "unittest.loader"


def _failure(error):
    return {"status": "failed", "message": message_of(error[1]), "frames": frames_of(error[2])}


class Run:
    def __init__(self, journal):
        self.journal = journal
        # Each class and method name that the loader saw, before `-k`, tags or `load_tests` chose.
        self.known = []
        self.failed_imports = {}
        self.described = {}
        self.due = Counter()
        self.outcomes = {}
        self.bodies = {}
        self.is_in_tests = False
        self.has_run = False
        self.has_failures = False
        self.failed_otherwise = False
        self.hid_failures = False

    @contextmanager
    def watching(self, suite, result):
        self._select(suite)
        for test in tests_in(suite):
            self.due[test.id()] += 1
            if not _is_stand_in(test):
                self.described[test.id()] = _describe(test)
        self._write_left_out(suite)
        # Django's parallel suite only replays here what other processes did.
        self._listen(result, sees_bodies=not hasattr(suite, "subsuites"))
        if job.CARRY_ON:
            result.failfast = False
        self.is_in_tests = True
        try:
            yield
        finally:
            self.is_in_tests = False
        self.has_run = True

    def _select(self, suite):
        if job.ONLY is None:
            return
        for test in suite:
            if _is_suite(test):
                self._select(test)
        suite._tests = [test for test in suite._tests if _is_suite(test) or self._is_selected(test)]

    def _is_selected(self, test):
        if _is_stand_in(test):
            files = self.failed_imports.get(test.id(), [])
            return any(os.path.isdir(file) or job.is_selected(file) for file in files)
        described = _describe(test)
        return job.is_selected(described["suite"]) or job.is_selected(described.get("file", ""))

    def _write_left_out(self, suite):
        kept = {(type(test), getattr(test, "_testMethodName", None)) for test in tests_in(suite)}
        for case, name in dict.fromkeys(self.known):
            if (case, name) not in kept and job.is_selected(_module_file(case)):
                self.journal.write(test={**_describe_method(case, name), "status": "skipped"})
        self.known = []

    def _listen(self, result, sees_bodies):
        def on(name, listener):
            def listen(original, *args, **kwargs):
                listener(*args, **kwargs)
                return original(*args, **kwargs)

            if hasattr(result, name):
                around(result, name)(listen)

        unexpected = {"status": "failed", "message": "It passed, but is marked as an expected failure"}
        if sees_bodies:
            on("startTest", self._start)
        on("addSuccess", lambda test: self._record(test, {"status": "passed"}))
        on("addSkip", lambda test, reason: self._record(test, {"status": "skipped"}))
        on("addUnexpectedSuccess", lambda test: self._record(test, unexpected))
        on("addError", lambda test, err: self._record(test, _failure(err)))
        on("addFailure", lambda test, err: self._record(test, _failure(err)))
        on("addSubTest", lambda test, subtest, err: err and self._record(test, _failure(err)))
        on("stopTest", lambda test: self._finish(test.id(), "unseen" if sees_bodies else None))

    def _start(self, test):
        case = type(test)
        self.bodies[test.id()] = Body(getattr(case, getattr(test, "_testMethodName", ""), None), case)

    def _record(self, test, outcome):
        has_failed = outcome["status"] == "failed"
        self.has_failures |= has_failed
        if type(test).__name__ == "_ErrorHolder":
            self._record_fixture(test.id(), outcome)
        elif _is_stand_in(test) and has_failed:
            files = self.failed_imports.get(test.id()) or [test._testMethodName]
            message = re.sub(r"(?s)^.*\n(?:  .*?\n)(?=\S)", "", outcome["message"])
            self.journal.write(unloaded={"suite": files.pop(0), "message": message})
        elif self.outcomes.get(test.id(), {}).get("status") != "failed":
            self.outcomes[test.id()] = outcome

    def _record_fixture(self, description, outcome):
        """A failed or skipped `setUpClass` or `setUpModule` decides the tests that it stops."""
        match = re.fullmatch(r"setUp\w+ \((.+)\)", description)
        stopped = [name for name in self.due.elements() if match and name.startswith(match.group(1) + ".")]
        for name in stopped:
            self.outcomes[name] = outcome
            self._finish(name)
        if not stopped and outcome["status"] == "failed":
            self.failed_otherwise = True
            self.journal.write(otherFailure=f"{description}: {outcome['message']}")

    def _finish(self, name, body=None):
        self.due[name] -= 1
        outcome = self.outcomes.pop(name, {"status": "skipped"})
        body = self.bodies.pop(name).end() if name in self.bodies else body
        if name in self.described:
            self.journal.write(test={**self.described[name], **outcome, "body": body})

    def hide_failures(self, result):
        """Called once the runner has printed them, and before it works out its exit code."""
        if job.CARRY_ON and self.has_failures and not self.failed_otherwise:
            result.failures, result.errors, result.unexpectedSuccesses = [], [], []
            self.hid_failures = True

    def close(self):
        self.journal.write(disarmed=disarmed_assertions())
        if self.has_run and not +self.due:
            self.journal.write(ended=True)
        if self.has_failures and not self.hid_failures and not self.failed_otherwise:
            self.journal.write(showedFailures=True)
        self.journal.close()
