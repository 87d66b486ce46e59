"""The textbook formulas, as the chapters print them. They take X as given, and check nothing."""

import numpy as np

from linlab.core.arrays import Array


def normal_equations(X: Array, y: Array) -> Array:
    """Solve XᵀXw = Xᵀy. The columns of X must be independent.

    :param X: An array of n rows and d columns. For an intercept, include a column of ones.
    :param y: An array of the n numbers to predict.
    :returns: The d weights that minimise ‖y − Xw‖².
    """
    return np.linalg.solve(X.T @ X, X.T @ y)


def qr_solve(X: Array, y: Array) -> Array:
    """Solve Rw = Qᵀy, where X = QR. The columns of X must be independent.

    :param X: An array of n rows and d columns. For an intercept, include a column of ones.
    :param y: An array of the n numbers to predict.
    :returns: The d weights that minimise ‖y − Xw‖², usually with less rounding error than the
        normal equations give.
    """
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


def ridge_equations(X: Array, y: Array, lam: float) -> Array:
    """Solve (XᵀX + lam·I)w = Xᵀy. Any X will do, if lam is positive.

    :param X: An array of n rows and d columns. Every column's weight is penalised, even that of
        ones.
    :param y: An array of the n numbers to predict.
    :param lam: The penalty's strength. A larger one shrinks the weights more.
    :returns: The d weights that minimise ‖y − Xw‖² + lam‖w‖².
    """
    identity = np.eye(X.shape[1])
    return np.linalg.solve(X.T @ X + lam * identity, X.T @ y)
