"""A page's cells, run from top to bottom with new names, as ``linlab check`` would run them."""

import builtins
import contextlib
import contextvars
import io
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any

from linlab.browser import deferral
from linlab.browser.patches import Patches
from linlab.grading.answer import Stop
from linlab.grading.in_notebook import NotebookGrader
from linlab.grading.respond import Message, respond
from linlab.runner import cells, statements
from linlab.runner.cells import Fault, Statement
from linlab.runner.history import History
from linlab.runner.shell import Shell

Tell = Callable[[Message], None]

MOST_OUTPUT = 10_000
# `linlab check` hides the checks from a notebook, and has no way into a browser.
_HIDDEN = ("linlab.tasks.", "linlab.browser", "js.", "pyodide", "_pyodide")


class Student:
    """A browser cannot interrupt Python. So each step is announced before it starts, the page ends
    the worker if one takes too long, and the next run has that step among its ``halts``.
    """

    def __init__(self, halts: Mapping[str, Stop], tell: Tell) -> None:
        self._halts = halts
        self._tell = tell
        self._asked: Counter[str] = Counter()
        self._deferral = None if "sympy" in sys.modules else deferral.Deferral()
        self._patches = Patches()
        self._context = contextvars.Context()  # Holds np.seterr and numpy's print options.
        self._notebook = ModuleType("__main__")
        self._folder = tempfile.mkdtemp()
        self.output = _Output(tell)
        self.faults: list[Fault] = []
        self.history = History()
        self._shell = Shell(vars(self._notebook))
        own = {"__import__": self._import, "display": _display}
        vars(self._notebook)["__builtins__"] = {**vars(builtins), **own}

    @property
    def needs_sympy(self) -> bool:
        return bool(self._deferral and self._deferral.needed)

    def run(self, sources: Mapping[int, str], shown: int | None, live: bool) -> None:
        """Only the ``shown`` cell prints. If ``live``, its ``grader`` works as in a notebook."""
        statements.repeat_chance()
        for item in cells.statements(sources):
            self.output.is_open = item.cell == shown
            NotebookGrader.silenced = not (live and item.cell == shown)
            if isinstance(item, Fault):
                self.faults.append(item)
            elif cause := self._run(item, item.cell == shown):
                self.faults.append(Fault(item.cell, item.text, cause))
            if self.needs_sympy:
                break
        NotebookGrader.silenced = True
        self._patches.take_off()

    def begin_task(self) -> None:
        self._tell({"event": "clock"})

    def ask(self, request: Message) -> Message:
        self._asked[request["name"]] += 1
        step = f"{request['name']}#{self._asked[request['name']]}"
        if step in self._halts:
            raise self._halts[step]
        self._tell({"event": "step", "step": step})
        with self._patches.applied():
            return self._as_the_student(respond, vars(self._notebook), request)

    def fault_in(self, name: str) -> Stop | None:
        return cells.fault_in(self.faults, name)

    def close(self) -> None:
        self._patches.take_off()
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(self._folder):
                del sys.modules[name]
        shutil.rmtree(self._folder, ignore_errors=True)

    def _run(self, statement: Statement, is_shown: bool) -> Stop | None:
        request = {**statement.request, "echo": is_shown}
        step = f"{statement.cell}:{request['statement']}"
        if halt := self._halts.get(step):
            return statement.halted(halt)
        node, names = statements.node_of(request), vars(self._notebook)
        if self._deferral and not is_shown and self._deferral.defer(node, names):
            return None
        self._tell({"event": "clock"})
        self._tell({"event": "step", "step": step})
        reply = self._as_the_student(statements.run, self._shell, request)
        return statement.recorded(reply, self.history)

    def _as_the_student(self, action: Callable[..., Message], *arguments: Any) -> Message:
        with self._surroundings():
            return self._context.run(action, *arguments)

    @contextlib.contextmanager
    def _surroundings(self) -> Iterator[None]:
        before = sys.modules["__main__"], sys.path, sys.stdin, sys.stdout, sys.stderr
        depth = sys.getrecursionlimit()
        sys.modules["__main__"], sys.path = self._notebook, [self._folder, *sys.path]
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.output, self.output
        try:
            with contextlib.chdir(self._folder), warnings.catch_warnings():
                yield
        finally:
            sys.modules["__main__"], sys.path, sys.stdin, sys.stdout, sys.stderr = before
            sys.setrecursionlimit(depth)

    def _import(
        self, name: str, scope: Any = None, local: Any = None, parts: Any = (), level: int = 0
    ) -> Any:
        if self._deferral and name.partition(".")[0] in deferral.PACKAGES:
            self._deferral.need()
        for path in [name, *(f"{name}.{part}" for part in parts or ())]:
            is_module = path == name or path in sys.modules
            if is_module and f"{path}.".startswith(_HIDDEN) and path != "linlab.tasks":
                raise PermissionError(f"an answer cannot import {path}")
        return builtins.__import__(name, scope, local, parts, level)


class _Output(io.TextIOBase):
    """Sends what is printed at once, so that it is not lost if the worker has to be ended."""

    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._room = MOST_OUTPUT
        self.is_open = False

    def write(self, text: str) -> int:
        if self.is_open and self._room >= 0 and text:
            shown = text[: self._room]
            self._room -= len(text)
            if self._room < 0:
                shown += f"\n… Only the first {MOST_OUTPUT:,} characters are shown."
            self._tell({"event": "output", "text": shown})
        return len(text)


def _display(*values: Any, **_: Any) -> None:
    for value in values:
        print(repr(value))
