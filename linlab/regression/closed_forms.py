"""The textbook formulas, as the chapters print them. They take X as given, and check nothing."""

import numpy as np

from linlab.core.arrays import Array


def normal_equations(X: Array, y: Array) -> Array:
    """Solve XᵀXw = Xᵀy. The columns of X must be independent."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def qr_solve(X: Array, y: Array) -> Array:
    """Solve Rw = Qᵀy, where X = QR. The columns of X must be independent."""
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


def ridge_equations(X: Array, y: Array, lam: float) -> Array:
    """Solve (XᵀX + lam·I)w = Xᵀy. Any X will do, if lam is positive."""
    identity = np.eye(X.shape[1])
    return np.linalg.solve(X.T @ X + lam * identity, X.T @ y)
