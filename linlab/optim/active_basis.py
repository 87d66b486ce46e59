"""An orthonormal basis of some of a matrix's columns, kept up to date as they come and go."""

import copy
import math

import numpy as np

from linlab.core.arrays import Array

# Updates lose digits with the condition number, so beyond this we factorise afresh.
_WELL_CONDITIONED = 1e3

# A unit vector, and the weights that make it from the active columns, the changed one included.
Direction = tuple[Array, Array]


class ActiveBasis:
    """The rows of ``Q`` span the ``active`` columns of X, and ``Q = P @ X[:, active].T``."""

    def __init__(self, X: Array, norms: Array) -> None:
        self._X = X
        self._norms = norms
        most = min(X.shape) + 1
        self._Q = np.zeros((most, len(X)))
        self._P = np.zeros((most, most))
        self._active = np.zeros(most, dtype=int)
        self._size = 0
        self._well_conditioned = True

    @property
    def active(self) -> Array:
        return self._active[: self._size]

    @property
    def Q(self) -> Array:
        return self._Q[: self._size]

    @property
    def P(self) -> Array:
        return self._P[: self._size, : self._size]

    def copy(self) -> "ActiveBasis":
        return copy.deepcopy(self, {id(self._X): self._X})

    def add(self, j: int) -> Direction | None:
        """Add a column. Return the direction gained, or None if the whole basis is new."""
        Q = self.Q
        k = self._size
        q = self._X[:, j].copy()
        along = Q @ q
        q -= along @ Q
        if 2 * (square := q @ q) < self._norms[j] ** 2:  # Too much has cancelled.
            again = Q @ q
            q, along = q - again @ Q, along + again
            square = q @ q
        length = math.sqrt(square)
        row = -along @ self.P
        scaled = row * self._norms[self.active]
        growth = math.sqrt(scaled @ scaled + self._norms[j] ** 2)
        self._active[k] = j
        self._size = k + 1
        if not (self._well_conditioned and growth < _WELL_CONDITIONED * length):
            self._factorise()
            return None
        self._Q[k] = q / length
        self._P[k, :k] = row / length
        self._P[:k, k] = 0.0
        self._P[k, k] = 1 / length
        return self._Q[k], self._P[k, : k + 1]

    def remove(self, j: int) -> Direction | None:
        """Remove a column. Return the direction lost, or None if the whole basis is new."""
        Q = self.Q
        P = self.P
        place = int(np.argmax(self.active == j))
        householder = P[:, place] * self._norms[j]
        self._active[place] = self.active[-1]
        self._size -= 1
        if not self._well_conditioned:
            self._factorise()
            return None
        # Reflect the basis so that only its last row needs the column.
        householder[-1] += np.copysign(np.linalg.norm(householder), householder[-1])
        householder *= np.sqrt(2 / (householder @ householder))
        for matrix in Q, P:
            matrix -= np.dot(householder[:, None], (householder @ matrix)[None])
        lost = Q[-1], P[-1].copy()
        P[:, place] = P[:, -1]
        return lost

    def _factorise(self) -> None:
        norms = self._norms[self.active]
        Q, R = np.linalg.qr(self._X[:, self.active] / norms)
        inverse = np.linalg.inv(R).T
        self.Q[:] = Q.T
        self.P[:] = inverse / norms
        self._well_conditioned = np.abs(inverse).max(initial=0) < _WELL_CONDITIONED
