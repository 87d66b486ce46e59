"""The array type, and the few operations on it that every algorithm shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

EPS = float(np.finfo(float).eps)


def rounding(terms: int | np.integer) -> float:
    """The error allowed for in a sum of this many products, as a share of the terms' total size.

    The worst case grows like the count, but errors of both signs add up like its root.
    """
    return EPS * (1 + float(terms) ** 0.5 / 2)


def centre(values: Array, wanted: bool = True) -> tuple[Array, Array]:
    """Return the columns minus their means, and the means; or as they are, and zeros."""
    if not wanted:
        return values, np.zeros(values.shape[1:])
    mean = values.mean(axis=0)
    centred = values - mean
    # A second pass removes the first one's rounding, so a constant column becomes exactly zero.
    drift = centred.mean(axis=0)
    return centred - drift, mean + drift


def column_norms(X: Array) -> Array:
    """The length of each column, with 1 for a zero column so that it is safe to divide by."""
    norms = np.sqrt(np.einsum("ij,ij->j", X, X))
    return np.where(norms > 0, norms, 1.0)
