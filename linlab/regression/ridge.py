"""Ridge regression."""

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import Array, centre, column_norms
from linlab.core.certificates import warn_unless_converged
from linlab.core.fits import LinearFit
from linlab.core.inputs import non_negative, regression_data
from linlab.optim import refined_qr
from linlab.regression.stationarity import SCALING_ADVICE, certify


def ridge(X: ArrayLike, y: ArrayLike, lam: float, intercept: bool = True) -> LinearFit:
    """Minimise ‖y − Xw − b‖² + lam‖w‖². The intercept b is not penalised.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n numbers to predict, one for each example.
    :param lam: The penalty's strength, at least 0. A larger one shrinks the weights more.
    :param intercept: ``False`` fixes b at 0.
    :returns: A ``LinearFit``, with the d weights ``w`` and the intercept ``b``.

    >>> ll.ridge([1, 2, 3], [1, 2, 2], lam=2).w
    array([0.25])
    """
    X, y = regression_data(X, y)
    lam = non_negative(lam, "lam")
    if lam == 0:
        w, b, _ = refined_qr.solve(X, y, intercept)
    else:
        X_centred, x_mean = centre(X, intercept)
        y_centred, y_mean = centre(y, intercept)
        w = _solve(X_centred, y_centred, lam)
        b = float(y_mean - x_mean @ w)
    certificate = certify(X, y, w, b, lam, intercept)
    warn_unless_converged(certificate, "ridge", SCALING_ADVICE)
    return LinearFit(f"Ridge, lam = {lam:.4g}", w, b, certificate)


def _solve(X: Array, y: Array, lam: float) -> Array:
    """Ridge is least squares on d extra rows, each of which asks one weight to be zero."""
    n, d = X.shape
    if d <= n:
        stacked = np.vstack([X, np.sqrt(lam) * np.eye(d)])
        return refined_qr.solve(stacked, np.append(y, np.zeros(d)))[0]
    # The solution lies in the row space, which has only n dimensions.
    order = np.argsort(-column_norms(X))  # QR is accurate with large rows first.
    Q, R = np.linalg.qr(X.T[order])
    return (Q @ _solve(R.T, y, lam))[np.argsort(order)]
