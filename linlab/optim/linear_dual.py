"""SMO's problem for a linear kernel, by an interior-point method that keeps w as an unknown:

    maximise  p·β − ½‖w‖²   subject to   w = Xᵀβ,  Σβ = 0  and  low ≤ β ≤ high.

A Gram matrix adds up the columns' squares, so a large column drowns the others. This method never
forms one, and solves for each weight in its column's own units. A step costs n·d².
"""

from collections.abc import Iterator

import numpy as np

from linlab.core.arrays import EPS, Array, centre, column_norms
from linlab.optim import refined_qr
from linlab.optim.columns import row_space
from linlab.optim.interior_point import longest_step, solve_balanced

_MAX_STEPS = 120
_MOST_FREE = 500


def solutions(X: Array, p: Array, low: Array, high: Array) -> Iterator[tuple[Array, Array]]:
    """Ever better answers (w, β), for finite bounds. The caller judges them, and stops."""
    X, rotation = row_space(centre(X)[0])
    A = np.column_stack([X, np.ones(len(X))])
    seen = set()
    for z, beta, side in _iterates(A, p, low, high):
        if side.tobytes() not in seen and np.count_nonzero(side == 0) <= _MOST_FREE:
            seen.add(side.tobytes())
            w, beta = _finish(A, p, low, high, z, beta, side)
            yield (w if rotation is None else rotation @ w), beta


def _iterates(A: Array, p: Array, low: Array, high: Array) -> Iterator[tuple[Array, Array, Array]]:
    """z = (w, b), β, and the side (−1, 0 or 1) of its box at which each β seems to belong."""
    n, d = A.shape
    penalised = np.append(np.ones(d - 1), 0)
    unit = float(np.abs(p).max()) or 1.0
    z = np.zeros(d)
    room = np.array([high - low, high - low]) / 2  # Above low, and below high.
    multipliers = np.maximum([-p, p], 0) + unit
    signs = np.array([[1.0], [-1.0]])
    for _ in range(_MAX_STEPS):
        beta = np.where(room[0] < room[1], low + room[0], high - room[1])
        mean = float(np.mean(room * multipliers))
        size = z[:-1] @ z[:-1] + np.abs(beta) @ np.abs(p)
        if n * mean < 1e-5 * size:
            ratios = room / multipliers
            near = room.argmin(axis=0)
            typical = np.where(
                np.where(near, high, low) == 0, np.abs(beta).max(), high - low
            )  # With a wide margin, every β is far below C.
            yield z, beta, np.where(ratios.min(axis=0) < typical / unit, 2 * near - 1, 0)
        if n * mean < EPS**2 * size:
            return
        with np.errstate(all="ignore"):
            weights = 1 / (multipliers / room).sum(axis=0)
            hessian = np.diag(penalised) + A.T * weights @ A
            target = np.zeros((2, n))
            for _ in range(2):  # Mehrotra's predictor, and then his corrector.
                slopes = p - A @ z + (signs * target / room).sum(axis=0)
                dz = solve_balanced(hessian, (beta + weights * slopes) @ A - penalised * z)
                droom = signs * weights * (slopes - A @ dz)
                dmultipliers = (target - multipliers * droom) / room - multipliers
                length = min(longest_step(room, droom), longest_step(multipliers, dmultipliers))
                length = min(1.0, 0.99 * length)
                reached = np.mean((room + length * droom) * (multipliers + length * dmultipliers))
                target = mean * (reached / mean) ** 3 - length**2 * droom * dmultipliers
            z = z + length * dz
            room = room + length * droom
            multipliers = multipliers + length * dmultipliers
        if not (np.all(np.abs(z) < 1e150) and np.all((room > 0) & (multipliers > 1e-150))):
            return


def _finish(
    A: Array, p: Array, low: Array, high: Array, z: Array, beta: Array, side: Array
) -> tuple[Array, Array]:
    """Put β on its bounds, and solve the KKT equations for z and the free β."""
    free = side == 0
    beta = np.where(free, beta, np.where(side < 0, low, high))
    penalised = np.append(np.ones(len(z) - 1), 0)
    units = 1 / column_norms(A)
    rows = A[free] * units
    # First the fit at the free examples. What they leave open of z is settled by the penalty.
    U, singular, Vt = np.linalg.svd(rows, full_matrices=len(rows) < len(z))
    rank = np.count_nonzero(singular > 4 * len(z) * EPS * singular.max(initial=0))
    inverse = Vt[:rank].T / singular[:rank] @ U[:, :rank].T
    open_directions = Vt[rank:].T * units[:, None]
    for _ in range(2):
        z = z + units * (inverse @ (p[free] - A[free] @ z))
        if rank < len(z) and rank:
            B = open_directions[:-1]
            descent = (beta @ A - penalised * z) @ open_directions
            z = z + open_directions @ refined_qr.solve(B.T @ B, descent)[0]
        beta[free] += (units * (penalised * z - beta @ A)) @ inverse
    return z[:-1], beta.clip(low, high)
