"""Records in a Python that a test started. It imports nothing that the program could notice."""

import os
import sys

from . import job

VARIABLE = "GRAPHYLOOP_CHILD"


def follow_children(on_child):
    """Has the plain runs of this very Python load the hooks. `on_child` is given each one's name."""
    import subprocess

    execute = subprocess.Popen._execute_child
    hooks = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

    def execute_child(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest, **options):
        if not executable and not rest[2] and _loads_site(args):
            name = f"child-{os.getpid()}-{os.urandom(4).hex()}"
            env = dict(os.environ if env is None else env)
            path = env.get("PYTHONPATH")
            env[VARIABLE] = name if path is None else f"{name} {path}"
            env["PYTHONPATH"] = hooks + os.pathsep + path if path else hooks
            on_child(name)
        return execute(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest, **options)

    subprocess.Popen._execute_child = execute_child


def _loads_site(args):
    """Any option before the program may be one that keeps Python from loading the hooks."""
    if not isinstance(args, (list, tuple)) or len(args) < 2 or args[0] != sys.executable:
        return False
    return args[1] in ("-c", "-m") or not str(args[1]).startswith("-")


def record():
    """Takes the hooks out of the environment, and notes each function at once: the process may be killed."""
    from .calls import Monitor
    from .watcher import Watcher

    name, has_path, path = os.environ.pop(VARIABLE).partition(" ")
    del os.environ["PYTHONPATH"]
    if has_path:
        os.environ["PYTHONPATH"] = path
    output = os.path.join(job.JOB["traces"], name)
    open_file, write, close = os.open, os.write, os.close

    def quoted(text):
        return '"' + "".join(f"\\u{ord(letter):04x}" if letter in '"\\' or letter < " " else letter for letter in text) + '"'

    def note(fields):
        try:
            file = open_file(output, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        except OSError:
            # It has outlived the check.
            return
        write(file, f'{{"child":"{name}",{fields}}}\n'.encode(errors="replace"))
        close(file)

    class Child(Watcher):
        def on_function(self, file, line, _frame):
            note(f'"ran":{{{quoted(file)}:[{line}]}}')

        def on_read(self, file):
            note(f'"ran":{{}},"read":[{quoted(file)}]')

        def on_process(self):
            note('"ran":{},"opaque":true')

    note('"ran":{}')
    Child(Monitor)
