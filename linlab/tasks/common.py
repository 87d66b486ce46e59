"""What several sets share: the rule on ready-made solvers, and fresh inputs."""

import functools
from typing import Any

import numpy as np
from numpy.random import Generator

import linlab as ll
from linlab.core.arrays import Array
from linlab.data import Dataset
from linlab.grading.answer import Answer
from linlab.grading.model import Rule, Wrong

Arguments = dict[str, Any]

NO_SOLVERS = Rule(
    "You may use `np.linalg.solve`, `inv` and `qr`, but not `lstsq`, `pinv`, `polyfit`, "
    "scikit-learn or linlab's solvers.",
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
