import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, model_selection, preprocessing

import linlab as ll

pytestmark = [pytest.mark.parametrize("seed", range(12)), pytest.mark.filterwarnings("error")]
both_forms = pytest.mark.parametrize("intercept", [True, False])


def problem(seed):
    """Correlated columns, off centre; every third problem has more columns than rows."""
    rng = np.random.default_rng(seed)
    n, d = (
        (rng.integers(5, 15), 20) if seed % 3 == 0 else (rng.integers(20, 60), rng.integers(1, 9))
    )
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1)) + rng.normal(size=d)
    return X, X @ rng.normal(size=d) + rng.normal(size=n) + 3, 10 ** rng.uniform(-1, 2)


def assert_same(fit, peer, atol=1e-9):
    assert_allclose(fit.w, peer.coef_, atol=atol)
    assert_allclose(fit.b, peer.intercept_, atol=atol)
    assert fit.certificate.converged is True


@both_forms
def test_least_squares(seed, intercept):
    X, y, _ = problem(seed)
    fit = ll.least_squares(X, y, intercept)
    peer = linear_model.LinearRegression(fit_intercept=intercept).fit(X, y)
    assert_same(fit, peer)
    assert_allclose(fit.predict(X + 1), peer.predict(X + 1))
    assert fit.rank == min(len(X) - intercept, X.shape[1])
    if fit.rank == X.shape[1] and not intercept:
        assert_allclose(ll.normal_equations(X, y), peer.coef_)
        assert_allclose(ll.qr_solve(X, y), peer.coef_)


@both_forms
def test_ridge(seed, intercept):
    X, y, lam = problem(seed)
    peer = linear_model.Ridge(lam, fit_intercept=intercept).fit(X, y)
    assert_same(ll.ridge(X, y, lam, intercept), peer)


@both_forms
def test_lasso(seed, intercept):
    X, y, lam = problem(seed)
    peer = linear_model.Lasso(
        lam / (2 * len(y)), fit_intercept=intercept, tol=1e-14, max_iter=10**6
    )
    fit = ll.lasso(X, y, lam, intercept)
    assert_same(fit, peer.fit(X, y), atol=1e-7)
    assert_array_equal(fit.w == 0, peer.coef_ == 0)


def test_lasso_path(seed):
    X, y, _ = problem(seed)
    alphas, _, weights = linear_model.lars_path(X, y, method="lasso")
    path = ll.lasso_path(X, y, intercept=False)
    assert_allclose(path.lams, 2 * len(y) * alphas, atol=1e-7)
    assert_allclose(path.w, weights.T, atol=1e-7)


def test_the_path_has_the_intercepts_of_single_fits(seed):
    X, y, _ = problem(seed)
    path = ll.lasso_path(X, y)
    for lam, b in zip(path.lams[:-1], path.b, strict=False):
        assert ll.lasso(X, y, lam).b == pytest.approx(b, abs=1e-6)


def test_classifier(seed):
    X, y = ll.data.two_clouds(30, spread=1.5, seed=seed)
    labels = np.where(y > 0, "yes", "no")
    fit = ll.least_squares_classifier(X, labels)
    peer = linear_model.RidgeClassifier(alpha=0).fit(X, labels)
    assert_allclose(fit.decision(X), peer.decision_function(X))
    assert_allclose(fit.decision(X), X @ fit.w - fit.t)
    assert_array_equal(fit.predict(X), peer.predict(X))


def test_features(seed):
    X = problem(seed)[0][:, :3]
    peer = preprocessing.PolynomialFeatures(1 + seed % 4, include_bias=False)
    assert_allclose(ll.polynomial_features(X, 1 + seed % 4), peer.fit_transform(X))
    X[:, 0] = 0.1
    scaler = preprocessing.StandardScaler().fit(X[1:])
    assert_allclose(ll.standardise(X, like=X[1:]), scaler.transform(X), atol=1e-12)


def test_cross_validation(seed):
    X, y, lam = problem(seed)
    folds = ll.k_fold(len(y), 4, seed)
    assert sorted(np.concatenate([fold for _, fold in folds])) == list(range(len(y)))
    assert all(sorted([*train, *fold]) == list(range(len(y))) for train, fold in folds)
    assert np.ptp([len(fold) for _, fold in folds]) <= 1
    peer = model_selection.cross_val_score(
        linear_model.Ridge(lam), X, y, cv=folds, scoring="neg_mean_squared_error"
    )
    assert_allclose(ll.cross_validate(lambda X, y: ll.ridge(X, y, lam), X, y, 4, seed), -peer)


def test_split_keeps_each_example_with_its_target(seed):
    X_train, y_train, X_test, y_test = ll.split(np.arange(20), -np.arange(20), 0.3, seed)
    assert len(y_test) == 6
    assert sorted([*X_train, *X_test]) == list(range(20))
    assert_array_equal([*X_train, *X_test], -np.append(y_train, y_test))
