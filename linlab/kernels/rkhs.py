"""Functions that are finite combinations of a kernel."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from linlab import memory
from linlab.core import threads
from linlab.core.arrays import EPS, Array
from linlab.core.fits import Result
from linlab.core.inputs import as_vector, new_examples, require_same_length
from linlab.kernels.base import Kernel, as_kernel

_ENTRIES_AT_ONCE = 2**22
_TILE, _TILE_WIDTH = 2**16, 256  # A tile stays in the processor's cache.


@dataclass(frozen=True, eq=False, repr=False)
class Expansion(Result):
    """The function h(x) = Σ coefficients[i] · K(centres[i], x).

    Such functions can be called, added, subtracted and multiplied by numbers.

    :param kernel: The K, in whose space the function lies.
    :param centres: One or more examples, of the kind that the kernel takes.
    :param coefficients: A number for each centre, of either sign.

    >>> h = ll.kernels.Expansion(ll.kernels.Linear(), [1, 2], [3, -1])
    >>> h([10])
    array([10.])
    """

    kernel: Kernel
    centres: Array
    coefficients: Array

    def __post_init__(self) -> None:
        kernel = as_kernel(self.kernel)
        centres = kernel.examples(self.centres, "centres")
        coefficients = as_vector(self.coefficients, "coefficients")
        require_same_length(centres=centres, coefficients=coefficients)
        self.__setstate__({"kernel": kernel, "centres": centres, "coefficients": coefficients})

    def __call__(self, X: Any) -> Array:
        """The value of h at each example of X.

        :param X: A list or an array of n examples, of the same kind as the centres.
        :returns: An array of n numbers.
        """
        X = self.kernel.examples(X)
        block = self.kernel.blocks(X, self.centres)
        if self.kernel.cheap:
            width = min(len(self.centres), _TILE_WIDTH)
            height = _TILE // width
        else:
            width = len(self.centres)
            height = max(1, _ENTRIES_AT_ONCE // width)
        values = np.zeros(len(X))
        with threads.suited_to(X.size):
            for rows in _slices(len(X), height):
                for columns in _slices(len(self.centres), width):
                    values[rows] += block(rows, columns) @ self.coefficients[columns]
        return values

    def inner(self, other: "Expansion") -> float:
        """The inner product ⟨h, g⟩ of the kernel's space.

        :param other: The g, an expansion in the same kernel. Its centres may differ.
        :returns: The sum, over every pair of a centre of h and one of g, of their two coefficients
            times their kernel value.
        """
        self._require_same_kernel(other)
        return float(other.coefficients @ self(other.centres))

    def norm(self) -> float:
        """The length ‖h‖ in the kernel's space.

        :returns: The square root of ⟨h, h⟩. The kernel machines penalise its square.
        """
        return math.sqrt(max(self.inner(self), 0.0))

    def split(self, X: Any) -> tuple["Expansion", "Expansion"]:
        """Return h∥, in the span of K(x, ·) for these examples, and h⊥, which is zero at them.

        :param X: Examples of the same kind as the centres, usually the training examples.
        :returns: Two orthogonal expansions that add up to h. The first has X as its centres.
        """
        X = self.kernel.examples(X)
        memory.require(5 * len(X) ** 2, f"split on {len(X):,} examples")
        values, vectors = np.linalg.eigh(self.kernel.gram(X, X))
        kept = values > len(X) * EPS * values[-1]
        coefficients = vectors[:, kept] @ (self(X) @ vectors[:, kept] / values[kept])
        parallel = Expansion(self.kernel, X, coefficients)
        return parallel, self - parallel

    def __add__(self, other: "Expansion") -> "Expansion":
        self._require_same_kernel(other)
        centres = np.concatenate([self.centres, other.centres])
        return Expansion(self.kernel, centres, np.append(self.coefficients, other.coefficients))

    def __mul__(self, factor: float) -> "Expansion":
        return Expansion(self.kernel, self.centres, float(factor) * self.coefficients)

    def __neg__(self) -> "Expansion":
        return -1 * self

    def __sub__(self, other: "Expansion") -> "Expansion":
        return self + -other

    __rmul__ = __mul__
    __array_ufunc__ = None

    def _require_same_kernel(self, other: "Expansion") -> None:
        if not isinstance(other, Expansion) or other.kernel != self.kernel:
            raise ValueError(f"both functions must be expansions in the same kernel, {self.kernel}")

    def _summary(self) -> tuple[str, dict[str, Any]]:
        return f"A sum of {len(self.centres)} terms of {self.kernel}", {
            "coefficients": self.coefficients
        }


@dataclass(frozen=True, eq=False, repr=False)
class LinearExpansion(Expansion):
    """An expansion in the linear kernel that keeps its weights ``w``.

    On unscaled data, the sum over the centres cancels too many digits to stand in for them.
    """

    w: Array

    def __post_init__(self) -> None:
        super().__post_init__()
        self.__setstate__({"w": self.w})

    def __call__(self, X: Any) -> Array:
        return new_examples(X, len(self.w)) @ self.w

    def inner(self, other: Expansion) -> float:
        self._require_same_kernel(other)
        return float(other([self.w])[0])

    def __add__(self, other: Expansion) -> Expansion:
        total = super().__add__(other)
        if not isinstance(other, LinearExpansion):
            return total
        return with_weights(total, self.w + other.w)

    def __mul__(self, factor: float) -> Expansion:
        return with_weights(super().__mul__(factor), float(factor) * self.w)

    __rmul__ = __mul__


def with_weights(h: Expansion, w: Array | None) -> Expansion:
    """h, evaluated by its weights if it has any."""
    return h if w is None else LinearExpansion(h.kernel, h.centres, h.coefficients, w)


def _slices(stop: int, step: int, start: int = 0) -> list[slice]:
    return [slice(at, min(at + step, stop)) for at in range(start, stop, step)]


def gram_times(kernel: Kernel, X: Array, coefficients: Array) -> Array:
    """``kernel(X) @ coefficients``, in bounded memory. Zeros and symmetry save work."""
    support = np.flatnonzero(coefficients)
    count = len(support)
    if not kernel.cheap or count == 0:
        return sparse_expansion(kernel, X, coefficients)(X)
    if count * len(X) <= _TILE:
        return coefficients[support] @ kernel.blocks(X, X)(support, slice(None))
    order = np.argsort(coefficients == 0, kind="stable")
    X, coefficients = X[order], coefficients[order]
    block = kernel.blocks(X, X)
    values = np.zeros(len(X))
    height = min(max(count // 4, 64), _TILE_WIDTH)
    for rows in _slices(count, height):
        values[rows] += block(rows, rows) @ coefficients[rows]
        for columns in _slices(len(X), _TILE // height, rows.stop):
            tile = block(rows, columns)
            values[columns] += coefficients[rows] @ tile
            if columns.start < count:
                values[rows] += tile @ coefficients[columns]
    values[order] = values.copy()
    return values


def sparse_expansion(kernel: Kernel, X: Array, coefficients: Array) -> Expansion:
    """Keep only the examples whose coefficient is not zero, but always at least one."""
    kept = np.flatnonzero(coefficients) if coefficients.any() else np.array([0])
    return Expansion(kernel, X[kept], coefficients[kept])
