"""Imports what notebooks import, once, and then forks one worker at a time on request."""

import contextlib
import gc
import importlib
import os
import shutil
import signal
import socket
from pathlib import Path

from linlab.runner import worker

_PRELOADED = ("sympy", "matplotlib.pyplot", "matplotlib.backends.backend_agg")


def main() -> None:
    home = Path.cwd()
    connection = socket.socket(fileno=os.dup(0))
    for module in _PRELOADED:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    _warm_up_sympy()
    gc.freeze()  # Or each copy's first collection would touch, and so copy, all of the memory.
    with contextlib.suppress(ConnectionError):
        while pipes := socket.recv_fds(connection, 1, 2)[1]:
            _serve(connection, pipes)
    shutil.rmtree(home, ignore_errors=True)  # The grader may have been killed.
    os._exit(0)


def _warm_up_sympy() -> None:
    """sympy imports much of itself only on first use."""
    import sympy as sp

    x = sp.Symbol("x")
    sp.simplify(sp.solve(sp.diff((x - 1) ** 2 / 2 + x, x) - sp.Symbol("y"), x)[0])
    sp.Matrix([[x, 1], [1, 2]]).inv().subs(x, 0.25).doit()


def _serve(connection: socket.socket, pipes: list[int]) -> None:
    if (pid := os.fork()) == 0:
        try:
            connection.close()
            for standard, pipe in enumerate(pipes):
                os.dup2(pipe, standard)
                os.close(pipe)
            worker.main()
        finally:
            os._exit(1)
    try:
        for pipe in pipes:
            os.close(pipe)
        connection.sendall(str(pid).encode())
        connection.recv(1)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    connection.sendall(b".")


if __name__ == "__main__":
    main()
