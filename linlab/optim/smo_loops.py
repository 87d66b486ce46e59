"""``smo.take_steps`` again, as loops for numba. The two take the same steps, to the last bit.

Each loop does the same to every variable, with no branch, so that the compiler can take several
at once. As plain Python this is many times slower than ``smo``'s array expressions.
"""

import numpy as np

from linlab.core.arrays import Array

FLAT = 1e-12  # Stands in for a curvature that is zero or negative.


def take_steps(
    K: Array, g: Array, beta: Array, low: Array, high: Array, tol: float, most: int
) -> int:
    diagonal = np.diag(K).copy()
    for done in range(most):
        i, j, violation = _choose_pair(K, diagonal, g, beta, low, high)
        if not tol < violation < np.inf:
            return done
        _update_pair(K, g, beta, low, high, i, j)
    return most


def _choose_pair(
    K: Array, diagonal: Array, g: Array, beta: Array, low: Array, high: Array
) -> tuple[int, int, float]:
    score = np.empty(len(g))  # One buffer holds the rising g, then the slopes, then the gains.
    for k in range(len(g)):
        g_k = g[k]
        score[k] = g_k if beta[k] < high[k] else -np.inf
    i = _argmax(score)
    top, K_ii = score[i], diagonal[i]
    for k in range(len(g)):
        score[k] = max(top - g[k], 0.0) * (beta[k] > low[k])
    violation = score[_argmax(score)]
    for k in range(len(g)):
        curvature = K_ii + diagonal[k] - 2 * K[i, k]
        score[k] *= score[k] / (curvature if curvature > 0 else FLAT)
    return i, _argmax(score), violation


def _update_pair(K: Array, g: Array, beta: Array, low: Array, high: Array, i: int, j: int) -> None:
    room_i, room_j = high[i] - beta[i], beta[j] - low[j]
    curvature = K[i, i] + K[j, j] - 2 * K[i, j]
    step = min(room_i, room_j)
    if curvature > 0:
        step = min((g[i] - g[j]) / curvature, step)
    beta[i] = high[i] if step == room_i else beta[i] + step
    beta[j] = low[j] if step == room_j else beta[j] - step
    for k in range(len(g)):
        g[k] -= step * (K[i, k] - K[j, k])


def _argmax(values: Array) -> int:
    """The compiler compares integers many at a time, but floats only one by one.

    A float's bits, read as an integer, sort as it does once a negative one's are flipped.
    """
    bits = values.view(np.int64)
    magnitude = 2**63 - 1
    top = -magnitude - 1
    for k in range(len(bits)):
        top = max(top, bits[k] ^ (bits[k] >> 63 & magnitude))
    top ^= top >> 63 & magnitude
    first = len(bits)
    for k in range(len(bits)):
        first = min(first, k if bits[k] == top else len(bits))
    return first
