"""Run a notebook's statements one at a time, the same way in a worker process and in a browser."""

import __future__

import ast
import functools
import inspect
import linecache
import random
from typing import Any

import numpy as np

from linlab.grading.respond import Message, describe
from linlab.runner.history import rebound
from linlab.runner.shell import Shell


def repeat_chance() -> None:
    """An answer that draws random numbers without a seed must get the same marks on a regrade."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def node_of(request: Message) -> ast.stmt:
    return _parsed(request["source"])[request["statement"]]


def run(shell: Shell, request: Message) -> Message:
    """Run one top-level statement of a cell, and say which names it ``bound``.

    With ``echo``, the cell's result is printed.
    """
    source, filename = request["source"], f"<cell {request['cell']}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    namespace, node = shell.user_ns, node_of(request)
    before, reply = dict(namespace), {}
    try:
        value = _value_of(node, filename, namespace)
        if value is not None and node is _parsed(source)[-1] and not source.rstrip().endswith(";"):
            shell.remember(request["count"], value)
            if request.get("echo"):
                print(repr(value))
    except BaseException as error:
        reply = {"error": describe(error, namespace)}
    return {**reply, "bound": rebound(before, namespace)}


def _value_of(node: ast.stmt, filename: str, namespace: dict[str, Any]) -> Any:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    if namespace.get("annotations") is __future__.annotations:
        flags |= __future__.annotations.compiler_flag
    if isinstance(node, ast.Expr):
        code = compile(ast.Expression(node.value), filename, "eval", flags, dont_inherit=True)
    else:
        code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
    if not code.co_flags & inspect.CO_COROUTINE:
        return eval(code, namespace)
    from linlab.runner import awaiting  # Here, since asyncio is slow to import.

    return awaiting.finish(eval(code, namespace))


@functools.lru_cache(1)
def _parsed(source: str) -> list[ast.stmt]:
    return ast.parse(source).body
