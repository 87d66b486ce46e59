"""The certificate of least squares and ridge: at their optimum, the gradient is zero."""

import numpy as np

from linlab.core.arrays import Array, column_norms
from linlab.core.certificates import Certificate
from linlab.optim import squares_bound

TOLERANCE = 1e-10
SCALING_ADVICE = (
    "Scale the columns of X, for example with ll.standardise, and drop any that others determine."
)


def certify(X: Array, y: Array, w: Array, b: float, lam: float, intercept: bool) -> Certificate:
    """Measure the gradient's largest entry against the size of the terms that cancel in it.

    With nearly dependent columns a small gradient is not enough, so bound the objective too.
    """
    norms = column_norms(X)
    residual = squares_bound.Residual.of(X, y, w, b, norms)
    e = residual.e
    root_n = np.sqrt(len(X))
    size = np.linalg.norm(y) + norms @ np.abs(w) + root_n * abs(b) or 1.0
    slopes = np.abs(X.T @ e - lam * w) / (norms * size + lam * np.abs(w))
    intercept_slope = abs(e.sum()) / (root_n * size) if intercept else 0.0
    objective = float(e @ e + lam * w @ w)
    limit = squares_bound.allowed(objective, y, intercept)
    return Certificate(
        objective=objective,
        measure="relative gradient",
        value=float(max(slopes.max(), intercept_slope)),
        tolerance=TOLERANCE,
    ).bounded(squares_bound.excess(X, residual, w, lam, intercept, limit), limit, noisy=True)
