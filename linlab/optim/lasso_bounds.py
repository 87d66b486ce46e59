"""The lasso objective ‖y − Xw‖² + lam‖w‖₁, and a value that no weights can get below.

Any θ with every |xⱼ·θ| ≤ lam/2 gives the bound 2θ·y − θ·θ. The residual e, shrunk until it
qualifies, is such a θ, and at the optimum it makes the bound tight.
"""

from typing import NamedTuple

import numpy as np

from linlab.core.arrays import EPS, Array
from linlab.optim.columns import Columns

_ALL = slice(None)


class Evidence(NamedTuple):
    """The objective and its bound, with the residual e and the correlations Xᵀe behind them."""

    primal: float
    dual: float
    e: Array
    correlations: Array

    @property
    def gap(self) -> float:
        return max(self.primal - self.dual, 0.0)


def evidence(X: Columns, y: Array, lam: float, w: Array) -> Evidence:
    """From the data and w alone."""
    e, correlations = X.residual(y, w)
    primal, dual = bounds(y, lam, w, e, correlations, X.norms)
    return Evidence(float(primal), float(dual), e, correlations)


def bounds(
    y: Array,
    lam: Array | float,
    w: Array,
    e: Array,
    correlations: Array,
    norms: Array,
    used: Array | slice = _ALL,
) -> tuple[Array, Array]:
    """The objective and its bound, from correlations = Xᵀe and the lengths of X's columns.

    With a row of w, e and correlations for each of several lam, there is a result for each. The
    weights are those of the ``used`` columns, and the others are zero.
    """
    sizes = np.abs(w)
    # Without this allowance for rounding, a tiny lam could never be certified.
    noise = 4 * EPS * (np.sqrt(y @ y) + sizes @ norms[used])
    excess = np.abs(correlations)
    excess -= noise[..., None] * norms
    largest = excess.max(axis=-1)
    feasible = largest <= lam / 2
    shrink = np.where(feasible, 1.0, lam / 2 / np.where(feasible, 1.0, largest))
    squares = np.einsum("...i,...i", e, e)
    return squares + lam * sizes.sum(axis=-1), shrink * (2 * e @ y - shrink * squares)
