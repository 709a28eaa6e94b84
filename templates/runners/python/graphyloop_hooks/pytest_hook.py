"""Hands pytest the plugin directly: one named in PYTEST_PLUGINS must be importable, or pytest fails."""

from .job import JOB
from .journal import Session, around, message_of


def _recording():
    if "traces" not in JOB:
        return []
    from .pytest_recording import Recording
    from .recorder import start

    recorder = start()
    return [Recording(recorder)] if recorder else []


def hook(module):
    @around(module, "_prepareconfig")
    def prepare(original, args=None, plugins=None, *rest, **options):
        if Session.current:
            return original(args, plugins, *rest, **options)
        from .pytest_plugin import Plugin

        session = Session("pytest")
        ours = [Plugin(session), *_recording()]
        try:
            return original(args, [*(plugins or []), *ours], *rest, **options)
        except BaseException as error:
            if isinstance(error, module.ConftestImportFailure):
                cause = error.__cause__ or error.__context__ or error
                session.write(unloaded={"suite": str(error.path), "message": message_of(cause)})
            elif isinstance(error, Exception):
                session.write(otherFailure=message_of(error))
            session.close()
            raise
