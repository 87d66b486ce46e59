"""How far a quadratic program's answer can be from the optimum, with rounding allowed for."""

import math

import numpy as np

from linlab.core.arrays import EPS, Array, column_norms, rounding
from linlab.core.certificates import Certificate
from linlab.optim.interior_point import Program, kkt_error
from linlab.optim.squares_bound import least_singular_value

_TOLERANCE = 1e-7
_SHARE = 1e-6
_ROUNDS = 8


def certify(qp: Program, z: Array, alpha: Array) -> Certificate:
    """The KKT residual, and the duality gap as a share of the objective's terms."""
    error = kkt_error(qp, z, alpha, floor=1e-6)
    certificate = Certificate(float(z @ qp.P @ z / 2 + qp.q @ z), "KKT residual", error, _TOLERANCE)
    with np.errstate(all="ignore"):
        size = float(z @ qp.P @ z / 2 + np.abs(qp.q) @ np.abs(z)) + _SHARE * _least_size(qp)
        if not (size > 0 and np.all(qp.G @ z - qp.h <= _leeway(qp, z, size))):
            excess = math.inf
        elif not qp.q.any() and certificate.objective <= _SHARE * size:
            excess = certificate.objective  # No objective is negative.
        else:
            excess = _gap(qp, z, alpha, size)
    return certificate.bounded(excess, _SHARE * size, noisy=error <= _TOLERANCE)


def _least_size(qp: Program) -> float:
    """A small objective in the problem's own units, for when the optimum is z = 0."""
    curvature = qp.P.diagonal()
    reach = np.abs(qp.h[:, None] / qp.G)
    sizes = np.vstack([qp.q**2 / curvature, np.abs(qp.q) * reach, curvature * reach**2])
    return float(sizes[sizes > 0].min(initial=1.0))


def _leeway(qp: Program, z: Array, size: float) -> Array:
    """By how much each constraint may be missed: a share of its own terms, however tiny."""
    units = np.minimum(size / np.abs(qp.q), np.sqrt(size / qp.P.diagonal()))
    reach = np.abs(z) + np.where(np.isfinite(units), units, 0)
    return _TOLERANCE * (np.abs(qp.h) + np.abs(qp.G) @ reach)


def _gap(qp: Program, z: Array, alpha: Array, size: float) -> float:
    """The least duality gap that some multipliers near α are sure to give."""
    terms = np.abs(qp.h) + np.abs(qp.G) @ np.abs(z)
    room = np.abs(qp.h - qp.G @ z) + rounding(len(z)) * terms
    units = column_norms(np.sqrt(qp.P.diagonal())[None])
    values, vectors = np.linalg.eigh(qp.P / units / units[:, None])
    R = (vectors * np.sqrt(np.maximum(values - 4 * len(z) * EPS, 0))).T * units
    R[:, qp.P.diagonal() == 0] = 0
    # Where the optimum is not unique, the idle constraints must take a real part, or none at all.
    lift = _SHARE / 100 * size / len(alpha)
    idle = (alpha * room < lift) & (room > _leeway(qp, z, size))
    best = math.inf
    for trial in (alpha, np.where(idle, 0, alpha), np.where(idle, lift / room, alpha)):
        for _ in range(_ROUNDS):
            change, delta = _correction(qp, R, z, trial, size)
            if change**2 <= size:
                best = min(best, float(2 * trial @ room + change**2 / 2))
            if best <= _SHARE * size:
                return best
            if change == math.inf:
                break
            trial = trial * (1 + delta / max(1, -1.1 * delta.min()))
    return best


def _correction(qp: Program, R: Array, z: Array, alpha: Array, size: float) -> tuple[float, Array]:
    """The dual needs a gradient of exactly zero. Bound the change that gives one, and estimate δ.

    With P = RᵀR, the change (Ru, √size·δ) is the shortest for which Pu + Gᵀ(αδ) cancels the
    gradient. The multipliers α(1 + δ) stay positive while its length is below √size.
    """
    gradient = qp.P @ z + qp.q + alpha @ qp.G
    terms = np.abs(qp.P) @ np.abs(z) + np.abs(qp.q) + alpha @ np.abs(qp.G)
    if not terms.any():
        return 0.0, np.zeros(len(alpha))
    system = np.vstack([R, alpha[:, None] * qp.G / math.sqrt(size)])
    used = system.any(axis=0) | (terms > 0)
    scale = column_norms(system[:, used])
    system = system[:, used] / scale
    if not np.isfinite(system).all() or (least := least_singular_value(system)) == 0:
        return math.inf, np.zeros(len(alpha))
    U, singular, Vt = np.linalg.svd(system, full_matrices=False)
    inverse = Vt / singular[:, None] / scale
    step = -inverse @ gradient[used]
    noise = rounding(len(system)) * np.abs(inverse) @ terms[used]
    length = np.linalg.norm(np.abs(step) + noise) * singular[-1] / least
    return float(length), U[len(R) :] @ step / math.sqrt(size)
