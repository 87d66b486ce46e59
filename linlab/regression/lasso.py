"""The lasso at one value of lam."""

import numpy as np
from numpy.typing import ArrayLike

from linlab.core import threads
from linlab.core.arrays import centre
from linlab.core.certificates import GapCertificate, warn_unless_converged
from linlab.core.columns import column_names
from linlab.core.fits import LinearFit
from linlab.core.inputs import non_negative, positive, regression_data, whole_number
from linlab.core.steps import Steps
from linlab.optim import coordinate_descent, refined_qr, squares_bound
from linlab.optim.columns import Columns
from linlab.optim.lasso_bounds import evidence
from linlab.regression.lasso_certificate import careful_excess, intercept_excess, quick_excess
from linlab.regression.stationarity import SCALING_ADVICE


def lasso(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    intercept: bool = True,
    tol: float = 1e-10,
    max_iter: int = 10_000,
) -> LinearFit:
    """Minimise ‖y − Xw − b‖² + lam‖w‖₁ by coordinate descent. The intercept is not penalised.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n numbers to predict, one for each example.
    :param lam: The penalty's strength, at least 0. A larger one tends to set more weights to zero.
    :param intercept: ``False`` fixes b at 0.
    :param tol: It stops once the duality gap is at most tol·‖y‖², with y centred if there is an
        intercept.
    :param max_iter: The most sweeps over the weights. After them it gives up, with a warning.
    :returns: A ``LinearFit``. The weights of the features that it leaves out are exactly 0.

    >>> ll.lasso([[1, 1], [2, 1], [3, 1]], [1, 2, 2], lam=8, intercept=False).w
    array([0.5, 0. ])
    """
    names = column_names(X)
    X, y = regression_data(X, y)
    lam = non_negative(lam, "lam")
    tol = positive(tol, "tol")
    max_iter = whole_number(max_iter, "max_iter", least=1)
    steps = Steps()
    with threads.suited_to(X.size):
        columns, x_mean = Columns.of(X, intercept)
        y_centred, y_mean = centre(y, intercept)
        target = tol * float(y_centred @ y_centred)
        if lam == 0:
            w = refined_qr.solve(centre(X, intercept)[0], y_centred)[0]
            found = evidence(columns, y_centred, lam, w)
        else:
            w, found = coordinate_descent.minimise(columns, y_centred, lam, target, max_iter, steps)
        b = float(y_mean - x_mean @ w)
        limit = target + squares_bound.allowed(found.primal, y, intercept)
        sizes = np.array([np.abs(w).sum(), np.abs(w) @ columns.norms])
        quick = quick_excess(
            y_centred, lam, sizes, found.e, found.correlations, columns.norms, len(y)
        )
        excess = float(quick + intercept_excess(w, x_mean, y_mean, len(y)))
        if not excess <= limit:
            excess = min(excess, careful_excess(X, y, lam, w, b, intercept, limit))
    certificate = GapCertificate(found.primal, "duality gap", found.gap, target, found.dual)
    certificate = certificate.bounded(excess, limit, noisy=found.gap <= target or lam == 0)
    advice = SCALING_ADVICE if certificate.undecided else "Raise max_iter or tol, or standardise X."
    warn_unless_converged(certificate, "lasso", advice)
    method = f"Lasso, lam = {lam:.4g}"
    return LinearFit(method, w, b, certificate, columns=names, steps=steps.taken)
