"""The Gaussian kernel's values from one matrix product, to about 1e-13 wherever the points lie.

The exponent −‖a − b‖²/2 is the dot product of (a, −‖a‖²/2, 1) with (b, 1, −‖b‖²/2).
"""

import numpy as np

from linlab.core.arrays import EPS, Array, rounding
from linlab.kernels.base import Blocks

_NEAR = 500  # Beyond this ‖b‖², the terms of the product cancel too many digits.
# Below this exponent, exp is all but zero, and ten times slower.
_VANISHES = -700.0
_ENTRIES_AT_ONCE = 2**18
_STRIP = 128
_SINGLE = 2.0**-24  # The rounding of single precision.
# Beyond this mean ‖b‖², many entries would underflow, which is slow.
_NEAR_IN_SINGLE = 10
# With fewer features, an entry is as soon computed as copied.
_WORTH_MIRRORING = 100


def gram(A: Array, B: Array, sigma: float) -> Array:
    block = _blocks(A, B, sigma)
    if A is B:
        K = _mirrored(block, np.arange(len(A)))
        np.fill_diagonal(K, 1.0)
    else:
        K = np.empty((len(A), len(B)))
        height = max(_STRIP, _ENTRIES_AT_ONCE // len(B))
        for start in range(0, len(A), height):
            K[start : start + height] = block(slice(start, start + height), slice(None))
    return np.minimum(K, 1.0, out=K)  # Rounding can lift an exponent above zero.


def blocks(A: Array, B: Array, sigma: float, error: float) -> Blocks:
    plain = _blocks(A, B, sigma, error)

    def block(rows: Array | slice, columns: Array | slice) -> Array:
        if rows is columns and len(index := np.arange(len(A))[rows]) > 3 * _STRIP:
            return _mirrored(plain, index)
        return plain(rows, columns)

    return block if A is B and A.shape[1] >= _WORTH_MIRRORING else plain


def entry_error(X: Array, sigma: float) -> float:
    """The rounding in an entry of ``gram(X, X)``, which is that of the terms in its exponent."""
    with np.errstate(over="ignore", invalid="ignore"):
        largest = -2 * float(_lifted(X, X.mean(axis=0), sigma)[:, -1].min())
    # Further out, the entries that matter are worked out from differences.
    return rounding(X.shape[1] + 2) * (1 + 2 * (largest if largest < _NEAR else _NEAR))


def _mirrored(block: Blocks, index: Array) -> Array:
    """A symmetric block, of which only the lower half is computed."""
    K = np.empty((len(index), len(index)))
    width = 4 * _STRIP
    for start in range(0, len(index), _STRIP):
        rows = slice(start, stop := start + _STRIP)
        for left in range(0, stop, width):
            columns = slice(left, min(left + width, stop))
            K[rows, columns] = tile = block(index[rows], index[columns])
            K[columns, rows] = tile.T
        K[rows, rows] = np.minimum(K[rows, rows], K[rows, rows].T)
    return K


def _blocks(A: Array, B: Array, sigma: float, error: float = 0.0) -> Blocks:
    with np.errstate(over="ignore", invalid="ignore"):
        middle = np.ones(len(B)) @ B / len(B)
        right = _lifted(B, middle, sigma)
        left = right.copy() if A is B else _lifted(A, middle, sigma)
    # The largest ‖a‖² and ‖b‖².
    largest_a, largest_b = -2 * float(left[:, -1].min()), -2 * float(right[:, -1].min())
    left[:, -2] = left[:, -1]
    left[:, -1] = 1.0

    def compact(rows: Array | slice, columns: Array | slice) -> Array:
        exponents = left[rows] @ right[columns].T
        return np.exp(exponents, out=exponents)

    def scattered(rows: Array | slice, columns: Array | slice) -> Array:
        with np.errstate(over="ignore", invalid="ignore", under="ignore"):
            exponents = left[rows] @ right[columns].T
            if not (largest_b < _NEAR and largest_a < np.inf):
                lost = EPS * left.shape[1] * (largest_a + largest_b)
                _repair(exponents, A[rows], B[columns], sigma, lost)
        nonzero = exponents > _VANISHES
        np.exp(np.maximum(exponents, _VANISHES, out=exponents), out=exponents)
        return np.multiply(exponents, nonzero, out=exponents)

    close = largest_b < _NEAR and largest_a + largest_b < -_VANISHES
    if close and error > _SINGLE:
        typical = -float(left[:, -2].mean() + right[:, -1].mean())
        if typical < _NEAR_IN_SINGLE and _SINGLE * (1 + typical) < error:
            left, right = left.astype(np.float32), right.astype(np.float32)
    return compact if close else scattered


def _lifted(X: Array, middle: Array, sigma: float) -> Array:
    """Rows (x, 1, −‖x‖²/2), with x measured from the middle in units of sigma."""
    lifted = np.zeros((len(X), X.shape[1] + 2))
    np.subtract(X, middle, out=lifted[:, :-2])
    lifted /= sigma
    lifted[:, -2], lifted[:, -1] = 1.0, -0.5 * np.einsum("ij,ij->i", lifted, lifted)
    return lifted


def _repair(exponents: Array, A: Array, B: Array, sigma: float, error: float) -> None:
    """Work out from differences the exponents in which this much error would show."""
    harmless = -20.0 if error < 1e-9 else _VANISHES - error
    height = max(1, _ENTRIES_AT_ONCE // len(B))
    for start in range(0, len(A), height):
        band = exponents[start : start + height]
        i, j = np.nonzero(~(band < harmless))  # An overflow's NaN is repaired too.
        squares = np.zeros(len(i))
        for first, second in zip(A[start : start + height].T, B.T, strict=True):
            squares += ((first[i] - second[j]) / sigma) ** 2
        band[i, j] = -squares / 2
