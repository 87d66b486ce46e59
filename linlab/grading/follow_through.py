"""A slip costs once: a formula that follows from the student's earlier ones keeps its marks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linlab.grading.answer import Answer
from linlab.grading.compare import Mistake, compare, finite_array, formula
from linlab.grading.model import Wrong
from linlab.grading.remarks import remark
from linlab.grading.values import Case, agrees


@dataclass(frozen=True)
class Route:
    """A sound way from earlier entries to a later one: from right ones it gives the right one.

    ``gives`` takes the student's formula for each of ``sources``, as a function of its symbols,
    and then the case's symbols by name. It returns NaN where the route does not apply.
    """

    sources: Sequence[str]
    gives: Callable[..., Any]


def compare_formula(
    answer: Answer,
    key: str,
    cases: Sequence[Case],
    expected: Callable[..., Any],
    mistakes: Sequence[Mistake] = (),
    routes: Sequence[Route] = (),
    tolerance: float = 1e-7,
    otherwise: str = "",
) -> None:
    """As ``compare`` on one entry of a dict, but what one of the routes gives passes too."""
    try:
        compare(formula(answer, key), cases, expected, mistakes, tolerance, otherwise)
    except Wrong:
        route = next((r for r in routes if _follows(answer, key, cases, r, tolerance)), None)
        if route is None:
            raise
        credit(key, route.sources)


def credit(key: str, sources: Sequence[str]) -> None:
    earlier = " and ".join(f'"{source}"' for source in sources)
    remark(
        f'Your "{key}" is not the right answer, but it follows correctly from your {earlier}, so '
        "it keeps its marks. Work it out again once you have found the slip."
    )


def _follows(
    answer: Answer, key: str, cases: Sequence[Case], route: Route, tolerance: float
) -> bool:
    sources = [_Source(answer, source) for source in route.sources]
    try:
        got = np.array([_Source(answer, key)(**case) for case in cases])
        carried = np.array([route.gives(*sources, **case) for case in cases], dtype=float)
    except Wrong:
        return False
    defined = np.isfinite(carried)
    # A constant is no attempt at a formula, and would make the later step trivial.
    attempted = all(len(source.values) > 1 for source in sources) and np.ptp(got) > 0
    close = (
        agrees(*both, max(tolerance, 1e-6))
        for both in zip(got[defined], carried[defined], strict=True)
    )
    return bool(attempted and 2 * defined.sum() > len(cases) and all(close))


class _Source:
    """One of the student's formulas, and the values that it has taken."""

    def __init__(self, answer: Answer, key: str) -> None:
        self._formula = formula(answer, key)
        self.values: set[float] = set()

    def __call__(self, **symbols: Any) -> Any:
        value = finite_array(self._formula(**symbols), "The formula", 0)[()]
        self.values.add(float(value))
        return value  # numpy's float, which can be divided by zero.


def same_slip(source: str, earlier: Callable[..., Any], later: Callable[..., Any]) -> Route:
    """For one misunderstanding, which gives ``earlier`` for the source and ``later`` here."""

    def gives(theirs: Callable[..., Any], **case: Any) -> Any:
        return later(**case) if agrees(theirs(**case), earlier(**case)) else math.nan

    return Route([source], gives)


def vertex(function: Callable[[float], Any], near: float, step: float, opening: int) -> float:
    """Where the parabola through three values turns. NaN unless it opens up (1) or down (−1)."""
    below, here, above = (function(near + side * step) for side in (-1, 0, 1))
    curvature = below - 2 * here + above
    if not opening * curvature > 1e-13 * abs(here):
        return math.nan
    return float(near - step * (above - below) / (2 * curvature))
