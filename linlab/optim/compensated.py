"""A matrix-vector product as accurate as if it were computed with twice the precision.

Each addition and multiplication is split into its rounded result and its exact rounding error,
and the errors are added back at the end.

This is the compensated dot product of Ogita, Rump and Oishi (2005), summed in blocks.
"""

import numpy as np

from linlab.core.arrays import Array

_SPLITTER = 2.0**27 + 1
# Entries handled at once, so that the temporaries stay in the cache.
_BLOCK = 2**13


def product(A: Array, x: Array) -> Array:
    """Return ``A @ x``, with a single rounding at the end."""
    result = np.empty(len(A))
    for start in range(0, len(A), _BLOCK):
        rows = slice(start, start + _BLOCK)
        result[rows] = _weighted_sum(A[rows].T, x[:, None])
    return result


def _weighted_sum(rows: Array, weights: Array) -> Array:
    """Add up the weighted rows a block at a time, and then fold the block in halves."""
    height = min(len(rows), max(1, _BLOCK // rows.shape[1]))
    total, lost = np.zeros((2, height, rows.shape[1]))
    for start in range(0, len(rows), height):
        some = slice(start, start + height)
        terms, errors = _two_product(np.ascontiguousarray(rows[some]), weights[some])
        count = len(terms)
        total[:count], rounding = _two_sum(total[:count], terms)
        lost[:count] += errors + rounding
    lost = lost.sum(axis=0)
    while (count := len(total)) > 1:
        half = count // 2
        total[:half], rounding = _two_sum(total[:half], total[count - half :])
        total = total[: count - half]
        lost += rounding.sum(axis=0)
    return total[0] + lost


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    rounded = a * b
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    return rounded, ((a_high * b_high - rounded) + a_high * b_low + a_low * b_high) + a_low * b_low


def _halves(a: Array) -> tuple[Array, Array]:
    """Split into two numbers of 26 bits, whose products with each other are exact."""
    stretched = _SPLITTER * a
    high = stretched - (stretched - a)
    return high, a - high
