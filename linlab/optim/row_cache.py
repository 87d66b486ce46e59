"""Combinations of a large symmetric matrix's rows, in bounded memory."""

from collections.abc import Callable

import numpy as np

from linlab.core.arrays import Array

# The block of the matrix with these rows and these columns.
Gram = Callable[[Array | slice, Array | slice], Array]

_CAPACITY = 2**29  # Bytes, of which the system allocates only those that are used.
# Entries handled at once, so that they stay in the processor's cache.
_TILE = 2**16
_TILE_ROWS = 256


class RowCache:
    """Keeps the rows that the caller expects to need again, while there is room."""

    def __init__(self, gram: Gram, size: int) -> None:
        self._gram = gram
        self._size = size
        kind = gram(slice(1), slice(1)).dtype
        rows = min(size, _CAPACITY // kind.itemsize // size)
        self._store = np.empty((rows, size), kind)
        self._slot = np.full(size, -1)
        self._vacant = np.ones(len(self._store), dtype=bool)

    def combine(self, rows: Array, weights: Array, keep: Array) -> Array:
        """Return ``weights @ K[rows]``, for distinct rows. ``keep`` marks those to hold on to."""
        slots = self._slot[rows]
        total = np.zeros(self._size)
        held = slots >= 0
        weights = weights.astype(self._store.dtype)
        self._add_stored(total, slots[held], weights[held])
        self._vacant[slots[held & ~keep]] = True
        self._slot[rows[~keep]] = -1
        # With the rows to keep in front, they are the top of each tile.
        wanted = np.flatnonzero(~held & keep)
        new = np.append(wanted, np.flatnonzero(~held & ~keep))
        places = np.flatnonzero(self._vacant)[: len(wanted)]
        self._vacant[places] = False
        self._slot[rows[wanted[: len(places)]]] = places
        for start in range(0, len(new), _TILE_ROWS):
            part = slice(start, start + _TILE_ROWS)
            self._add_new(total, rows[new[part]], weights[new[part]], places[part])
        return total

    def _add_stored(self, total: Array, slots: Array, weights: Array) -> None:
        top = slots.max(initial=0) + 1
        # Reading rows in vain is cheaper than gathering.
        if 5 * len(slots) > 2 * top:
            spread = np.bincount(slots, weights).astype(weights.dtype)
            total += spread @ self._store[:top]
            return
        height = max(1, _TILE // self._size)
        for start in range(0, len(slots), height):
            part = slice(start, start + height)
            total += weights[part] @ self._store[slots[part]]

    def _add_new(self, total: Array, rows: Array, weights: Array, places: Array) -> None:
        width = _TILE // len(rows)
        for start in range(0, self._size, width):
            columns = slice(start, start + width)
            tile = self._gram(rows, columns)
            total[columns] += weights @ tile
            self._store[places, columns] = tile[: len(places)]
