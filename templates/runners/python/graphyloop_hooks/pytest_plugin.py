"""Under xdist, each worker journals the tests that it runs, and the controller whether all ran."""

import os
from collections import Counter

import pytest
from _pytest.reports import CollectReport

from . import job
from .assertions import disarmed_assertions
from .bodies import Body
from .journal import frames_of

TESTS_FAILED = 1
NO_TESTS = 5
LISTING_OPTIONS = ["collectonly", "help", "version", "markers", "showfixtures", "show_fixtures_per_test", "cacheshow"]


def path_of(node):
    return str(getattr(node, "path", None) or node.fspath)


def is_file(node):
    return isinstance(node, pytest.File) and not isinstance(node, pytest.Package)


def _titles_of(item):
    chain = item.listchain()
    files = [index for index, node in enumerate(chain) if is_file(node)]
    # Before version 7, an instance named "()" stands between a class and its methods.
    return [node.name for node in chain[files[-1] + 1 if files else -1 :] if node.name != "()"] or [item.name]


def name_of(item):
    return " > ".join(_titles_of(item))


def _is_selected(item):
    return job.is_selected(path_of(item), name_of(item))


def _describe(item):
    file, line, _ = item.location
    root = getattr(item.config, "rootpath", None) or item.config.rootdir
    return {
        "suite": path_of(item),
        "titles": _titles_of(item),
        "title": getattr(item, "originalname", None) or item.name,
        "file": os.path.normpath(os.path.join(str(root), file)),
        "line": None if line is None or line < 0 else line + 1,
    }


def _function_of(item):
    """As its module or class has it. A doctest, or a plugin's own kind of test, has none."""
    if isinstance(item, pytest.Function):
        return getattr(getattr(item.parent, "obj", None), item.originalname or item.name, None)
    return None


def _message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is not None:
        return crash.message
    text = getattr(report.longrepr, "errorstring", None) or str(report.longrepr)
    return "\n".join(line[1:].strip() for line in text.splitlines() if line.startswith("E ")) or text


class Plugin:
    def __init__(self, journal):
        self.journal = journal
        self.collected = []
        self.described = {}
        self.collector_paths = {}
        self.reports = {}
        self.frames = {}
        self.functions = {}
        self.bodies = {}
        self.due = None
        self.finished = Counter()
        self.failures = 0
        self.was_stopped = False
        self.failed_otherwise = False
        self.is_controller = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config):
        self.worker = getattr(config, "workerinput", {}).get("workerid")
        outcome = yield
        if outcome.excinfo is None:
            code = int(outcome.get_result() or 0)
            is_listing = any(getattr(config.option, name, None) for name in LISTING_OPTIONS)
            all_ran = self.due is not None and not self.due - self.finished
            if not self.was_stopped and (is_listing or all_ran or self.worker):
                self.journal.write(ended=True)
                only_tests_failed = code == TESTS_FAILED and self.failures and not self.failed_otherwise
                if (job.CARRY_ON and only_tests_failed) or (job.ONLY is not None and code == NO_TESTS):
                    code = 0
                    outcome.force_result(code)
            if not self.worker:
                self.journal.write(exitCode=code)
        self.journal.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config):
        if job.CARRY_ON:
            config.option.maxfail = 0
            config.option.continue_on_collection_errors = True
        coverage = config.pluginmanager.get_plugin("_cov")
        if job.ONLY is not None and coverage:
            coverage.options.cov_fail_under = 0

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self):
        self.is_controller = True
        self.journal.put_hooks_back()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids):
        self.due = Counter(ids)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        self.collector_paths[collector.nodeid] = path_of(collector)
        if not is_file(collector) or job.is_selected(path_of(collector)):
            return None
        # A test that the command names must be found, or pytest refuses to start.
        if any("::" in str(argument) for argument in collector.config.args):
            return None
        return CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collectreport(self, report):
        if not report.failed:
            return
        self.failures += 1
        if not self.is_controller:
            suite = self.collector_paths.get(report.nodeid, report.nodeid)
            self.journal.write(unloaded={"suite": suite, "message": _message_of(report)})

    def pytest_itemcollected(self, item):
        self.collected.append(item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items):
        yield
        if job.ONLY is not None:
            items[:] = filter(_is_selected, items)
            items.sort(key=lambda item: job.real_path(path_of(item)) not in job.FIRST)

    def pytest_collection_finish(self, session):
        self.due = Counter(item.nodeid for item in session.items)
        self.described = {item.nodeid: _describe(item) for item in session.items}
        self.functions = {item.nodeid: _function_of(item) for item in session.items}
        if self.worker not in (None, "gw0"):
            return
        kept = set() if session.config.option.collectonly else set(map(id, session.items))
        for item in self.collected:
            if id(item) not in kept and _is_selected(item):
                self.journal.write(test={**_describe(item), "status": "skipped"})

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item):
        body = Body(self.functions.get(item.nodeid), getattr(item, "cls", None))
        yield
        self.bodies[item.nodeid] = body.end()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item, call):
        outcome = yield
        if call.excinfo is not None and outcome.excinfo is None and outcome.get_result().failed:
            self.frames.setdefault(item.nodeid, frames_of(call.excinfo.tb))

    def pytest_runtest_logreport(self, report):
        self.failures += report.failed and not hasattr(report, "wasxfail")
        if report.when == "setup":
            self.reports[report.nodeid] = []
        self.reports.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid):
        reports = self.reports.pop(nodeid, [])
        frames = self.frames.pop(nodeid, [])
        body = self.bodies.pop(nodeid, "unseen" if self.functions.get(nodeid) else None)
        if any(report.outcome == "rerun" for report in reports):
            return
        self.finished[nodeid] += 1
        if nodeid not in self.described:
            return
        failed = [report for report in reports if report.failed]
        # Subtests report first, and the test itself last.
        calls = [report for report in reports if report.when == "call"]
        if failed:
            outcome = {"status": "failed", "message": _message_of(failed[0]), "frames": frames}
        elif calls and calls[-1].passed and not hasattr(calls[-1], "wasxfail"):
            outcome = {"status": "passed"}
        else:
            outcome = {"status": "skipped"}
        self.journal.write(test={**self.described[nodeid], **outcome, "body": body if calls else None})

    def pytest_keyboard_interrupt(self):
        self.was_stopped = True

    def pytest_internalerror(self, excinfo):
        self.was_stopped = True
        self.journal.write(otherFailure=excinfo.exconly())

    def pytest_sessionfinish(self, session):
        self.journal.write(disarmed=disarmed_assertions())
        # This is how pytest-cov fails a run.
        if session.testsfailed > self.failures:
            self.failed_otherwise = True
            self.journal.write(otherFailure="A plugin failed the run, as for coverage below its threshold")
