"""Run a task's checks against an answer, wherever that answer lives."""

import zlib
from dataclasses import replace
from typing import Protocol

import numpy as np

from linlab.grading.answer import Answer, Shortcut, Stop
from linlab.grading.model import ExerciseSet, Task, Wrong
from linlab.grading.respond import Message
from linlab.grading.verdicts import Finding, Report, Verdict


class Student(Protocol):
    """A notebook's names, in this kernel or in a child process."""

    def begin_task(self) -> None:
        """Start the clock afresh."""

    def ask(self, request: Message) -> Message: ...

    def fault_in(self, name: str) -> Stop | None:
        """What went wrong, if anything, in a cell that should have defined this name."""


class Judge:
    """Judges each task once. The same seed gives the same inputs, in any order of tasks.

    An exception from a check is the grader's fault, so it propagates and never becomes a mark.
    """

    def __init__(self, exercises: ExerciseSet, student: Student, seed: int) -> None:
        self.exercises = exercises
        self.student = student
        self.seed = seed
        self._verdicts: dict[str, Verdict] = {}

    def report(self) -> Report:
        return Report(self.exercises.name, tuple(map(self.verdict, self.exercises.tasks)))

    def verdict(self, name: str) -> Verdict:
        if name not in self._verdicts:
            self.student.begin_task()
            answer = Answer(self.exercises[name], self.student.ask)
            self._verdicts[name] = self._with_causes(self._marked(answer), answer)
        return self._verdicts[name]

    def _marked(self, answer: Answer) -> Verdict:
        task = answer.task
        findings: list[Finding] = []
        failures: list[Wrong | Stop] = []
        for number, part in enumerate(task.parts):
            if failures and not (task.independent and isinstance(failures[-1], Wrong)):
                findings.append(Finding(part.label, None))
                continue
            try:
                with np.errstate(all="ignore"):  # Answers may hold NaN, or overflow.
                    part.check(answer, _generator(self.seed, task, number))
                findings.append(Finding(part.label, True))
            except Shortcut as shortcut:
                return _forfeited(task, shortcut)
            except (Wrong, Stop) as failure:
                failures.append(failure)
                findings.append(Finding(part.label, False, str(failure)))
        if failures and answer.ignores_its_input:
            text = (
                "Your function returns the same thing whatever it is given. The checks draw new "
                "inputs each time, so it has to compute its result."
            )
            return _forfeited(task, Shortcut(text, "hard-coded"))
        score = sum(part.points for part, f in zip(task.parts, findings, strict=True) if f.held)
        mistakes = tuple(f.mistake for f in failures if isinstance(f, Wrong) and f.mistake)
        verdict = Verdict(
            task.name, score, task.points, _status(score, failures), tuple(findings), (), mistakes
        )
        if verdict.status == "not_attempted":
            return replace(verdict, findings=(), notes=(str(failures[-1]),))
        stops = [failure for failure in failures if isinstance(failure, Stop)]
        undefined = [stop.undefined for stop in stops if stop.undefined]
        faults = list(filter(None, map(self.student.fault_in, undefined)))
        return _stopped_by(replace(verdict, notes=tuple(map(str, faults))), stops + faults)

    def _with_causes(self, verdict: Verdict, answer: Answer) -> Verdict:
        """Point to a broken cell, or to an earlier task, where that is the likelier cause."""
        if verdict.passed:
            return verdict
        fault = self.student.fault_in(verdict.name)
        verdict = _stopped_by(verdict, [fault] if fault else [])
        if fault and verdict.status == "not_attempted":
            return replace(verdict, status=fault.status, notes=(str(fault),))
        names = list(self.exercises.tasks)
        earlier = [name for name in names[: names.index(verdict.name)] if name in answer.called]
        notes = [
            f"This calls your `{name}`, which does not pass its own check yet. Start there."
            for name in earlier
            if not self.verdict(name).passed
        ]
        return replace(verdict, notes=(*verdict.notes, *([str(fault)] if fault else []), *notes))


def _stopped_by(verdict: Verdict, stops: list[Stop]) -> Verdict:
    absent = tuple(stop.absent_module for stop in stops if stop.absent_module)
    refused = verdict.refused or any(stop.refused for stop in stops)
    return replace(verdict, absent_modules=verdict.absent_modules + absent, refused=refused)


def _generator(seed: int, task: Task, part: int) -> np.random.Generator:
    return np.random.default_rng([seed, zlib.crc32(task.name.encode()), part])


def _forfeited(task: Task, shortcut: Shortcut) -> Verdict:
    return Verdict(task.name, 0, task.points, "failed", (), (str(shortcut),), (shortcut.mistake,))


def _status(score: int, failures: list[Wrong | Stop]) -> str:
    if not failures:
        return "passed"
    status = failures[-1].status if isinstance(failures[-1], Stop) else "failed"
    return "partial" if score and status != "timeout" else status
