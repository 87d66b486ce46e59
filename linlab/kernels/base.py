"""What every kernel can do, and the kernels that are made from other things."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linlab import memory
from linlab.core.arrays import Array
from linlab.core.inputs import as_examples, as_square, as_vector, positive

# The block of a Gram matrix with these rows and these columns.
Blocks = Callable[[Array | slice, Array | slice], Array]


class Kernel:
    """``K1 + K2``, ``K1 * K2`` and ``a * K``, for a positive a, are kernels again.

    A subclass defines ``_gram``, and ``examples`` if it takes only one kind of example.
    """

    _matrices = 2.125  # How many arrays of its size a Gram matrix takes to compute.

    def __call__(self, A: Any, B: Any = None) -> Array:
        """The Gram matrix of A against B, or against itself.

        :param A: A list or an array of m examples, of the kind that this kernel takes.
        :param B: n more examples. By default they are A again.
        :returns: An m × n array, with K(A[i], B[j]) in row i and column j.
        """
        A = self.examples(A, "A")
        return self.gram(A, A if B is None else self.examples(B, "B"))

    def examples(self, X: Any, name: str = "X") -> Array:
        """X as an array with one example in each place along its first axis.

        :param X: A list, an array or a table. Examples of the wrong kind raise a ``ValueError``.
        :param name: What an error message calls X.
        :returns: An array of floats for numbers, and of objects for strings, trees and the like.
        """
        return as_examples(X, name)

    def gram(self, A: Array, B: Array) -> Array:
        """The Gram matrix of arrays that have been through ``examples``.

        :param A: m examples, one for each row.
        :param B: n examples, one for each column. Passing A itself lets a kernel use the symmetry.
        :returns: An m × n array of finite numbers.
        """
        memory.require(
            self._matrices * len(A) * len(B), f"a Gram matrix of {len(A):,} by {len(B):,} examples"
        )
        with np.errstate(over="ignore", invalid="ignore"):
            K = self._gram(A, B)
        if not np.isfinite(K).all():
            raise ValueError(
                f"kernel {self!r} gives NaN or overflows on these examples; scale them"
            )
        return K

    def blocks(self, A: Array, B: Array, error: float = 0.0) -> Blocks:
        """``gram(A, B)`` a block at a time. A kernel may prepare the examples once for all.

        :param A: The rows' examples, which have been through ``examples``.
        :param B: The columns' examples, likewise.
        :param error: The kernel may work in single precision, if a typical entry is then within
            this.
        :returns: A function of rows and columns, as slices or index arrays, that gives their block.
        """

        def block(rows: Array | slice, columns: Array | slice) -> Array:
            left = A[rows]  # Some kernels save half their work when both sides are one array.
            return self.gram(left, left if A is B and rows is columns else B[columns])

        return block

    @property
    def cheap(self) -> bool:
        """Whether small blocks cost so little that they are better computed than stored."""
        return False

    def diagonal(self, A: Array) -> Array:
        """K(a, a) for each example.

        :param A: n examples that have been through ``examples``.
        :returns: Their n squared lengths in feature space, found without the whole Gram matrix.
        """
        blocks = (A[start : start + 16] for start in range(0, len(A), 16))
        return np.concatenate([self.gram(block, block).diagonal() for block in blocks])

    def normalised(self) -> "Kernel":
        """K(x, y) / √(K(x, x) K(y, y)), which is 0 where either example has no features.

        :returns: A new kernel: the cosine of the angle between two examples in feature space.
        """
        return Normalised(self)

    def __add__(self, other: Any) -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: Any) -> "Kernel":
        if isinstance(other, Kernel):
            return Product(self, other)
        return Scaled(self, positive(other, "a kernel's factor"))

    __rmul__ = __mul__
    __array_ufunc__ = None  # So that a numpy number times a kernel comes here too.

    def _gram(self, A: Array, B: Array) -> Array:
        raise NotImplementedError


@dataclass(frozen=True, repr=False)
class _Pair(Kernel):
    left: Kernel
    right: Kernel

    def examples(self, X: Any, name: str = "X") -> Array:
        return self.left.examples(self.right.examples(X, name), name)


class Sum(_Pair):
    def _gram(self, A: Array, B: Array) -> Array:
        return self.left.gram(A, B) + self.right.gram(A, B)

    def __repr__(self) -> str:
        return f"{self.left!r} + {self.right!r}"


class Product(_Pair):
    def _gram(self, A: Array, B: Array) -> Array:
        return self.left.gram(A, B) * self.right.gram(A, B)

    def __repr__(self) -> str:
        return f"{_bracketed(self.left, Sum)} * {_bracketed(self.right, Sum)}"


@dataclass(frozen=True, repr=False)
class _Wrapper(Kernel):
    kernel: Kernel

    def examples(self, X: Any, name: str = "X") -> Array:
        return self.kernel.examples(X, name)


@dataclass(frozen=True, repr=False)
class Scaled(_Wrapper):
    factor: float

    def _gram(self, A: Array, B: Array) -> Array:
        return self.factor * self.kernel.gram(A, B)

    def __repr__(self) -> str:
        return f"{self.factor:g} * {_bracketed(self.kernel, Sum)}"


class Normalised(_Wrapper):
    def _gram(self, A: Array, B: Array) -> Array:
        lengths = [np.sqrt(self.kernel.diagonal(side)) for side in (A, B)]
        first, second = (np.where(length == 0, np.inf, length) for length in lengths)
        return self.kernel.gram(A, B) / first[:, None] / second

    def __repr__(self) -> str:
        return f"{_bracketed(self.kernel, (_Pair, Scaled))}.normalised()"


def _bracketed(kernel: Kernel, loose: type | tuple[type, ...]) -> str:
    return f"({kernel!r})" if isinstance(kernel, loose) else repr(kernel)


@dataclass(frozen=True, repr=False)
class RankOne(Kernel):
    """K(x, y) = f(x) f(y), for any function f from an example to a number.

    :param function: The f, which takes one example. Its value is the kernel's only feature.

    >>> ll.kernels.RankOne(len)(["ab"], ["abc"])
    array([[6.]])
    """

    function: Callable[[Any], Any]

    def _gram(self, A: Array, B: Array) -> Array:
        first, second = (as_vector([self.function(x) for x in side], repr(self)) for side in (A, B))
        return np.outer(first, second)

    def __repr__(self) -> str:
        return f"RankOne({getattr(self.function, '__name__', self.function)})"


class Precomputed(Kernel):
    """A Gram matrix that you already have. Its examples are its row numbers.

    :param matrix: A symmetric n × n array, over the training examples and any that you will
        predict. It is copied, and is not tested for Mercer's condition.

    >>> ll.kernels.Precomputed([[2, 1], [1, 3]])([1], [0, 1])
    array([[1., 3.]])
    """

    def __init__(self, matrix: Any) -> None:
        self.matrix = as_square(matrix, "matrix").copy()
        self.matrix.flags.writeable = False
        if np.abs(self.matrix - self.matrix.T).max() > 1e-9 * np.abs(self.matrix).max():
            raise ValueError("matrix is not symmetric, so it is no Gram matrix")

    def examples(self, X: Any, name: str = "X") -> Array:
        rows = as_vector(X, name)
        size = len(self.matrix)
        if not np.isin(rows, np.arange(size)).all():
            raise ValueError(f"{name} must hold row numbers of the matrix, from 0 to {size - 1}")
        return rows

    def _gram(self, A: Array, B: Array) -> Array:
        return self.matrix[np.ix_(A.astype(int).ravel(), B.astype(int).ravel())]

    def __repr__(self) -> str:
        return "Precomputed({} × {})".format(*self.matrix.shape)


def pairwise(function: Callable[[Any, Any], Any], A: Any, B: Any) -> Array:
    """The matrix of a symmetric function, which needs only half the work when B is A."""
    K = np.zeros((len(A), len(B)))
    for i, a in enumerate(A):
        start = i if B is A else 0
        K[i, :start] = K[:start, i] if start else 0
        K[i, start:] = [function(a, b) for b in B[start:]]
    return K


@dataclass(frozen=True, repr=False)
class Custom(Kernel):
    """Your own kernel, from a function of two examples.

    :param function: Takes two examples and returns a number. It is not tested for Mercer's
        condition.
    :param batched: ``True`` if the function takes two arrays of examples and returns their Gram
        matrix.

    >>> ll.kernels.Custom(min)([1, 2], [1, 3])
    array([[1., 1.],
           [1., 2.]])
    """

    function: Callable[[Any, Any], Any]
    batched: bool = False

    def _gram(self, A: Array, B: Array) -> Array:
        values = (
            self.function(A, B) if self.batched else [[self.function(a, b) for b in B] for a in A]
        )
        K = np.array(values, dtype=float)
        if K.shape == (len(A), len(B), 1):  # A function of two examples with one feature each.
            K = K[..., 0]
        if K.shape != (len(A), len(B)):
            raise ValueError(
                f"kernel {self!r} gave the shape {K.shape} for {len(A)} by {len(B)} examples. A "
                "function of two single examples must return a number, and be wrapped in Custom"
            )
        return K

    def __repr__(self) -> str:
        return f"Custom({getattr(self.function, '__name__', self.function)})"


def as_kernel(kernel: Any) -> Kernel:
    """A bare function is taken to work as kernels do: ``kernel(A, B)`` is the Gram matrix."""
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise ValueError(f"kernel must be one such as ll.kernels.Gaussian(1.0), not {kernel!r}")
    return Custom(kernel, batched=True)
