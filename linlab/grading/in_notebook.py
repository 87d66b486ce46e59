"""Checks, hints and the total, as a student meets them in a notebook."""

import functools
import secrets
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from linlab.core.alarm import interrupting_after
from linlab.grading.answer import out_of_time
from linlab.grading.judge import Judge
from linlab.grading.model import ExerciseSet
from linlab.grading.respond import Message, respond
from linlab.grading.verdicts import hint_html


class NotYet(AssertionError):
    """Fails a check cell, so that nbval and nbgrader notice, and shows one line in Jupyter."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NotebookGrader:
    """Judges the names in ``namespace``, on new inputs every time."""

    # Under `linlab check` the parent process does the judging, and check cells are passed over.
    silenced = False

    def __init__(self, load: Callable[[], ExerciseSet], namespace: dict[str, Any]) -> None:
        self._load = functools.cache(load)
        self._student = Kernel(namespace)
        self._hints_shown: Counter[str] = Counter()
        if not self.silenced:  # The sandbox hides the checks. Elsewhere, a wrong name fails here.
            self._load()

    @property
    def exercises(self) -> ExerciseSet:
        return self._load()

    def check(self, name: str) -> None:
        """Show the verdict on one task. The cell fails until the task has full marks."""
        if self.silenced:
            return
        verdict = self._judge().verdict(name)
        _display(verdict.text(), verdict.html())
        if verdict.status == "not_attempted":
            raise NotYet("Not solved yet. Write your answer in the cell above, and run that cell.")
        if not verdict.passed:
            raise NotYet(f'Not solved yet. For a hint, run grader.hint("{name}") in a new cell.')

    def hint(self, name: str) -> None:
        """Show the task's next hint; after the last one, start again from the first."""
        if self.silenced:
            return
        hints = self.exercises[name].hints
        number = self._hints_shown[name] % len(hints) + 1
        self._hints_shown[name] += 1
        more = " (run this cell again for the next)" if number < len(hints) else ""
        heading = f"Hint {number} of {len(hints)}{more}"
        _display(f"{heading}: {hints[number - 1]}", hint_html(heading, hints[number - 1]))

    def total(self) -> None:
        """Check every task, and show the marks."""
        if not self.silenced:
            report = self._judge().report()
            _display(report.text(), report.html())

    def solved(self, *names: str) -> bool:
        """Whether these tasks pass. A cell that uses their answers asks this first."""
        if self.silenced:
            return False
        judge = self._judge()
        waiting = [name for name in names if not judge.verdict(name).passed]
        if waiting:
            print(f"Run this cell again once you have solved {', '.join(waiting)}.")
        return not waiting

    def _judge(self) -> Judge:
        return Judge(self.exercises, self._student, secrets.randbits(32))


class Kernel:
    """The student's names in this process. A call that takes too long is interrupted."""

    seconds = 20.0

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def begin_task(self) -> None:
        pass

    def ask(self, request: Message) -> Message:
        started = time.monotonic()
        try:
            with interrupting_after(self.seconds):
                return respond(self.namespace, request)
        except KeyboardInterrupt:
            if time.monotonic() - started < self.seconds:
                raise NotYet("The check was interrupted.") from None
            raise out_of_time(self.seconds) from None

    def fault_in(self, name: str) -> None:
        pass


def _display(text: str, html: str) -> None:
    try:
        from IPython.display import display
    except ImportError:
        print(text)
    else:
        display({"text/plain": text, "text/html": html}, raw=True)
