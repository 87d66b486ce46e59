"""Keep a student's changes to libraries, such as ``np.random.seed = 0``, to the student's own code.

``linlab check`` has a new process for each run and another for the checks. A page has just one.
"""

import contextlib
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

_WATCHED = {"numpy", "sympy", "linlab", "math", "random", "fractions", "itertools", "builtins"}
_ABSENT = object()


class Patches:
    """Remembers the libraries as they are now."""

    def __init__(self) -> None:
        modules = [m for name, m in sys.modules.items() if name.partition(".")[0] in _WATCHED]
        self._originals = [(vars(module), dict(vars(module))) for module in modules]
        self._patches: list[tuple[dict[str, Any], str, Any]] = []

    def take_off(self) -> None:
        """Put back whatever has changed, and remember the change."""
        for names, original in self._originals:
            changed = [k for k, value in names.items() if original.get(k, _ABSENT) is not value]
            for name in [*changed, *(original.keys() - names.keys())]:
                # Importing a submodule adds it to its package, and is no patch.
                if name in original or not isinstance(names[name], ModuleType):
                    self._patches.append((names, name, names.get(name, _ABSENT)))
                    _put(names, name, original.get(name, _ABSENT))

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        before = [(names, name, names.get(name, _ABSENT)) for names, name, _ in self._patches]
        for patch in self._patches:
            _put(*patch)
        try:
            yield
        finally:
            for original in before:
                _put(*original)


def _put(names: dict[str, Any], name: str, value: Any) -> None:
    if value is _ABSENT:
        names.pop(name, None)
    else:
        names[name] = value
