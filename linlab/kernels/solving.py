"""What the kernel machines share on the way to a fit: their data, the Gram matrix, and SMO."""

from typing import Any

import numpy as np

from linlab import memory
from linlab.core.arrays import Array
from linlab.core.inputs import require_same_length
from linlab.kernels.base import Blocks, Kernel, as_kernel
from linlab.kernels.vectors import Linear
from linlab.optim import smo

LINEAR = Linear()
SCALING_ADVICE = "Scale the features, for example with ll.standardise, or regularise more."

_MANY_FEATURES = 100


def kernel_data(kernel: Any, X: Any, y: Array) -> tuple[Kernel, Array]:
    """The kernel, and X as its kind of examples."""
    kernel = as_kernel(kernel)
    X = kernel.examples(X)
    require_same_length(X=X, y=y)
    return kernel, X


def bordered(matrix: Array, column: Array) -> Array:
    """Add a column for the intercept, and a row for the condition Σα = 0 that comes with it."""
    return np.block([[matrix, column[:, None]], [np.ones(len(matrix)), 0]])


def whole_gram(kernel: Kernel, X: Array, method: str, matrices: float, advice: str) -> Array:
    """The Gram matrix, for a method that holds this many arrays of its size at once."""
    memory.require(matrices * len(X) ** 2, f"{method} on {len(X):,} examples", advice)
    return kernel.gram(X, X)


def gram_blocks(kernel: Kernel, X: Array, error: float = 0.0) -> Blocks:
    """The Gram matrix as SMO asks for it."""
    # Since Σβ = 0, a shift changes nothing in a linear problem, except that it saves digits.
    X = X - X.mean(axis=0) if isinstance(kernel, Linear) else X
    return kernel.blocks(X, X, error)


def maximise_dual(
    kernel: Kernel, X: Array, p: Array, low: Array, high: Array, tol: float, most: int
) -> Array:
    """Run SMO on a problem that has one variable for each example, or several in turn."""
    costly = not kernel.cheap or X.shape[1] > _MANY_FEATURES
    # A score adds up the entries' errors like a random walk, each times a β. A loose tol leaves
    # room for that, and the certificate is worked out in full precision regardless.
    walk = float(high.max()) * np.sqrt(len(X))
    error = tol / 16 / walk if tol >= smo.POLISH_BELOW else 0.0
    gram = gram_blocks(kernel, X, error)
    copies = len(p) // len(X)
    return smo.maximise(gram, p, low, high, tol, most, copies, costly)
