"""Which variables of a large SMO problem to work on next, while the others stay still.

Solving a large SVM a working set at a time follows Joachims (1999).
"""

import numpy as np

from linlab.core.arrays import Array

_SMALLEST, _LARGEST = 256, 900


def choose(
    g: Array, rising: Array, falling: Array, last: Array, rng: "np.random.Generator"
) -> Array:
    """The greatest KKT violators that can rise and fall, and the free variables of last time.

    Without those, one block would undo the work of the one before.
    """
    free = rising & falling
    count = int(np.count_nonzero(free))
    size = min(max(_SMALLEST, 4 * count // 3), _LARGEST, len(g))
    kept = rng.permutation(last[free[last]])[: 2 * size // 3]
    chosen = np.zeros(len(g), dtype=bool)
    chosen[kept] = True
    can_rise, can_fall = np.flatnonzero(rising), np.flatnonzero(falling)
    middle = (g[can_rise].max() + g[can_fall].min()) / 2
    for side, sign in (can_rise, 1), (can_fall, -1):
        side = side.compress(~chosen[side])
        wanted = (size - len(kept)) // 2
        violation = sign * (g[side] - middle)
        violators = side.compress(violation > 0)
        if 4 * count < size and len(violators) > wanted:
            # Few free variables mean that the greatest violators are much alike, so mix them.
            mixed = 7 * wanted // 8
            shift = rng.integers(len(violators))
            chosen[violators[np.arange(mixed) * len(violators) // mixed - shift]] = True
            wanted -= mixed
        if len(side) > wanted:
            side = side[np.argpartition(violation, -wanted)[-wanted:]]
        chosen[side] = True
    return np.flatnonzero(chosen)
