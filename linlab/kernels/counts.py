"""Dot products of sparse vectors of counts, with numpy alone."""

from collections import Counter, defaultdict
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from linlab.core.arrays import Array

_COLUMNS_AT_ONCE = 2048
_PAIRS_AT_ONCE = 2**20
# Adding up one pair takes as long as this many terms of a dense product.
_PAIR_COST = 1000


class _Entries(NamedTuple):
    row: Array
    word: Array
    value: Array

    def where(self, wanted: Array) -> "_Entries":
        return _Entries(*(field[wanted] for field in self))


def dot_products(left: list[Counter[str]], right: list[Counter[str]]) -> Array:
    """Common words go through a dense product, and rare ones are added pair by pair."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    a = _entries(left, numbers)
    b = a if right is left else _entries(right, numbers)
    in_a, in_b = (np.bincount(side.word, minlength=len(numbers)) for side in (a, b))
    common = _PAIR_COST * in_a * in_b > len(left) * len(right)
    K = _dense_products(a, b, np.flatnonzero(common), len(left), len(right))
    _add_pairs(K, a.where(~common[a.word]), b, in_b)
    return K


def _entries(vectors: list[Counter[str]], numbers: dict[str, int]) -> _Entries:
    rows = np.repeat(np.arange(len(vectors)), list(map(len, vectors)))
    words = map(numbers.__getitem__, chain.from_iterable(vectors))
    values = chain.from_iterable(map(dict.values, vectors))
    return _Entries(rows, np.fromiter(words, int), np.fromiter(values, float))


def _dense_products(a: _Entries, b: _Entries, words: Array, m: int, n: int) -> Array:
    K = np.zeros((m, n))
    for start in range(0, len(words), _COLUMNS_AT_ONCE):
        some = words[start : start + _COLUMNS_AT_ONCE]
        A = _table(a, m, some)
        B = A if b is a else _table(b, n, some)
        if start:
            K += A @ B.T
        else:
            # With few words, numpy takes longer to mirror half a product than to do it all.
            np.matmul(A, (B.copy() if len(some) < 256 else B).T, out=K)
    return K


def _table(entries: _Entries, rows: int, words: Array) -> Array:
    column = np.full(max(entries.word.max(), words[-1]) + 1, -1)
    column[words] = np.arange(len(words))
    row, word, value = entries.where(column[entries.word] >= 0)
    table = np.zeros((rows, len(words)))
    table[row, column[word]] = value
    return table


def _add_pairs(K: Array, a: _Entries, b: _Entries, in_b: Array) -> None:
    """Pair each entry of a with every entry of b that has its word."""
    b = b.where(np.argsort(b.word))
    first = np.cumsum(in_b) - in_b
    step = max(1, _PAIRS_AT_ONCE // in_b[a.word].max(initial=1))
    for start in range(0, len(a.word), step):
        row, word, value = (field[start : start + step] for field in a)
        partners = in_b[word]
        offsets = first[word] - (np.cumsum(partners) - partners)
        j = np.repeat(offsets, partners) + np.arange(partners.sum())
        places = np.repeat(row * K.shape[1], partners) + b.row[j]
        np.add.at(K.reshape(-1), places, np.repeat(value, partners) * b.value[j])
