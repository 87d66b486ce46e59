"""Grading on a system that, like Windows, lacks what makes it fast and confined on Linux."""

import os
import subprocess
import sys

from tests.classroom.handing_in import COURSE, SQUARED, folder, notebook, outcomes

# Python runs this as it starts, so it reaches the judges and their workers too.
SITECUSTOMIZE = """
import ctypes, os, socket, sys

for module, name in (os, "fork"), (os, "forkpty"), (socket, "send_fds"), (socket, "recv_fds"):
    vars(module).pop(name, None)

def refuse_seccomp(event, arguments):
    if event == "ctypes.dlopen" and "seccomp" in str(arguments[0]):
        raise OSError("no such library")

sys.addaudithook(refuse_seccomp)
with open(os.path.join(os.path.dirname(__file__), "started"), "a") as log:
    print(sys.orig_argv[-1], file=log)
"""


def test_it_works_without_fork(tmp_path):
    system = folder(tmp_path / "system", {"sitecustomize.py": SITECUSTOMIZE.encode()})
    source = folder(tmp_path / "in", {"ann.ipynb": notebook(), "bob.ipynb": notebook(SQUARED)})
    paths = os.pathsep.join(filter(None, [str(system), os.environ.get("PYTHONPATH")]))

    def linlab(*arguments):
        command = [sys.executable, "-m", "linlab", *arguments, "--course", COURSE]
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    assert b"no seccomp" in linlab("grade", source, "--out", tmp_path / "out", "--jobs=2").stderr
    assert outcomes(tmp_path / "out") == {"ann": 5, "bob": 2}
    started = (system / "started").read_text().splitlines()
    assert started.count("--multiprocessing-fork") == started.count("linlab.runner.worker") == 2
    assert b"5 of 5" in linlab("check", source / "ann.ipynb").stdout
