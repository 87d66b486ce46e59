"""New columns from old ones."""

import math
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from linlab import memory
from linlab.core.arrays import Array, centre, column_norms
from linlab.core.columns import by_name, column_names
from linlab.core.inputs import as_matrix, new_examples, whole_number


def polynomial_features(X: ArrayLike, degree: int) -> Array:
    """Every product of 1 to ``degree`` columns, lowest degree first.

    There is no constant column, since the solvers fit an intercept themselves.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param degree: The most factors in a product, at least 1. A column may be a factor several
        times.
    :returns: An array with a row for each example and a column for each product, X's own first.

    >>> ll.polynomial_features([2, 3], degree=3)
    array([[ 2.,  4.,  8.],
           [ 3.,  9., 27.]])
    """
    X = as_matrix(X)
    n, d = X.shape
    degree = whole_number(degree, "degree", least=1)
    count = math.comb(d + degree, degree) - 1
    memory.require(
        n * min(count, 10**100),  # A larger count would overflow a float.
        f"polynomial_features of {d:,} columns at degree {degree}",
        "lower the degree, or use the Polynomial kernel",
    )
    features = np.empty((n, count))
    columns = iter(features.T)
    for order in range(1, degree + 1):
        for factors in combinations_with_replacement(range(X.shape[1]), order):
            used, powers = np.unique(factors, return_counts=True)
            next(columns)[:] = np.prod(X[:, used] ** powers, axis=1)  # A power rounds only once.
    return features


def standardise(X: ArrayLike, like: ArrayLike | None = None) -> Array:
    """Give each column mean 0 and standard deviation 1; a constant column becomes 0.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param like: A table whose means and deviations to use instead. Test data must be standardised
        ``like`` the training data. Two data frames are matched by name, and the result has the
        columns in the order of ``like``.
    :returns: A new n × d array, in which each value is in standard deviations from the mean.

    >>> ll.standardise([5.0], like=[0.0, 2.0])
    array([[4.]])
    """
    reference = as_matrix(X) if like is None else as_matrix(like, "like")
    centred, mean = centre(reference)
    deviation = np.where(centred.any(axis=0), column_norms(centred) / np.sqrt(len(centred)), 1.0)
    X = by_name(X, column_names(like))
    return (new_examples(X, reference.shape[1]) - mean) / deviation
