"""Ridge regression in a kernel's feature space."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linlab import memory
from linlab.core.arrays import EPS, Array
from linlab.core.certificates import Certificate, warn_unless_converged
from linlab.core.inputs import as_vector, non_negative
from linlab.kernels import Expansion, Kernel
from linlab.kernels.fits import KernelFit
from linlab.kernels.solving import SCALING_ADVICE, bordered, kernel_data, whole_gram


def coefficients(K: Array, y: Array, lam: float) -> tuple[Array, float]:
    """Solve (K + lam·I)α + b = y together with Σα = 0."""
    n = len(y)
    system = bordered(K + lam * np.eye(n), np.ones(n))
    solution = np.linalg.solve(system, np.append(y, 0))
    return solution[:-1], float(solution[-1])


def kernel_ridge(
    X: Any, y: ArrayLike, lam: float, kernel: Kernel, intercept: bool = True
) -> KernelFit:
    """Minimise Σ(y − f(x))² + lam‖h‖² over f = h + b. The intercept b is not penalised.

    :param X: The n examples, of the kind that the kernel takes: rows of numbers, strings or trees.
    :param y: The n numbers to predict, one for each example.
    :param lam: The penalty's strength, at least 0. A larger one gives a flatter function.
    :param kernel: A kernel from ``ll.kernels``, or a function that gives the Gram matrix of two
        arrays.
    :param intercept: ``False`` fixes b at 0.
    :returns: A ``KernelFit``, whose ``alpha`` has a coefficient for each example.

    >>> ll.kernel_ridge([1, 2, 3], [1, 2, 2], 2, ll.kernels.Linear()).predict([6]).round(4)
    array([2.6667])
    """
    y = as_vector(y)
    lam = non_negative(lam, "lam")
    kernel, X = kernel_data(kernel, X, y)
    K = whole_gram(kernel, X, "kernel_ridge", 3, "use fewer examples, or svr")
    try:
        if lam <= len(y) * EPS * np.abs(K).max():
            alpha, b = _singular(K, y, lam, intercept)
        elif intercept:
            alpha, b = coefficients(K, y, lam)
        else:
            alpha, b = np.linalg.solve(K + lam * np.eye(len(y)), y), 0.0
    except np.linalg.LinAlgError:
        raise ValueError(f"kernel {kernel} is not positive semi-definite on X") from None
    certificate = _certify(K, y, alpha, b, lam, intercept)
    warn_unless_converged(certificate, "kernel_ridge", SCALING_ADVICE)
    return KernelFit(
        f"Kernel ridge, lam = {lam:.4g}", alpha, Expansion(kernel, X, alpha), b, certificate
    )


def _singular(K: Array, y: Array, lam: float, intercept: bool) -> tuple[Array, float]:
    """With lam lost in K's rounding, leave out the directions that K cannot see."""
    memory.require(6 * K.size, f"kernel_ridge with lam = {lam:g}", "raise lam")
    centring = np.eye(len(y)) - intercept / len(y)
    values, vectors = np.linalg.eigh(centring @ K @ centring)
    kept = values > len(y) * EPS * np.abs(K).max()
    alpha = centring @ vectors[:, kept] @ (y @ centring @ vectors[:, kept] / (values[kept] + lam))
    return alpha, float(np.mean(y - K @ alpha)) if intercept else 0.0


def _certify(
    K: Array, y: Array, alpha: Array, b: float, lam: float, intercept: bool
) -> Certificate:
    e = y - K @ alpha - b
    size = float(np.abs(y).max()) or 1.0
    slopes = np.abs(K @ (e - lam * alpha)) / (np.abs(K).sum(axis=1).max() or 1.0)
    value = max(slopes.max(), abs(e.mean()) if intercept else 0.0) / size
    return Certificate(
        float(e @ e + lam * alpha @ K @ alpha), "relative gradient", float(value), 1e-7
    )
