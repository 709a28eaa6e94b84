"""In a copy of the project, the borrowed environment's editable installs lead back to the original."""

import atexit
import os
import sys

from . import find_elsewhere, job

_BORROWED = {"site-packages", "dist-packages", "node_modules"}


def _is_within(folder, path):
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder + os.sep))


_ENVIRONMENTS = [
    prefix
    for prefix in map(os.path.realpath, {sys.prefix, sys.base_prefix})
    if not _is_within(prefix, job.ORIGINAL)
]


def _counterpart(path):
    """Where a file of the original, or a link to one, is in the copy. `None` for any other path."""
    if not isinstance(path, str) or not os.path.isabs(path):
        return None
    real = os.path.realpath(path)
    if not _is_within(job.ORIGINAL, real) or any(_is_within(other, real) for other in [job.ROOT, *_ENVIRONMENTS]):
        return None
    rest = real[len(job.ORIGINAL) :]
    return job.ROOT + rest if _BORROWED.isdisjoint(rest.split(os.sep)) else None


class _Redirect:
    """Whichever finder leads to the original, the module is taken from the copy."""

    def find_spec(self, name, path=None, target=None):
        if path is not None:
            path = [_counterpart(entry) or entry for entry in path]
        spec = find_elsewhere(self, name, path, target)
        file = _counterpart(spec.origin) if spec is not None else None
        if file is None:
            return spec
        if os.path.exists(file):
            from importlib.util import spec_from_file_location

            return spec_from_file_location(name, file)
        if file.endswith(".py"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        # A compiled extension that the copy lacks is borrowed, and reported.
        return spec

    def invalidate_caches(self):
        pass


def _write_leaks():
    files = [
        object.__getattribute__(module, "__dict__").get("__file__")
        for module in list(sys.modules.values())
        if issubclass(type(module), type(sys))
    ]
    leaks = [os.path.realpath(file) for file in files if _counterpart(file)]
    if leaks:
        from .journal import Journal

        journal = Journal(None)
        for leak in leaks:
            journal.write(leaked=leak)
        journal.write(ended=True)
        journal.close()


def stay_in_copy():
    # The original's folders stay last on the path for their `.egg-info`, which git does not have.
    originals = [entry for entry in sys.path if _counterpart(entry)]
    sys.path[:] = [_counterpart(entry) or entry for entry in sys.path] + originals
    sys.meta_path.insert(0, _Redirect())
    atexit.register(_write_leaks)
