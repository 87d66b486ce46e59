"""Support vector regression, on the classifier's SMO.

Smola and Schölkopf (2004) give a tutorial on the problem that is solved here.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linlab.core import threads
from linlab.core.arrays import Array
from linlab.core.certificates import KKTCertificate, warn_unless_converged
from linlab.core.inputs import as_vector, non_negative, positive, whole_number
from linlab.kernels import Kernel
from linlab.kernels.fits import KernelFit
from linlab.kernels.rkhs import gram_times, sparse_expansion
from linlab.kernels.solving import LINEAR, SCALING_ADVICE, kernel_data, maximise_dual


def dual_problem(y: Array, C: float, epsilon: float) -> tuple[Array, Array, Array]:
    """SMO's p, low and high. Each example has two variables: α, then −α*."""
    zeros = np.zeros(len(y))
    caps = np.full(len(y), C)
    p = np.append(y - epsilon, y + epsilon)
    return p, np.append(zeros, -caps), np.append(caps, zeros)


def svr(
    X: Any,
    y: ArrayLike,
    C: float = 1.0,
    epsilon: float = 0.1,
    kernel: Kernel = LINEAR,
    tol: float = 1e-6,
    max_iter: int = 1_000_000,
) -> KernelFit:
    """Minimise ½‖h‖² + CΣ max(0, abs(y − f(x)) − epsilon) over f = h + b.

    :param X: The n examples, of the kind that the kernel takes: rows of numbers, strings or trees.
    :param y: The n numbers to predict, one for each example.
    :param C: The cost of a unit of error beyond epsilon, above 0. A larger C fits the data more
        closely.
    :param epsilon: The tube's half-width, at least 0, in the units of y. Smaller errors cost
        nothing.
    :param kernel: A kernel from ``ll.kernels``, or a function that gives the Gram matrix of two
        arrays.
    :param tol: The largest KKT violation allowed, in the units of y.
    :param max_iter: The most steps of SMO. After them it gives up, with a warning.
    :returns: A ``KernelFit``. Its ``alpha`` is α − α*, which is 0 for an example inside the tube.

    >>> ll.svr([0, 2], [0, 4], C=10, epsilon=1).predict([0, 2]).round(6)
    array([1., 3.])
    """
    y = as_vector(y)
    C = positive(C, "C")
    epsilon = non_negative(epsilon, "epsilon")
    tol = positive(tol, "tol")
    max_iter = whole_number(max_iter, "max_iter", least=1)
    kernel, X = kernel_data(kernel, X, y)
    n = len(y)
    problem = dual_problem(y - y.mean(), C, epsilon)
    with threads.suited_to(X.size):
        beta = maximise_dual(kernel, X, *problem, tol, max_iter)
        alpha = beta[:n] + beta[n:]
        h = sparse_expansion(kernel, X, alpha)
        values = gram_times(kernel, X, alpha)
    floor, ceiling = _intercept_range(y - values, alpha, C, epsilon)
    b = (floor + ceiling) / 2
    certificate = _certify(y, values, alpha, b, C, epsilon, tol)
    warn_unless_converged(certificate, "svr", SCALING_ADVICE)
    return KernelFit(f"SVR, C = {C:.4g}, epsilon = {epsilon:.4g}", alpha, h, b, certificate)


def _intercept_range(
    residual: Array, alpha: Array, C: float, epsilon: float
) -> tuple[float, float]:
    """The least and greatest b that the KKT conditions allow. They meet if any α is free."""
    floor = (residual - np.where(alpha >= 0, epsilon, -epsilon))[alpha < C].max()
    ceiling = (residual - np.where(alpha > 0, epsilon, -epsilon))[alpha > -C].min()
    return float(floor), float(ceiling)


def _certify(
    y: Array, values: Array, alpha: Array, b: float, C: float, epsilon: float, tol: float
) -> KKTCertificate:
    floor, ceiling = _intercept_range(y - values, alpha, C, epsilon)
    residuals = {
        "balance": abs(alpha.sum()) / (np.abs(alpha).sum() or 1),
        "bounds": max(0, np.abs(alpha).max() - C),
        "tube": max(0, floor - b, b - ceiling),
    }
    primal = alpha @ values / 2 + C * np.maximum(0, np.abs(y - values - b) - epsilon).sum()
    dual = alpha @ (y - y.mean()) - epsilon * np.abs(alpha).sum() - alpha @ values / 2
    return KKTCertificate.of(primal, dual, residuals, tol)
