"""Least squares on many rows, against exact arithmetic."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

import linlab as ll

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("nearness", [0, 10**3, 10**6])
def test_large_least_squares_keeps_every_digit(rng, nearness):
    X = rng.integers(-9, 10, (20_000, 3)) + nearness * rng.integers(-9, 10, (20_000, 1))
    y = X @ [1, -2, 3] + rng.integers(-(10**4), 10**4, 20_000)
    A = np.column_stack([X, np.ones_like(y)]).astype(object)
    want = sp.Matrix(A.T @ A).solve(sp.Matrix(A.T @ y.astype(object)))
    fit = ll.least_squares(X, y)
    assert_allclose([*fit.w, fit.b], np.array(want, float).ravel(), rtol=1e-15)
