"""Unscaled data give the right answer, or a certificate that says that it cannot tell."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model, svm

import linlab as ll
from linlab import estimators
from linlab.kernels import Gaussian, Linear, Polynomial
from linlab.regression.stationarity import certify

pytestmark = pytest.mark.filterwarnings("error")


def beside_a_large_column(low, high, n=200):
    rng = np.random.default_rng(0)
    x = rng.normal(size=n)
    return np.column_stack([rng.uniform(low, high, n), x]), 3 * x + 0.1 * rng.normal(size=n)


def daily():
    X, y = beside_a_large_column(0, 1)
    X[:, 0] = 1.7e9 + 86400 * np.arange(len(X))
    return X, y + np.linspace(-1, 1, len(y))


@pytest.mark.parametrize("sizes", [(1e5, 1e6), (1e6, 1e8), (1e10, 1e12)])
def test_linear_kernel_ridge_is_ridge(sizes):
    X, y = beside_a_large_column(*sizes)
    fit = ll.kernel_ridge(X, y, 1, Linear())
    # The large column's weight is too small for its penalty to count.
    A = np.column_stack([X[:, 0] / sizes[1], X[:, 1], np.ones(len(X))])
    z, least = np.linalg.lstsq(np.vstack([A, [0, 1, 0]]), np.append(y, 0), rcond=None)[:2]
    assert fit.certificate.converged and fit.certificate.objective == pytest.approx(least[0])
    assert_allclose(fit.predict(X), A @ z, atol=1e-9)
    assert_allclose((3 * fit.h - fit.h)(X), 2 * (A @ z - z[2]), atol=1e-9)
    assert fit.h.norm() == pytest.approx(z[1])
    assert estimators.KernelRidge().fit(X, y).coef_[1] == pytest.approx(z[1])


@pytest.mark.parametrize("kernel", [Polynomial(1), Polynomial(2), Linear() + Gaussian(1)], ids=repr)
def test_a_gram_matrix_that_has_lost_a_column_is_not_trusted(kernel):
    X, y = beside_a_large_column(1e8, 1e10, n=40)
    for solve in (
        lambda: ll.kernel_ridge(X, y, 1, kernel),
        lambda: ll.kernel_logistic(X, y > 0, 1, kernel),
        lambda: ll.svr(X, y, kernel=kernel, max_iter=2000),
        lambda: ll.svc(X, y > 0, kernel=kernel, max_iter=2000),
    ):
        with pytest.warns(ll.ConvergenceWarning, match="float64 cannot tell.*Scale the features"):
            found = solve().certificate
        assert found.undecided and not found.converged


def test_running_out_of_steps_is_not_blamed_on_rounding():
    X, y = ll.data.rings()
    for model in (
        estimators.SVC(kernel=Gaussian(1), max_iter=1),
        estimators.SVR(kernel=Gaussian(1), max_iter=1),
        estimators.KernelLogistic(kernel=Gaussian(1), max_iter=1),
        estimators.Lasso(1e-3, max_iter=1),
    ):
        with pytest.warns(ll.ConvergenceWarning, match="max_iter"):
            model.fit(ll.polynomial_features(X, 3), y)
        assert model.n_iter_ == 1 and not model.certificate_.undecided


@pytest.mark.parametrize("data", [daily(), beside_a_large_column(1e10, 1e12)])
def test_linear_machines_on_raw_columns(data):
    X, y = data
    # At a deviation of 1,000 the first weight's penalty is already below the test's tolerance.
    small = np.column_stack([1000 * ll.standardise(X[:, 0]), X[:, 1]])
    labels = y + np.random.default_rng(1).normal(size=len(y)) > 0
    peer = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(small, labels)
    fit = ll.kernel_logistic(X, labels, 1, Linear())
    assert_allclose(fit.decision(X), peer.decision_function(small), atol=1e-4)
    small[:, 0] /= 100  # LIBSVM is slow otherwise.
    peer = svm.SVC(kernel="linear", tol=1e-5).fit(small, labels)
    for solve in (ll.svc, ll.svc_primal):
        assert_allclose(solve(X, labels).decision(X), peer.decision_function(small), atol=0.02)
    peer = svm.SVR(kernel="linear", tol=1e-5).fit(small, y)
    assert_allclose(ll.svr(X, y).predict(X), peer.predict(small), atol=0.02)


def test_svr_finds_a_line_that_is_flatter_than_tol():
    x = np.linspace(0, 1, 30)
    assert_allclose(ll.svr(x, 3e-7 * x, epsilon=1e-9).predict(x), 3e-7 * x, rtol=0, atol=1.01e-9)


def test_a_small_gradient_is_not_enough():
    x, z = np.random.default_rng(0).normal(size=(2, 20))
    X = np.column_stack([x, x + 1e-11 * z])  # Together they give z, but only with huge weights.
    alone = ll.least_squares(x, z)
    found = certify(X, z, np.append(alone.w, 0), alone.b, 0, True)
    assert found.value <= found.tolerance and not found.converged


def test_a_column_that_the_solver_takes_for_constant_is_noticed():
    x = np.random.default_rng(0).normal(size=3000)
    with pytest.warns(ll.ConvergenceWarning, match="Scale the columns"):
        assert ll.least_squares(1e12 + x, x).certificate.undecided


def test_a_tiny_quadratic_program_is_held_to_its_own_scale():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ll.ConvergenceWarning)
        found = ll.solve_qp([[2e-40]], [-6e-40], [[1], [-1]], [100, 100])
    assert found.certificate.converged == (found.z[0] == pytest.approx(3, abs=0.01))
