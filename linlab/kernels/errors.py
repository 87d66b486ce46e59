"""How much rounding a Gram matrix may hold."""

import numpy as np

from linlab.core.arrays import EPS, Array, rounding
from linlab.kernels import gaussian
from linlab.kernels.base import Kernel, Normalised, Product, Scaled, Sum
from linlab.kernels.strings import Subsequence
from linlab.kernels.trees import Tree
from linlab.kernels.vectors import Gaussian, Linear, Polynomial


def entry_error(kernel: Kernel, X: Array) -> float:
    """A c for which each computed K(a, b) is within c·√(K(a, a) K(b, b)) of the true one."""
    match kernel:
        case Linear():
            return rounding(X.shape[1])
        case Polynomial():
            return kernel.degree * rounding(X.shape[1] + 1) + EPS
        case Gaussian():
            return gaussian.entry_error(X, float(kernel.sigma))
        case Sum() | Product():
            return entry_error(kernel.left, X) + entry_error(kernel.right, X) + EPS
        case Scaled():
            return entry_error(kernel.kernel, X) + EPS
        case Normalised():
            return 2 * entry_error(kernel.kernel, X) + 2 * EPS
        case Subsequence():
            return kernel.k * rounding(4 * max(map(len, X)))
        case Tree():
            return rounding(4 * max(len(repr(tree)) for tree in X))
    return 2 * EPS  # Counts are exact, and a user's function defines its own values.


def lengths(diagonal: Array) -> Array:
    """The examples' lengths in feature space."""
    return np.sqrt(np.abs(diagonal))
