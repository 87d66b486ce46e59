"""How far the lasso's objective can be above its minimum, with rounding allowed for."""

import math

import numpy as np

from linlab.core.arrays import Array, centre, column_norms, rounding
from linlab.optim import squares_bound
from linlab.optim.squares_bound import Residual


def quick_excess(
    y: Array, lam: Array | float, sizes: Array, e: Array, correlations: Array, norms: Array, n: int
) -> Array:
    """The duality gap in centred data of n rows, with each rounding error at its worst.

    ``sizes`` holds ‖w‖₁ and Σ|wⱼ|‖xⱼ‖ along its last axis. There may be a row for each of several
    lam. It needs no pass over the data, and settles well-scaled problems.
    """
    size = np.sqrt(y @ y) + sizes[..., 1]
    noise = 4 * rounding(n + len(norms)) * size
    largest = (np.abs(correlations) + noise[..., None] * norms).max(axis=-1)
    shrink = np.minimum(1.0, lam / 2 / np.where(largest > 0, largest, 1.0))
    squares = np.einsum("...i,...i", e, e)
    dual = np.maximum(shrink * (2 * e @ y - shrink * squares), 0)
    return squares + lam * sizes[..., 0] - dual + 2 * noise * size


def unpenalised_excess(X: Array, y: Array, w: Array, norms: Array, n: int) -> float:
    """The same at lam = 0, where shrinking e cannot bring its correlations within bounds."""
    size = np.sqrt(y @ y) + np.abs(w) @ norms
    share = 4 * rounding(n + len(w))
    least = squares_bound.least_singular_value(X / norms) ** 2 - share * len(w)
    slopes = np.abs((y - X @ w) @ X) / norms + share * size
    return float(slopes @ slopes / least) if least > 0 else math.inf


def intercept_excess(w: Array, x_mean: Array, y_mean: Array, n: int) -> Array:
    """What the rounding of b = mean(y) − mean(X)·w can add."""
    return n * (rounding(len(x_mean) + 2) * (np.abs(w) @ np.abs(x_mean) + abs(y_mean))) ** 2


def careful_excess(
    X: Array, y: Array, lam: float, w: Array, b: float, intercept: bool, enough: float
) -> float:
    """The bound for badly scaled data, or a lam that is lost in the correlations' rounding."""
    r = Residual.of(X, y, w, b, column_norms(X))
    penalty = lam * float(np.abs(w).sum())
    best = r.length**2 + penalty
    if penalty <= enough:  # Without the penalty, the minimum is no higher.
        best = squares_bound.excess(X, r, w, 0.0, intercept, enough - penalty) + penalty
    if best <= enough or lam == 0:
        return best
    A = centre(X, intercept)[0]
    norms = np.linalg.norm(A, axis=0)
    correlations = r.e @ A
    noise = rounding(len(A)) * r.length * norms

    def gap(slopes: Array, moved: float) -> float:
        """For a dual point within ``moved`` of e, whose correlations are the ``slopes``."""
        apart = math.hypot(moved, r.mean_share(intercept)) + r.error
        return float(apart**2 + penalty * (1 + rounding(len(w))) - 2 * slopes @ w)

    shrink = min(1.0, lam / 2 / ((np.abs(correlations) + noise).max() or 1.0))
    best = min(best, gap(shrink * (correlations - np.sign(w) * noise), (1 - shrink) * r.length))
    # Move e until the correlations of some columns are exactly right, and check the others.
    slopes = np.where(w == 0, correlations.clip(-lam / 2, lam / 2), np.sign(w) * lam / 2)
    errors = np.abs(correlations - slopes) + noise
    chosen = ((w != 0) | (np.abs(correlations) + noise > lam / 2)) & (norms > 0)
    while best > enough and chosen.any():
        least = squares_bound.least_singular_value(A[:, chosen] / norms[chosen])
        if least == 0:
            break
        moved = float(np.linalg.norm(errors[chosen] / norms[chosen])) / least
        doubtful = ~chosen & (np.abs(correlations) + noise + moved * norms > lam / 2)
        if not doubtful.any():
            return min(best, gap(slopes * chosen, moved))
        chosen |= doubtful
    return best
