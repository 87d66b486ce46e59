"""Start each Jupyter kernel as a copy of a process that has imported the large libraries.

That saves most of what a notebook costs. linlab is not among them: each kernel imports it anew.
"""

import contextlib
import multiprocessing
import os
import threading
from unittest import mock

_PRELOADED = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "ipywidgets",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
    "numba",
    "sympy",
]


def forking():
    """A context in which kernels are forked, where the system can."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return contextlib.nullcontext()
    multiprocessing.set_forkserver_preload(_PRELOADED)
    return mock.patch("jupyter_client.provisioning.local_provisioner.launch_kernel", _Kernel)


class _Kernel:
    """As much of ``Popen`` as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(self, command, cwd, env, **_):
        context = multiprocessing.get_context("forkserver")
        ours, theirs = context.Pipe()
        options = command[command.index("-f") :]
        self._process = context.Process(target=_serve, args=(options, cwd, env, theirs))
        with ours, theirs:
            self._process.start()
            theirs.close()
            self.pid = ours.recv()
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


def _serve(options, folder, environment, parent):
    import matplotlib
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()  # Before Jupyter learns of this process, since it will signal the whole group.
    parent.send(os.getpid())
    os.chdir(folder)
    os.environ.update(environment)
    # A kernel asks for this through the environment, which matplotlib has already read.
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    threading.Thread(target=_end_with_parent, daemon=True).start()
    IPKernelApp.launch_instance([*options, "--log-level=ERROR"])


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)
