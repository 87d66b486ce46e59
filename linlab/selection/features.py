"""New columns from old ones."""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import Array, centre, column_norms
from linlab.core.inputs import as_matrix, new_examples, whole_number


def polynomial_features(X: ArrayLike, degree: int) -> Array:
    """Every product of 1 to ``degree`` columns, lowest degree first.

    There is no constant column, since the solvers fit an intercept themselves.

    >>> ll.polynomial_features([2, 3], degree=3)
    array([[ 2.,  4.,  8.],
           [ 3.,  9., 27.]])
    """
    X = as_matrix(X)
    columns = []
    for order in range(1, whole_number(degree, "degree", least=1) + 1):
        for factors in combinations_with_replacement(range(X.shape[1]), order):
            used, powers = np.unique(factors, return_counts=True)
            columns.append(np.prod(X[:, used] ** powers, axis=1))  # A power rounds only once.
    return np.column_stack(columns)


def standardise(X: ArrayLike, like: ArrayLike | None = None) -> Array:
    """Give each column mean 0 and standard deviation 1; a constant column becomes 0.

    With ``like``, use that table's means and deviations instead. Test data must be standardised
    ``like`` the training data.

    >>> ll.standardise([5.0], like=[0.0, 2.0])
    array([[4.]])
    """
    reference = as_matrix(X) if like is None else as_matrix(like, "like")
    centred, mean = centre(reference)
    deviation = np.where(centred.any(axis=0), column_norms(centred) / np.sqrt(len(centred)), 1.0)
    return (new_examples(X, reference.shape[1]) - mean) / deviation
