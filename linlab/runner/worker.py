"""The child process that runs a student's notebook: a line of JSON in, a line of JSON out."""

import __future__

import ast
import builtins
import functools
import json
import linecache
import os
import random
import sys
import tempfile
import types
from typing import Any

import numpy as np

from linlab import jit
from linlab.grading.in_notebook import NotebookGrader
from linlab.grading.respond import Message, describe, respond
from linlab.runner.sandbox import Sandbox


class _NoShell:
    """Stands in for IPython, so that %pip, !ls and %matplotlib do nothing."""

    def __getattr__(self, _name: str) -> Any:
        return lambda *args, **kwargs: None


def main() -> None:
    # The pipes move to private descriptors: print() then goes nowhere, and input() fails at once.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    settings = json.loads(requests.readline())
    _move_into(settings["scratch"])
    Sandbox(**settings["sandbox"]).enter(settings["scratch"])
    _repeat_chance()
    jit.enabled = False  # The sandbox cannot write numba's cache, so it would compile every time.
    NotebookGrader.silenced = True
    vars(builtins).update(get_ipython=_NoShell, display=lambda *args, **kwargs: None)
    notebook = types.ModuleType("__main__")
    sys.modules["linlab_worker"] = sys.modules["__main__"]
    sys.modules["__main__"] = notebook
    loads, dumps = json.loads, json.dumps  # The notebook may rebind them.
    reply: Message = {"ready": True}
    while True:
        replies.write(dumps(reply).encode() + b"\n")
        replies.flush()
        if not (line := requests.readline()):
            os._exit(0)  # Without waiting for any threads that the notebook started.
        request = loads(line)
        reply = (_run if "statement" in request else respond)(vars(notebook), request)


def _move_into(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], scratch))
    sys.path[0] = tempfile.tempdir = scratch


def _repeat_chance() -> None:
    """An answer that draws random numbers without a seed must get the same marks on a regrade."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


@functools.lru_cache(1)
def _parsed(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def _run(namespace: dict[str, Any], request: Message) -> Message:
    """Run one top-level statement of a cell."""
    source = request["source"]
    filename = f"<cell {request['cell']}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    statement = ast.Module([_parsed(source)[request["statement"]]], [])
    lazy = namespace.get("annotations") is __future__.annotations
    try:
        flags = __future__.annotations.compiler_flag if lazy else 0
        exec(compile(statement, filename, "exec", flags, dont_inherit=True), namespace)
    except BaseException as error:
        return {"error": describe(error, namespace)}
    return {}


if __name__ == "__main__":
    main()
