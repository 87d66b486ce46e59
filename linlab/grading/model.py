"""What an exercise set is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linlab.moved import current_paths

Check = Callable[[Any, np.random.Generator], None]  # Takes an Answer, and raises Wrong.


class Wrong(Exception):
    """An answer fails a check. ``mistake`` is a short, stable name for what it looks like."""

    def __init__(self, message: str, mistake: str = "") -> None:
        super().__init__(message)
        self.mistake = mistake


@dataclass(frozen=True)
class Rule:
    """Shortcuts that a task rules out. ``functions`` are patterns for ``module.function``."""

    text: str
    functions: tuple[str, ...]

    @property
    def patterns(self) -> list[str]:
        """``functions``, with each of linlab's modules under the path that it has now."""
        named = (pattern.rpartition(".") for pattern in self.functions)
        return [now + dot + name for module, dot, name in named for now in current_paths(module)]


@dataclass(frozen=True)
class Part:
    label: str
    points: int
    check: Check


@dataclass
class Task:
    """One name for the student to define.

    Its parts are tried in order until one fails; ``independent`` parts are all tried.
    """

    name: str
    hints: Sequence[str]
    rule: Rule | None = None
    independent: bool = False
    parts: list[Part] = field(default_factory=list)

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)

    def part(self, points: int, label: str) -> Callable[[Check], Check]:
        """Decorate a check, which earns these points unless it raises ``Wrong``."""

        def add(check: Check) -> Check:
            self.parts.append(Part(label, points, check))
            return check

        return add


@dataclass
class ExerciseSet:
    name: str
    tasks: dict[str, Task] = field(default_factory=dict)

    @property
    def points(self) -> int:
        return sum(task.points for task in self.tasks.values())

    def task(
        self, name: str, hints: Sequence[str], rule: Rule | None = None, independent: bool = False
    ) -> Task:
        if name in self.tasks:
            raise ValueError(f"{self.name} already has a task called {name}")
        self.tasks[name] = Task(name, hints, rule, independent)
        return self.tasks[name]

    def __getitem__(self, name: str) -> Task:
        if name not in self.tasks:
            raise ValueError(f"{self.name} has no task {name!r}; it has {', '.join(self.tasks)}")
        return self.tasks[name]
