"""The lasso at every value of lam."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linlab.core import threads
from linlab.core.arrays import Array, centre, column_norms
from linlab.core.certificates import Certificate, warn_unless_converged
from linlab.core.fits import Result
from linlab.core.inputs import non_negative, regression_data
from linlab.optim import homotopy, squares_bound
from linlab.optim.lasso_bounds import bounds
from linlab.regression.lasso_certificate import (
    careful_excess,
    intercept_excess,
    quick_excess,
    unpenalised_excess,
)
from linlab.regression.stationarity import SCALING_ADVICE

_TOLERANCE = 1e-8
_KNOTS_AT_ONCE = 48


@dataclass(frozen=True, eq=False, repr=False)
class LassoPath(Result):
    """The knots ``lams``, falling to 0, with a row of ``w`` and an entry of ``b`` for each.

    Between two knots the weights move in a straight line. The ``certificate`` is that of the
    knot with the largest duality gap.
    """

    lams: Array
    w: Array
    b: Array
    certificate: Certificate

    def at(self, lam: float) -> Array:
        """The weights for any lam.

        :param lam: The penalty's strength, at least 0. From the first knot upwards, every weight is
            0.
        :returns: The d weights of the lasso at that lam, without the intercept.
        """
        lam = non_negative(lam, "lam")
        return np.array([np.interp(lam, self.lams[::-1], weight[::-1]) for weight in self.w.T])

    @property
    def entry_order(self) -> list[int]:
        """The columns, counted from 0, in the order in which their weights first leave zero."""
        used = self.w != 0
        return [int(j) for j in np.argsort(used.argmax(axis=0), kind="stable") if used[:, j].any()]

    def _summary(self) -> tuple[str, dict[str, Any]]:
        rows = {"lams": self.lams, "entry_order": np.array(self.entry_order)}
        return f"Lasso path with {len(self.lams)} knots", {**rows, "certificate": self.certificate}


def lasso_path(X: ArrayLike, y: ArrayLike, intercept: bool = True) -> LassoPath:
    """Return the exact, piecewise-linear path of the lasso's weights.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n numbers to predict, one for each example.
    :param intercept: ``False`` fixes b at 0.
    :returns: A ``LassoPath``, with the weights at each lam where a feature enters or leaves.

    >>> path = ll.lasso_path([[1, 1], [2, 1], [3, 1]], [1, 2, 2], intercept=False)
    >>> path.lams.round(9)
    array([22.,  1.,  0.])
    """
    given = regression_data(X, y)
    X, x_mean = centre(given[0], intercept)
    y, y_mean = centre(given[1], intercept)
    tolerance = _TOLERANCE * float(y @ y)
    with threads.suited_to(X.size):
        short_X, short_y = homotopy.shortened(X, y)
        norms = column_norms(short_X)
        lams, w = homotopy.knots(short_X, short_y, len(X))
        b = y_mean - w @ x_mean
        primal, dual, excess = _knot_bounds(short_X, short_y, norms, lams, w, len(X))
        limit = tolerance + squares_bound.allowed(0.0, given[1], intercept)
        if lams[-1] == 0:
            excess[-1] = min(excess[-1], unpenalised_excess(short_X, short_y, w[-1], norms, len(X)))
        excess += intercept_excess(w, x_mean, y_mean, len(X))
        for k in np.flatnonzero(~(excess <= limit))[::-1]:
            excess[k] = careful_excess(*given, lams[k], w[k], b[k], intercept, limit)
            if not excess[k] <= limit:
                break
        if len(short_X) < len(X) and len(lams) > 1:
            # One late knot is tried on the data as they came, which tests the shortening too.
            late = _knot_bounds(X, y, norms, lams[-2:-1], w[-2:-1], len(X))
            primal, dual = np.append(primal, late[0]), np.append(dual, late[1])
    worst = np.argmax(primal - dual)
    gap = max(float(primal[worst] - dual[worst]), 0.0)
    certificate = Certificate(float(primal[worst]), "largest duality gap", gap, tolerance)
    certificate = certificate.bounded(excess.max(), limit, noisy=True)
    warn_unless_converged(certificate, "lasso_path", SCALING_ADVICE)
    return LassoPath(lams, w, b, certificate)


def _knot_bounds(X: Array, y: Array, norms: Array, lams: Array, w: Array, n: int) -> Array:
    """Three rows: the objective, its lower bound, and the excess at each knot."""
    used = np.flatnonzero(w.any(axis=0)) if len(X) < len(norms) else slice(None)
    w = w[:, used]
    residuals = y - w @ X[:, used].T
    sizes = np.column_stack([np.abs(w).sum(axis=1), np.abs(w) @ norms[used]])
    found = np.empty((3, len(w)))
    for start in range(0, len(w), _KNOTS_AT_ONCE):
        some = slice(start, start + _KNOTS_AT_ONCE)
        e = residuals[some]
        correlations = e @ X
        found[:2, some] = bounds(y, lams[some], w[some], e, correlations, norms, used)
        found[2, some] = quick_excess(y, lams[some], sizes[some], e, correlations, norms, n)
    return found
