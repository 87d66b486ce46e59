"""What the class report says about one set, gathered a notebook at a time."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from linlab.grading.model import ExerciseSet
from linlab.grading.verdicts import Report, Verdict

_MOST_BARS, _MOST_MISTAKES = 13, 10


@dataclass
class SetStatistics:
    exercises: ExerciseSet
    scores: list[int] = field(default_factory=list)
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)
    task_totals: Counter[str] = field(default_factory=Counter)
    _mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    _examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, report: Report) -> None:
        self.scores.append(report.score)
        for verdict in report.verdicts:
            self.statuses[verdict.name, verdict.status] += 1
            self.task_totals[verdict.name] += verdict.score
            for mistake in dict.fromkeys(verdict.mistakes):
                self._mistakes[verdict.name, mistake] += 1
                self._examples.setdefault((verdict.name, mistake), _advice(verdict, mistake))

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def distribution(self) -> list[tuple[str, int]]:
        """Each range of scores, and how many fell in it. Full marks have a bar to themselves."""
        most = self.exercises.points
        width = max(1, -(-most // (_MOST_BARS - 1)))
        spans = [range(max(0, top - width), top) for top in range(most, 0, -width)][::-1]
        counts = Counter(self.scores)
        return [
            (
                f"{span[0]}–{span[-1]}" if len(span) > 1 else str(span[0]),
                sum(counts[s] for s in span),
            )
            for span in [*spans, range(most, most + 1)]
        ]

    @property
    def commonest_mistakes(self) -> list[tuple[str, str, int, str]]:
        """The task, the mistake, how many made it, and what one of them was told."""
        commonest = self._mistakes.most_common(_MOST_MISTAKES)
        return [(*key, count, self._examples[key]) for key, count in commonest]


def doubts(report: Report) -> list[str]:
    """Reasons why a mark might be lower than the student's understanding deserves."""
    if all(verdict.status == "not_attempted" for verdict in report.verdicts):
        return ["no task was attempted: is it the blank notebook?"]
    slow = [v.name for v in report.verdicts if v.status == "timeout"]
    refused = [v.name for v in report.verdicts if v.refused]
    absent = [v.name for v in report.verdicts if v.absent_modules]
    causes = {
        "ran out of time": slow,
        "needed another file, process or the network": refused,
        "needed a package that is not installed here": absent,
    }
    return [f"{', '.join(names)} {cause}" for cause, names in causes.items() if names]


def _advice(verdict: Verdict, mistake: str) -> str:
    """A diagnosis is the last line of what a failed part says."""
    said = [f.detail for f in verdict.findings if f.held is False] or list(verdict.notes)
    return said[min(verdict.mistakes.index(mistake), len(said) - 1)].rpartition("\n")[2]
