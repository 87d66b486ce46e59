"""Tiny support vector classifiers in exact fractions, by trying each case for each example."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import numpy as np

from linlab.classification.svm_fit import Problem
from linlab.classification.svm_primal import NotSeparableError
from linlab.core.arrays import Array
from linlab.kernels import Kernel, Polynomial
from linlab.kernels.solving import LINEAR

MOST_EXAMPLES = 9


@dataclass(frozen=True, repr=False)
class ExactSVM:
    """A solution in fractions. Every t in ``t_range`` is optimal; ``w`` is None unless linear."""

    w: tuple[Fraction, ...] | None
    t_range: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    objective: Fraction

    @property
    def t(self) -> Fraction:
        """The middle of ``t_range``."""
        return (self.t_range[0] + self.t_range[1]) / 2

    def __repr__(self) -> str:
        low, high = self.t_range
        rows = {
            "w": self.w and "(" + ", ".join(map(str, self.w)) + ")",
            "t": str(low) if low == high else f"any from {low} to {high}",
            "alpha": "(" + ", ".join(map(str, self.alpha)) + ")",
            "objective": str(self.objective),
        }
        return "\n".join(["Exact SVM", *(f"  {k:<9}  {v}" for k, v in rows.items() if v)])


def svc_exact(X: Any, y: Any, C: Any = 1, kernel: Kernel = LINEAR) -> ExactSVM:
    """Solve for up to nine examples, with a linear or polynomial kernel. 0.1 is read as 1/10.

    :param X: The examples, a row each. Entries may be whole numbers, decimals or fractions.
    :param y: The n labels, with exactly two values of any kind. The larger is the positive class.
    :param C: The cost of a unit of slack, above 0. ``math.inf`` is the hard margin, and raises
        ``NotSeparableError`` if there is none.
    :param kernel: ``Linear`` or ``Polynomial``, whose values on fractions are fractions.
    :returns: An ``ExactSVM``, with ``w``, ``t``, ``alpha`` and the ``objective`` as fractions.

    >>> print(ll.svc_exact(*ll.data.four_points(), C=0.1).t)
    9/20
    """
    problem = Problem.of(X, y, C, kernel, tol=1)
    n = len(problem.y)
    if n > MOST_EXAMPLES:
        raise ValueError(f"X has {n} rows, and svc_exact takes at most {MOST_EXAMPLES}; use svc")
    points = np.vectorize(_fraction, otypes=[object])(np.array(X, dtype=object).reshape(n, -1))
    K = points @ points.T
    signs = problem.y.astype(int).astype(object)
    if isinstance(kernel, Polynomial):
        K = (K + _fraction(kernel.c)) ** kernel.degree
    elif not problem.linear:
        raise ValueError(f"kernel {kernel} has no exact values; use Linear or Polynomial")
    cap = _fraction(C) if math.inf > problem.C else None
    for free in (subset for size in range(n + 1) for subset in combinations(range(n), size)):
        for held in product(
            [Fraction(0)] if cap is None else [Fraction(0), cap], repeat=n - len(free)
        ):
            beta = _stationary(K, signs, list(free), held)
            if beta is not None and (t_range := _thresholds(K, signs, beta, cap)):
                w = tuple(points.T @ beta) if problem.linear else None
                return ExactSVM(w, t_range, tuple(beta * signs), beta @ signs - beta @ K @ beta / 2)
    raise NotSeparableError


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value)) if isinstance(value, bool | np.bool_) else Fraction(str(value))


def _stationary(K: Array, y: Array, free: list[int], held: tuple[Fraction, ...]) -> Array | None:
    """The β = yα that puts the free examples on their margins, given α for the others."""
    beta = np.full(len(y), Fraction(0), dtype=object)
    rest = [i for i in range(len(y)) if i not in free]
    beta[rest] = np.array(held, dtype=object) * y[rest]
    if not free:
        return beta if beta.sum() == 0 else None
    rows = [[*K[i, free], -1, y[i] - K[i] @ beta] for i in free] + [
        [*[1] * len(free), 0, -beta.sum()]
    ]
    system = np.vectorize(Fraction, otypes=[object])(np.array(rows, dtype=object))
    for column in range(len(system)):  # Gauss–Jordan elimination.
        pivots = column + np.flatnonzero(system[column:, column])
        if len(pivots) == 0:
            return None
        pivot_row = system[pivots[0]] / system[pivots[0], column]
        system[pivots[0]] = system[column]
        system -= np.outer(system[:, column], pivot_row)
        system[column] = pivot_row
    beta[free] = system[:-1, -1]
    return beta


def _thresholds(
    K: Array, y: Array, beta: Array, C: Fraction | None
) -> tuple[Fraction, Fraction] | None:
    """The interval of t for which the KKT conditions hold, if there is one."""
    alpha = beta * y
    if min(alpha) < 0 or (C is not None and max(alpha) > C):
        return None
    candidates = K @ beta - y
    below_cap = alpha != C
    used = alpha > 0
    floor = max(candidates[np.where(y > 0, used, below_cap)])
    ceiling = min(candidates[np.where(y > 0, below_cap, used)])
    return (floor, ceiling) if floor <= ceiling else None
