"""Kernels on strings.

The spectrum kernel is that of Leslie, Eskin and Noble (2002). The subsequence kernel is that of
Lodhi, Saunders, Shawe-Taylor, Cristianini and Watkins (2002).
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from linlab import memory
from linlab.core.arrays import Array
from linlab.core.inputs import as_examples, positive, whole_number
from linlab.jit import jit
from linlab.kernels import counts
from linlab.kernels.base import Kernel, pairwise


class StringKernel(Kernel):
    def examples(self, X: Any, name: str = "X") -> Array:
        strings = as_examples(X, name)
        for row, example in enumerate(strings):
            if not isinstance(example, str):
                raise ValueError(f"{name} must hold strings, but row {row} is {example!r}")
        return strings


def spectrum(text: str, k: int) -> Counter[str]:
    """How often each run of k letters occurs, overlaps included."""
    return Counter(text[i : i + k] for i in range(len(text) - k + 1))


@dataclass(frozen=True)
class Spectrum(StringKernel):
    """The dot product of two strings' counts of each substring of length k.

    :param k: The substrings' length, at least 1. With a larger k, fewer of them are shared.

    >>> ll.kernels.Spectrum(2)(["banana"], ["nan", "x"])
    array([[4., 0.]])
    """

    k: int

    def __post_init__(self) -> None:
        whole_number(self.k, "k", least=1)

    def _gram(self, A: Array, B: Array) -> Array:
        left = [spectrum(text, self.k) for text in A]
        right = left if B is A else [spectrum(text, self.k) for text in B]
        return counts.dot_products(left, right)


def longer_matches(ends: Array, match: Array, decay: float) -> Array:
    """From the table for subsequences of one length, the table for the next.

    ``ends[i, j]`` is the total weight of the common subsequences that end at letter i of one string
    and letter j of the other. ``match[i, j]`` is 1 if those letters are equal, and 0 if not.
    """
    longer = np.zeros_like(ends)
    above = np.zeros_like(ends[0])  # Earlier matches, decayed up to this row.
    for i in range(len(ends) - 1):
        along = 0 * decay  # The matches in this row, decayed up to column j.
        for j in range(len(above) - 1):
            along = decay * along + ends[i, j]
            above[j] = decay * above[j] + along
            longer[i + 1, j + 1] = match[i + 1, j + 1] * decay**2 * above[j]
    return longer


_longer_matches = jit(longer_matches)


def subsequence_tables(s: str, t: str, k: int, decay: Any, fast: bool = False) -> list[Array]:
    """The tables for lengths 1 to k.

    The decay may be a float, a fraction or a sympy symbol. With a float, ``fast`` lets the loops
    be compiled.
    """
    memory.require(
        (k + 2) * len(s) * len(t),
        f"the subsequence kernel on strings of {len(s):,} and {len(t):,} letters",
        "use shorter strings, or Spectrum",
    )
    codes = [np.fromiter(map(ord, text), int, len(text)) for text in (s, t)]
    match = (
        (codes[0][:, None] == codes[1])
        .astype(int)
        .astype(float if isinstance(decay, float) else object)
    )
    step = _longer_matches if fast else longer_matches
    tables = [match * decay**2]
    for _ in range(k - 1):
        tables.append(step(tables[-1], match, decay) if match.size else match)
    return tables


@dataclass(frozen=True)
class Subsequence(StringKernel):
    """Common subsequences of k letters, gaps allowed, by dynamic programming.

    :param k: The number of letters in a subsequence, at least 1.
    :param decay: Above 0 and at most 1. An occurrence that spans l letters of its string has the
        weight ``decay ** l``, so a smaller decay penalises gaps more.

    >>> ll.kernels.Subsequence(2, decay=0.5)(["cat"], ["car"])
    array([[0.0625]])
    """

    k: int
    decay: float

    def __post_init__(self) -> None:
        whole_number(self.k, "k", least=1)
        if positive(self.decay, "decay") > 1:
            raise ValueError(f"decay must be at most 1, not {self.decay!r}")

    def _gram(self, A: Array, B: Array) -> Array:
        def value(s: str, t: str) -> float:
            return subsequence_tables(s, t, self.k, float(self.decay), fast=True)[-1].sum()

        return pairwise(value, A, B)
