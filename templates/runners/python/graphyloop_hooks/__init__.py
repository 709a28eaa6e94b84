"""Lays traps for pytest, unittest and Django, and loads a hook only when one springs."""

import os
import sys

from . import job

HOOKS = {
    "_pytest.config": ("pytest_hook", "hook"),
    "unittest": ("unittest_hook", "hook"),
    "django.test.runner": ("unittest_hook", "hook_django"),
}


def find_elsewhere(finder, name, path, target):
    """The spec that the finders after `finder` give."""
    for other in sys.meta_path[sys.meta_path.index(finder) + 1 :]:
        spec = other.find_spec(name, path, target) if hasattr(other, "find_spec") else None
        if spec is not None:
            return spec
    return None


class _HookingLoader:
    def __init__(self, loader):
        self.loader = loader

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        file, function = HOOKS[module.__name__]
        getattr(__import__(f"{__name__}.{file}", fromlist=[function]), function)(module)


class _Trap:
    def find_spec(self, name, path=None, target=None):
        if name not in HOOKS:
            return None
        spec = find_elsewhere(self, name, path, target)
        if spec is not None and spec.loader is not None:
            spec.loader = _HookingLoader(spec.loader)
        return spec

    def invalidate_caches(self):
        pass


def install():
    if "GRAPHYLOOP_CHILD" in os.environ:
        from .child import record

        record()
        for name in [name for name in sys.modules if name.startswith(__name__)]:
            del sys.modules[name]
        return
    if job.ORIGINAL:
        from . import copy

        copy.stay_in_copy()
    if not job.is_inside_runner():
        sys.meta_path.insert(0, _Trap())
