"""What several sets share: the rule on ready-made solvers, and fresh inputs."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import linlab as ll
from linlab.core.arrays import Array
from linlab.data import Dataset
from linlab.grading.answer import Answer
from linlab.grading.compare import Mistake
from linlab.grading.follow_through import Route
from linlab.grading.model import Rule, Wrong

Arguments = dict[str, Any]

NO_SOLVERS = Rule(
    "You may use `np.linalg.solve`, `inv` and `qr`, but not a ready-made fit or optimiser: "
    "`lstsq`, `pinv`, `polyfit` and the other fits of `numpy.polynomial`, `linregress`, "
    "`scipy.optimize`, `scipy.sparse.linalg`, scikit-learn, statsmodels, linlab's `k_fold`, or "
    "linlab's solvers and their helpers (all of `linlab.regression`, `linlab.classification` and "
    "`linlab.optim`).",
    (
        *(f"{package}.*.{name}" for package in ("numpy", "scipy") for name in ("lstsq", "pinv*")),
        "numpy.*.polyfit",
        "numpy.polynomial.*fit",
        "scipy.optimize.*",
        "scipy.*.linregress",
        "scipy.sparse.linalg.*",
        "sklearn.*",
        "statsmodels.*",
        *(f"linlab.{part}.*" for part in ("optim", "regression", "classification")),
        "linlab.selection.validation.k_fold",
    ),
)

diabetes = functools.cache(ll.data.diabetes)
breast_cancer = functools.cache(ll.data.breast_cancer)


def with_ones(X: Array) -> Array:
    return np.c_[X, np.ones(len(X))]


def weights(X: Array, y: Array) -> Array:
    """The least-squares weights for X as given."""
    return ll.least_squares(X, y, intercept=False).w


def table(rng: Generator, n: int, d: int) -> Array:
    """A well-conditioned table. A small one has whole numbers, so it can be followed by hand."""
    while True:
        X = rng.integers(-3, 6, (n, d)).astype(float) if n * d <= 16 else rng.normal(1, 2, (n, d))
        full = with_ones(X) if n > d else X
        if np.linalg.cond(full) < 25 and (X.T @ X).all() and X.sum(axis=0).all():
            return X


def regression_cases(rng: Generator, *sizes: tuple[int, int]) -> list[Arguments]:
    """X and y of several sizes, the smallest first."""
    cases = []
    for n, d in sizes or ((3, 2), (5, 3), (7, 1), (30, 6)):
        y = rng.permutation(n) + rng.integers(1, 4) if n <= 8 else rng.normal(2, 3, n)
        cases.append({"X": table(rng, n, d), "y": y.astype(float)})
    return cases


def split_case(data: Dataset, rng: Generator, test_fraction: float = 0.3) -> Arguments:
    parts = ll.split(data.X, data.y, test_fraction, seed=int(rng.integers(2**32)))
    return dict(zip(("X_train", "y_train", "X_test", "y_test"), parts, strict=True))


def require_untouched(answer: Answer) -> None:
    if answer.changed_its_arguments:
        raise Wrong(
            "After your function has run, one of the caller's arrays is different. `a -= b` and "
            "`a[i] = b` change a itself; work on a copy.",
            "changes-its-input",
        )


def margin_mistakes(from_margins: Callable[..., Any]) -> list[Mistake]:
    """The usual slips in y(w·x − t). ``from_margins`` takes the margins, and then the case."""

    def slip(name: str, advice: str, margins: Callable[..., Array]) -> Mistake:
        def gives(**case: Any) -> Any:
            X, y = case["X"], case["y"]
            w = case["w"] if "w" in case else (case["alpha"] * y) @ X
            return from_margins(margins(y, X @ w, case["t"]), **case)

        return Mistake(name, advice, gives)

    return [
        slip(
            "brackets",
            "The label multiplies the whole score, threshold included: y(w·x − t), not y(w·x) − t.",
            lambda y, heights, t: y * heights - t,
        ),
        slip(
            "adds-threshold",
            "You add t to w·x. A threshold is subtracted.",
            lambda y, heights, t: y * (heights + t),
        ),
        slip(
            "no-threshold",
            "You leave out t. The score is w·x − t.",
            lambda y, heights, t: y * heights,
        ),
        slip(
            "scores",
            "You use the scores where the margins belong. A margin is the score times the label.",
            lambda y, heights, t: heights - t,
        ),
    ]


def two_point_routes(multiplier: str, distance: str) -> list[Route]:
    """The dual of two examples at α = C, from the student's α at the top of that parabola.

    The dual is 2α − (distance · α)²/2, and a slip in either term moves its top.
    """

    def linear_term_kept(top: Any, C: Any, **case: Any) -> Any:
        return 2 * float(C) - float(C) ** 2 / top(**case)

    def curvature_kept(top: Any, C: Any, **case: Any) -> Any:
        return case[distance] ** 2 * float(C) * (top(**case) - float(C) / 2)

    return [Route([multiplier], linear_term_kept), Route([multiplier], curvature_kept)]
