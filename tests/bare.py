"""Run a program where little is installed and no thread can start, as in a browser."""

import subprocess
import sys

_PREAMBLE = """
import _thread, sys, threading

class OnlyThese:
    def find_spec(self, name, path=None, target=None):
        known = {{"linlab", *{packages!r}, *sys.stdlib_module_names}}
        if name.split(".")[0] not in known and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

def no_thread(*args, **kwargs):
    raise RuntimeError("can't start new thread")

sys.meta_path.insert(0, OnlyThese())
threading.Thread.start = _thread.start_new_thread = no_thread
"""


def run_with_only(packages, program, given=""):
    """Return what the program prints. It reads ``given`` from its standard input."""
    command = [sys.executable, "-X", "utf8", "-c", _PREAMBLE.format(packages=packages) + program]
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
