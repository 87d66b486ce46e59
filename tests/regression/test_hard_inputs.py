"""Degenerate data, of the kinds that have broken other solvers."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

import linlab as ll
from linlab.optim import compensated
from linlab.regression.stationarity import certify

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def exact(values):
    return sp.Matrix(values.tolist()).applyfunc(sp.Rational)


@pytest.mark.parametrize("shift", [0, 2, 1e6])
def test_a_column_that_is_another_plus_a_constant(rng, shift):
    x, z = rng.normal(size=(2, 50))
    fit = ll.least_squares(np.column_stack([x, x + shift, z]), 4 * x - z + 1)
    assert fit.rank == 2
    assert_allclose(fit.w, [2, 2, -1], rtol=1e-8)
    assert "rank 2 of 3" in repr(fit)


def test_the_shortest_solution_is_shortest_in_the_columns_own_units(rng):
    x, z = rng.normal(size=(2, 30))
    fit = ll.least_squares(np.column_stack([1e6 * x, 2e6 * x, 1e-6 * z]), 5 * x + z)
    assert_allclose(fit.w, [1e-6, 2e-6, 1e6], rtol=1e-9)


@pytest.mark.parametrize("spread", [0, 6])
def test_more_columns_than_rows(rng, spread):
    X, y = rng.normal(size=(4, 9)) * np.logspace(-spread, spread, 9), rng.normal(size=4)
    A = exact(X)
    for lam in (0, 1):
        want = np.array(A.T * (A * A.T + lam * sp.eye(4)).solve(exact(y)), dtype=float).ravel()
        assert_allclose(ll.ridge(X, y, lam, intercept=False).w, want, rtol=1e-7)
    assert ll.least_squares(X, y, intercept=False).rank == 4


@pytest.mark.parametrize(
    "solve",
    [
        lambda X, y: ll.least_squares(X, y).w,
        lambda X, y: ll.ridge(X, y, 1e-30).w,
        lambda X, y: ll.lasso(X, y, 1e-20).w,
        lambda X, y: ll.lasso_path(X, y).w[-1],
    ],
)
def test_columns_whose_scales_differ_by_1e12(rng, solve):
    scales = np.array([1e-6, 1, 1e6])
    X, w = rng.normal(size=(40, 3)) * scales, np.array([1, -2, 3]) / scales
    assert_allclose(solve(X, X @ w + 5), w, rtol=1e-9)
    assert ll.least_squares(X, X @ w).rank == 3


def test_a_feature_far_from_the_origin():
    seconds = 1.7e9 + np.arange(20)
    assert_allclose(ll.least_squares(seconds, 3 * np.arange(20) + 1).w, [3], rtol=1e-14)


@pytest.mark.parametrize("X", [[[3.0, 4.0]], np.zeros((4, 2)), np.full((7, 2), 0.1)])
def test_features_that_say_nothing(X):
    y = np.arange(len(X)) + 1.0
    for fit in (ll.least_squares(X, y), ll.ridge(X, y, 1), ll.lasso(X, y, 1), ll.lasso(X, y, 0)):
        assert_allclose([*fit.w, fit.b], [0, 0, y.mean()], atol=1e-14)
    assert list(ll.lasso_path(X, y).lams) == [0]


def degenerate_problems():
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(15, 3)), rng.normal(size=15)
    yield "zero column", np.column_stack([X, np.zeros(15)]), y
    yield "constant column", np.column_stack([np.full(15, 0.1), X]), y
    yield "zero y", X, np.zeros(15)
    yield "constant y", X, np.full(15, 0.3)
    yield "duplicates", np.column_stack([X, X, -X]), y
    yield "an average of columns", np.column_stack([X, X[:, :2].mean(axis=1)]), X @ [1, 1, 0]
    yield "all tied", np.eye(4), np.array([1.0, -1, 1, -1])
    yield "wide", rng.normal(size=(6, 40)), y[:6]
    x, y = ll.data.noisy_wave()
    yield "polynomial", ll.polynomial_features(x, 9), y
    for i in range(40):
        n, d = rng.integers(2, 8), rng.integers(2, 10)
        yield f"ties {i}", rng.integers(-1, 2, (n, d)) * 1.0, rng.integers(-2, 3, n) * 1.0


def assert_lasso_optimal(X, y, lam, w, b):
    pull = 2 * X.T @ (y - X @ w - b)
    assert np.all(np.abs(pull) <= lam + 1e-7)
    assert_allclose(pull[np.abs(w) > 1e-9], lam * np.sign(w[np.abs(w) > 1e-9]), atol=1e-7)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("X", "y"), [pytest.param(*p, id=n) for n, *p in degenerate_problems()])
def test_the_lasso_and_its_path_on_degenerate_data(X, y, intercept):
    path = ll.lasso_path(X, y, intercept)
    assert np.all(np.diff(path.lams) < 0) and path.lams[-1] == 0 and not path.w[0].any()
    for lam in [*path.lams, *(path.lams[1:] + path.lams[:-1]) / 2, 1e-9, 1.0]:
        fit = ll.lasso(X, y, lam, intercept, tol=1e-13)
        assert fit.certificate.converged
        assert_lasso_optimal(X, y, lam, fit.w, fit.b)
        w = path.at(lam)
        assert_lasso_optimal(X, y, lam, w, np.mean(y - X @ w) if intercept else 0)


def test_a_lasso_that_runs_out_of_sweeps_says_so_and_still_bounds_the_optimum():
    X, y = ll.data.diabetes()
    with pytest.warns(ll.ConvergenceWarning, match="max_iter"):
        early = ll.lasso(X, y, 10, max_iter=1)
    assert early.certificate.converged is False
    assert "NOT converged" in repr(early)
    best = ll.lasso(X, y, 10).certificate.objective
    assert early.certificate.dual_objective <= best < early.certificate.objective
    assert early.certificate.gap >= early.certificate.objective - best


@pytest.mark.parametrize(("w", "b"), [(0.5 + 1e-6, 2 / 3), (0.5, 2 / 3 + 1e-6), (11 / 14, 0)])
def test_the_certificate_refuses_a_wrong_answer(w, b):
    x, y = ll.data.three_points()
    assert certify(x[:, None], y, np.array([0.5]), 2 / 3, 0, True).converged
    assert not certify(x[:, None], y, np.array([w]), b, 0, True).converged


def test_the_compensated_product_survives_cancellation(rng):
    A, x = rng.normal(size=(5, 7)), rng.normal(size=7)
    A, x = np.column_stack([A, A @ x]), np.append(x, -1)
    want = np.array(exact(A) * exact(x), dtype=float).ravel()
    assert_allclose(compensated.product(A, x), want, rtol=1e-12)
