"""Run a student's function as if numpy paired a column with a flat array entry by entry.

Shape (n, 1) with shape (n,) is an n × n table, which a later sum or mean hides. It is also a
good way to make a table. So it is blamed only if the answer is right without it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

_MOST_OPERATIONS = 20_000  # The change may leave a loop with no end.


class Flattening:
    """``line`` is the student's first line in which a column met a flat array, if one did."""

    def __init__(self, current_line: Callable[[], str]) -> None:
        self.line: str | None = None
        self._current_line = current_line
        self._operations = 0
        flattening = self

        class Watched(np.ndarray):
            def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **named: Any) -> Any:
                operands = _plain(inputs)
                flattening._count()
                if method == "__call__" and ufunc.signature is None:
                    operands = flattening._paired(operands)
                options = {key: _plain(value) for key, value in named.items()}
                return flattening.watched(getattr(ufunc, method)(*operands, **options))

            def __array_function__(self, function: Any, _: Any, given: Any, named: Any) -> Any:
                flattening._count()
                options = {key: _plain(value) for key, value in named.items()}
                return flattening.watched(function(*_plain(given), **options))

        self._type = Watched

    def watched(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(self.watched, value))
        return value.view(self._type) if type(value) is np.ndarray else value

    def _count(self) -> None:
        self._operations += 1
        if self._operations > _MOST_OPERATIONS:
            raise RuntimeError("too many operations")

    def _paired(self, operands: Any) -> Any:
        shapes = sorted(getattr(operand, "shape", ()) for operand in operands)
        n = shapes[0][0] if shapes[0] else 0
        if n < 2 or shapes != [(n,), (n, 1)]:
            return operands
        if self.line is None:
            self.line = self._current_line()
        return [operand.ravel() for operand in operands]


def _plain(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return value.view(np.ndarray) if isinstance(value, np.ndarray) else value
