"""The lasso's path between two knots, where the weights are a linear function of lam.

Call c = 2Xᵀe the correlations of the columns with the residual e. At the optimum, an active column
has c = lam·sign(w), and every other has |c| ≤ lam. While those signs hold,

    w = w_end − lam·w_rate   and   c = c_end + lam·c_rate.

The next knot is the largest lam at which a weight reaches zero or an idle |c| reaches lam.
"""

from typing import NamedTuple

import numpy as np

from linlab.core.arrays import Array
from linlab.optim.active_basis import ActiveBasis, Direction


class Candidates(NamedTuple):
    """The ``columns`` that may change, and the most that rounding adds to the c and w of each."""

    X: Array
    columns: Array
    c_noise: Array
    w_noise: Array

    def only(self, places: Array) -> "Candidates":
        return Candidates(*(part.take(places, axis=-1) for part in self))


class Segment:
    """Its arrays have an entry for each candidate, and ``active`` holds places in them."""

    def __init__(self, candidates: Candidates, y: Array, basis: ActiveBasis, signs: Array) -> None:
        self._candidates = candidates
        self._y = y
        self._basis = basis
        self._place = np.zeros(len(signs), dtype=int)
        self._place[candidates.columns] = np.arange(len(candidates.columns))
        self.signs = signs[candidates.columns]
        self.active = self._place[basis.active]

        coordinates = basis.Q @ y
        rates = basis.P @ signs[basis.active]
        self.w_end, self.w_rate = np.zeros((2, len(self.signs)))
        self.w_end[self.active] = coordinates @ basis.P
        self.w_rate[self.active] = rates @ basis.P / 2
        self.c_end = 2 * (y - coordinates @ basis.Q) @ candidates.X
        self.c_rate = rates @ basis.Q @ candidates.X

    def weights(self, lam: float) -> Array:
        """The active columns' weights."""
        w = self.w_end[self.active] - lam * self.w_rate[self.active]
        w[w * self.signs[self.active] <= self._candidates.w_noise[self.active]] = 0.0
        return w

    def correlations(self, lam: float) -> Array:
        return self.c_end + lam * self.c_rate

    def next_changes(self) -> Array:
        """The lam at which each weight would leave zero or return to it; 0 if it never does."""
        active, candidates = self.active, self._candidates
        # An idle column enters where |c| = lam. One that the active ones span has only noise.
        distance = np.abs(self.c_end)
        speed = 1 - np.copysign(1.0, self.c_end) * self.c_rate
        changes = distance > candidates.c_noise
        # An active column leaves where w = 0, if its weight would end with the other sign.
        opposite = -self.signs[active]
        distance[active] = past_zero = opposite * self.w_end[active]
        speed[active] = opposite * self.w_rate[active]
        changes[active] = past_zero > candidates.w_noise[active]
        lams = distance / speed
        lams[speed <= 0] = np.inf  # Overdue.
        return np.where(changes, lams, 0.0)

    def enter(self, j: int) -> bool:
        """Make candidate j active. Return False if the segment must now be computed afresh."""
        self.signs[j] = np.sign(self.c_end[j])
        gained = self._basis.add(self._candidates.columns[j])
        self.active = self._place[self._basis.active]
        if gained:
            self._add_term(gained, 1)
        return gained is not None

    def leave(self, j: int) -> bool:
        """Make candidate j idle. Return False if the segment must now be computed afresh."""
        lost = self._basis.remove(self._candidates.columns[j])
        if lost:
            self._add_term(lost, -1)
        self.signs[j] = 0.0
        self.active = self._place[self._basis.active]
        return lost is not None

    def _add_term(self, direction: Direction, sign: int) -> None:
        """Each of the four arrays is a sum over the basis, with one term for each direction."""
        q, weights = direction
        coordinate = sign * (q @ self._y)
        rate = sign * (weights @ self.signs[self.active])
        projections = q @ self._candidates.X
        self.w_end[self.active] += coordinate * weights
        self.w_rate[self.active] += rate / 2 * weights
        self.c_end -= 2 * coordinate * projections
        self.c_rate += rate * projections
