"""Which cell gave each name its value, so that a verdict can name the one that spoilt an answer."""

import builtins
import contextlib
import dis
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

from linlab.grading.verdicts import Verdict
from linlab.runner.notebooks import defines

_ABSENT = object()


@dataclass(frozen=True)
class _Binding:
    cell: object  # The same for every run of one cell.
    label: str
    source: str
    time: int


def rebound(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """The names that have a new value, apart from Python's and IPython's own."""
    changed = (name for name, value in after.items() if before.get(name, _ABSENT) is not value)
    return [name for name in changed if isinstance(name, str) and not name.startswith("_")]


class History:
    def __init__(self) -> None:
        self._bindings: dict[str, list[_Binding]] = defaultdict(list)
        self._time = 0

    def record(self, cell: object, label: str, source: str, names: Iterable[str]) -> None:
        """This Python ``source``, in the cell that messages call ``label``, bound these names."""
        self._time += 1
        for name in names:
            self._bindings[name].append(_Binding(cell, label, source, self._time))

    def cell_of(self, name: str) -> object:
        return self._bindings[name][-1].cell if self._bindings.get(name) else None

    def explained(self, verdict: Verdict, prose: Mapping[int, str]) -> Verdict:
        """A failing verdict, with notes on other cells that may be why, text cells included."""
        if verdict.passed:
            return verdict
        notes = [*self._redefinition(verdict.name), *self._changed_meanings(verdict.name)]
        if verdict.status == "not_attempted":
            notes += [
                f"Cell {number} seems to hold your answer, but it is a text cell, so it is never "
                "run. Change its type from Markdown to Code."
                for number, text in prose.items()
                if defines(text, verdict.name)
            ]
        return replace(verdict, notes=(*verdict.notes, *notes))

    def _redefinition(self, name: str) -> Iterator[str]:
        if len({binding.cell for binding in self._bindings[name]}) > 1:
            last = self._bindings[name][-1]
            line = next((line for line in last.source.splitlines() if name in line), "").strip()
            quoted = f", with `{line[:80]}`" if line else ""
            yield f"{last.label} defines `{name}` again{quoted}. The last definition counts."

    def _changed_meanings(self, name: str) -> Iterator[str]:
        """A function looks its globals up when it is called, which is after every cell has run."""
        users = [name]
        for user in users:
            for own in self._bindings[user][-1:]:
                for used in _looked_up_by(user, own.source):
                    if used in users or not self._bindings[used]:
                        continue
                    users.append(used)
                    *earlier, last = self._bindings[used]
                    replaces = last.time > own.time and any(b.cell != last.cell for b in earlier)
                    if last.cell != own.cell and (replaces or hasattr(builtins, used)):
                        yield (
                            f"{last.label} gives `{used}` a new meaning, and `{user}` uses it. "
                            "Choose another name there; in Jupyter, then restart the kernel."
                        )


def _looked_up_by(function: str, source: str) -> list[str]:
    waiting: list[CodeType] = []
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        inside = _code_in(compile(source, "", "exec", dont_inherit=True))
        waiting = [code for code in inside if code.co_name in (function, "<lambda>")]
    for code in waiting:
        waiting += _code_in(code)
    steps = (step for code in waiting for step in dis.get_instructions(code))
    return list(dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL"))


def _code_in(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]
