"""Every runner of unittest's tests, Django's too, loads a suite and calls it with a result."""

import os
import sys
from contextlib import contextmanager

from . import job
from .journal import Session, around, message_of
from .unittest_run import Run, tests_in

NO_TESTS = 5

_run = None


@contextmanager
def _running():
    """Gives the run that is loading or about to, or `None` inside a test."""
    global _run
    if Session.current:
        yield _loading()
        return
    _run = run = Run(Session("unittest"))
    try:
        yield run
    finally:
        _run = None
        run.close()


def _loading():
    return _run if _run and not _run.is_in_tests else None


def _file_of(name):
    """The file of the module that a dotted name starts with."""
    parts = name.split(".")
    for length in range(len(parts), 0, -1):
        for folder in sys.path:
            file = os.path.abspath(os.path.join(folder, *parts[:length]) + ".py")
            if os.path.isfile(file):
                return file
    return None


def hook(unittest):
    _hook_loader(unittest)

    @around(unittest.TestProgram, "__init__")
    def main(original, *args, **kwargs):
        with _running() as run:
            try:
                original(*args, **kwargs)
            except SystemExit as exit:
                # Since Python 3.12, running no test is a failure.
                if run and exit.code == NO_TESTS and (job.ONLY is not None or run.hid_failures):
                    exit.code = 0
                if run and isinstance(exit.code, int):
                    run.journal.write(exitCode=int(exit.code))
                raise

    @around(unittest.TextTestRunner, "run")
    def run_with_text(original, runner, test):
        with _running() as run:
            result = original(runner, test)
            if run:
                run.hide_failures(result)
            return result

    @around(unittest.BaseTestSuite, "__call__")
    def run_suite(original, suite, result, *args, **kwargs):
        with _running() as run:
            if not run:
                return original(suite, result, *args, **kwargs)
            with run.watching(suite, result):
                return original(suite, result, *args, **kwargs)


def _hook_loader(unittest):
    def note_failed_imports(suite, file):
        for test in tests_in(suite):
            if type(test).__name__ == "_FailedTest":
                _run.failed_imports.setdefault(test.id(), []).append(file)

    @around(unittest.TestLoader, "getTestCaseNames")
    def names(original, loader, case):
        patterns = getattr(loader, "testNamePatterns", None)
        if _loading():
            loader.testNamePatterns = None
            _run.known.extend((case, name) for name in original(loader, case))
            loader.testNamePatterns = patterns
        return original(loader, case)

    @around(unittest.TestLoader, "_match_path")
    def matches(original, loader, path, full_path, pattern):
        return original(loader, path, full_path, pattern) and (not _loading() or job.is_selected(full_path))

    @around(unittest.TestLoader, "_find_test_path")
    def discover(original, loader, full_path, *args, **kwargs):
        suite, should_recurse = original(loader, full_path, *args, **kwargs)
        if _loading() and suite is not None:
            note_failed_imports(suite, full_path)
        return suite, should_recurse

    @around(unittest.TestLoader, "loadTestsFromName")
    def load(original, loader, name, module=None):
        if not _loading() or module is not None:
            return original(loader, name, module)
        file = _file_of(name)
        try:
            suite = original(loader, name)
        except Exception as error:
            if not job.CARRY_ON:
                _run.journal.write(unloaded={"suite": file or name, "message": message_of(error)})
                raise
            suite, _ = unittest.loader._make_failed_import_test(name, loader.suiteClass)
        note_failed_imports(suite, file or os.path.abspath(os.path.join(*name.split(".")) + ".py"))
        return suite


def hook_django(module):
    @around(module.DiscoverRunner, "run_tests")
    def run_tests(original, runner, *args, **kwargs):
        with _running() as run:
            if run and job.CARRY_ON:
                runner.failfast = False
            return original(runner, *args, **kwargs)
