"""What is asked of this run: `HookJob` in src/checks/runners/scripts/hooks.ts."""

import os

# Written as Python, since importing `json` would slow every process down.
from .job_data import JOB

ROOT = JOB["root"]
ORIGINAL = JOB.get("original")
CARRY_ON = JOB["carryOn"]
ONLY = {os.path.normcase(file) for file in JOB["only"]} if "only" in JOB else None
FIRST = {os.path.normcase(file) for file in JOB["first"]}
_SPARED = {os.path.normcase(file): tests is True or set(tests) for file, tests in JOB.get("spared", {}).items()}
_real_paths = {}


def real_path(file):
    """A path as the job spells it."""
    file = os.path.abspath(str(file))
    if file not in _real_paths:
        _real_paths[file] = os.path.normcase(os.path.realpath(file))
    return _real_paths[file]


def is_selected(file, name=None):
    """Whether any tests of a file are to run, or the one of this name."""
    if "spared" in JOB:
        spared = _SPARED.get(real_path(file), ())
        return spared is not True and name not in spared
    return ONLY is None or real_path(file) in ONLY


def is_inside_runner():
    """Whether a test started this process. In a copy, its imports are still redirected."""
    return any(name in os.environ for name in JOB["insideRunner"])


def restore_environment():
    """Takes the hooks out of the environment, and returns a function that puts them back."""
    hooked = {}
    for addition in JOB["additions"]:
        name, part, separator = addition["name"], addition["part"], addition["separator"]
        if name not in os.environ:
            continue
        hooked[name] = os.environ[name]
        rest = hooked[name].replace(part + separator, "").replace(separator + part, "").replace(part, "")
        if rest or addition["wasSet"]:
            os.environ[name] = rest
        else:
            del os.environ[name]
    os.environ.update(JOB["insideRunner"])

    def put_back():
        os.environ.update(hooked)
        for name in JOB["insideRunner"]:
            os.environ.pop(name, None)

    return put_back
