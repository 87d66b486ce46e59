"""Run a notebook's statements one at a time, the same way in a worker process and in a browser."""

import __future__

import ast
import functools
import linecache
import random
from typing import Any

import numpy as np

from linlab.grading.respond import Message, describe


class NoShell:
    """Stands in for IPython, so that %pip, !ls and %matplotlib do nothing."""

    def __getattr__(self, _name: str) -> Any:
        return lambda *args, **kwargs: None


def repeat_chance() -> None:
    """An answer that draws random numbers without a seed must get the same marks on a regrade."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def node_of(request: Message) -> ast.stmt:
    return _parsed(request["source"])[request["statement"]]


def run(namespace: dict[str, Any], request: Message) -> Message:
    """Run one top-level statement of a cell. With ``echo``, print a last expression's value."""
    source, filename = request["source"], f"<cell {request['cell']}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    node = node_of(request)
    echo = request.get("echo") and node is _parsed(source)[-1] and isinstance(node, ast.Expr)
    tree, mode = (ast.Interactive([node]), "single") if echo else (ast.Module([node], []), "exec")
    lazy = namespace.get("annotations") is __future__.annotations
    try:
        flags = __future__.annotations.compiler_flag if lazy else 0
        exec(compile(tree, filename, mode, flags, dont_inherit=True), namespace)
    except BaseException as error:
        return {"error": describe(error, namespace)}
    return {}


@functools.lru_cache(1)
def _parsed(source: str) -> list[ast.stmt]:
    return ast.parse(source).body
