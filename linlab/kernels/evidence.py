"""What is known of a fit's h, once rounding is allowed for. The certificates are built from it.

Every machine's dual is a simple function of coefficients β, less a multiple of ‖Σβᵢφ(xᵢ)‖². It
bounds the optimum only if Σβ is exactly 0, which computed β never achieve. So the bounds here are
for some exact β′ nearby, whose entries are those of β, each shrunk by at most a small share.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linlab.core.arrays import Array, centre, column_norms, rounding
from linlab.kernels.base import Kernel
from linlab.kernels.errors import entry_error, lengths
from linlab.optim.squares_bound import least_singular_value

_MOST_CORRECTED = 64


class DualPoint(NamedTuple):
    """Some β′, within the share ``shrink`` of β, has ‖Σβ′ᵢφ(xᵢ)‖² ≤ ``square``."""

    shrink: float
    square: float


@dataclass(frozen=True)
class Evidence:
    """h is within ``errors`` of its ``values`` at the examples, and ‖h‖² is at most ``square``."""

    values: Array
    errors: Array
    square: float
    duals: list[DualPoint]

    @classmethod
    def of_expansion(
        cls, kernel: Kernel, X: Array, diagonal: Array, beta: Array, values: Array, intercept: bool
    ) -> "Evidence":
        """For h = Σβᵢφ(xᵢ), whose computed ``values`` are Kβ."""
        roots = lengths(diagonal)
        sizes = np.abs(beta)
        reach = float(roots @ sizes)
        share = entry_error(kernel, X) + rounding(np.count_nonzero(beta))
        errors = share * reach * roots
        square = float(beta @ values + 2 * sizes @ errors)
        shrink = _imbalance(beta) if intercept else 0.0
        moved = 2 * shrink * float(sizes @ (np.abs(values) + errors)) + (shrink * reach) ** 2
        return cls(values, errors, square, [DualPoint(shrink, square + moved)])

    @classmethod
    def of_weights(cls, X: Array, w: Array, beta: Array, intercept: bool) -> "Evidence":
        """For h(x) = w·x, where w is meant to be Σβᵢxᵢ."""
        errors = rounding(len(w)) * (np.abs(X) @ np.abs(w))
        square = float(w @ w) * (1 + rounding(len(w)))
        support = np.flatnonzero(beta)
        rows = centre(X[support], intercept)[0] if len(support) else X[support]
        return cls(X @ w, errors, square, _linear_duals(rows, w, beta[support], intercept))

    def lower_bound(self, gain: float, size: float, weight: float = 1.0) -> float:
        """The dual, gain − weight·‖Σβᵢφ(xᵢ)‖²/2. Shrinking β costs the gain that share of size."""
        noise = rounding(len(self.values))
        return max(
            gain - (shrink + noise) * size - weight * square / 2 for shrink, square in self.duals
        )

    def score_errors(self, b: float) -> Array:
        """The errors in h + b."""
        return self.errors + rounding(1) * (np.abs(self.values) + abs(b))


def _imbalance(beta: Array) -> float:
    """Shrinking the entries of one sign by this share is enough to make Σβ zero."""
    return min(1.0, 2 * (abs(beta.sum()) / (np.abs(beta).sum() or 1) + rounding(len(beta))))


def _linear_duals(X: Array, w: Array, beta: Array, intercept: bool) -> list[DualPoint]:
    """In a large column, Σβᵢxᵢ is all rounding. But a tiny change in β makes it exactly w there."""
    share = rounding(len(beta))
    sums = beta @ X
    terms = np.abs(beta) @ np.abs(X)
    shrink = _imbalance(beta) if intercept else 0.0
    plain = np.abs(sums) + (share + shrink) * terms
    duals = [DualPoint(shrink, float(plain @ plain))]
    if duals[0].square <= (1 + 1e-10) * (w @ w):
        return duals
    order = np.argsort(-terms)[: min(np.count_nonzero(terms), _MOST_CORRECTED)]
    first = int(intercept)
    system = beta[:, None] * np.column_stack([np.ones((len(X), first)), X[:, order]])
    misfit = np.append(
        [abs(beta.sum()) + share * np.abs(beta).sum()] * first,
        (np.abs(sums - w) + share * terms)[order],
    )
    scale = column_norms(system)
    R = np.asarray(np.linalg.qr(system / scale, mode="r"))
    for count in range(1 + first, len(R) + 1):
        least = least_singular_value(R[:count, :count])
        change = float(np.linalg.norm(misfit[:count] / scale[:count]))
        if not change < least / 2:
            break
        # Each β is multiplied by 1 ± change, and then all by 1 − change, to stay within bounds.
        change /= least
        bound = np.abs(sums) + (share + change) * terms
        bound[order[: count - first]] = w[order[: count - first]]
        duals.append(DualPoint(2 * change, float(bound @ bound)))
    return duals
