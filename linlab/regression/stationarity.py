"""The certificate of least squares and ridge: at their optimum, the gradient is zero."""

import numpy as np

from linlab.core.arrays import Array, column_norms
from linlab.core.certificates import Certificate

TOLERANCE = 1e-10
SCALING_ADVICE = "Standardise the columns of X."


def certify(X: Array, y: Array, w: Array, b: float, lam: float, intercept: bool) -> Certificate:
    """Measure the gradient's largest entry against the size of the terms that cancel in it."""
    e = y - X @ w - b
    norms = column_norms(X)
    root_n = np.sqrt(len(X))
    size = np.linalg.norm(y) + norms @ np.abs(w) + root_n * abs(b) or 1.0
    slopes = np.abs(X.T @ e - lam * w) / (norms * size + lam * np.abs(w))
    intercept_slope = abs(e.sum()) / (root_n * size) if intercept else 0.0
    return Certificate(
        objective=float(e @ e + lam * w @ w),
        measure="relative gradient",
        value=float(max(slopes.max(), intercept_slope)),
        tolerance=TOLERANCE,
    )
