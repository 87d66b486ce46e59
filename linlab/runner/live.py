"""A notebook's running kernel: which cells it has run, and what each of them did."""

import functools
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linlab.grading.answer import Stop, explain
from linlab.grading.discrepancy import Discrepancy
from linlab.grading.in_notebook import Kernel, NotYet
from linlab.grading.judge import Judge
from linlab.grading.respond import Message, describe
from linlab.grading.verdicts import Report, Verdict
from linlab.runner import rehearsal
from linlab.runner.history import History, rebound
from linlab.runner.notebooks import defines
from linlab.runner.rehearsal import CellRun

Private = Callable[[], list[Path]]


def kernel_for(namespace: dict[str, Any], private: Private) -> Kernel:
    """``private`` lists what a notebook cannot read when it is marked."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell is None or shell.user_ns is not namespace:
        return Kernel(namespace)
    return _kernel_of(shell, private)


@dataclass(frozen=True)
class _Failure:
    source: str
    bound: list[str]
    cause: Stop


class LiveKernel(Kernel):
    def __init__(self, shell: Any, private: Private) -> None:
        super().__init__(shell.user_ns)
        self._shell = shell
        self._private = private
        self._history = History()
        self._before = dict(self.namespace)
        self._failures: dict[object, _Failure] = {}
        self._deleted: set[str] = set()
        earlier = shell.history_manager.input_hist_raw[1:-1]
        self._runs = [CellRun(None, source, 0.0) for source in earlier]
        shell.events.register("post_run_cell", self._note_run)

    def ask(self, request: Message) -> Message:
        # The name still has its old value, which the notebook can no longer produce.
        return {"missing": True} if self.fault_in(request["name"]) else super().ask(request)

    def fault_in(self, name: str) -> Stop | None:
        own = self._history.cell_of(name)
        for cell, failure in self._failures.items():
            is_its_cell = cell == own or (own is None and defines(failure.source, name))
            if is_its_cell and name not in failure.bound:
                return failure.cause
        return None

    def explained(self, verdict: Verdict) -> Verdict:
        is_blank = verdict.status == "not_attempted"
        return self._history.explained(
            verdict, rehearsal.saved_prose(self.namespace) if is_blank else {}
        )

    def fail(self, message: str) -> None:
        """Show an error without raising it: nbval and nbgrader fail it, but Run All goes on."""
        self._shell.showtraceback((NotYet, NotYet(message), None))

    def when_marked(self, report: Report, judge: Judge) -> Discrepancy | None:
        self._note_deletions()
        runs = [run for run in self._runs if run.id not in self._deleted]
        return rehearsal.compare(report, judge, self.namespace, runs, self._deleted, self._private)

    def _note_run(self, result: Any) -> None:
        if result is None or not result.info.store_history:
            return
        source, cell_id = result.info.raw_cell, self._note_deletions()
        self._runs.append(CellRun(cell_id, source, time.time()))
        # Where cells have no ids, one that begins as another did is taken to be that one.
        cell = cell_id or source.partition("\n")[0]
        label = f"The cell that ran as [{result.execution_count}]"
        bound = rebound(self._before, self.namespace)
        self._before = dict(self.namespace)
        self._history.record(cell, label, source, bound)
        self._failures.pop(cell, None)
        if error := result.error_before_exec or result.error_in_exec:
            cause = f"{label} failed, with {explain(describe(error, self.namespace))}"
            self._failures[cell] = _Failure(source, bound, Stop("error", cause))

    def _note_deletions(self) -> str | None:
        """JupyterLab sends these with each cell that it runs. Return that cell's id."""
        metadata = getattr(self._shell, "parent_header", {}).get("metadata") or {}
        self._deleted.update(metadata.get("deletedCells", ()))
        self._deleted.discard(cell_id := metadata.get("cellId"))
        for cell in self._deleted:
            self._failures.pop(cell, None)
        return cell_id


@functools.cache
def _kernel_of(shell: Any, private: Private) -> LiveKernel:
    """One for each shell, however often the notebook's first cell is run."""
    return LiveKernel(shell, private)
