from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import kernel_ridge, linear_model, model_selection, pipeline, preprocessing, svm

import linlab as ll
from linlab.classification.kernel_logistic import objective
from linlab.kernels import Gaussian, Linear, Polynomial

pytestmark = pytest.mark.filterwarnings("error")
seeds = pytest.mark.parametrize("seed", range(6))
both_forms = pytest.mark.parametrize("intercept", [True, False])


def problem(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(10, 70), rng.integers(1, 5)))
    return X, np.sin(2 * X[:, 0]) + rng.normal(0.4, 0.4, len(X)), 10 ** rng.uniform(-2, 1)


@seeds
@both_forms
def test_kernel_ridge(seed, intercept):
    X, y, lam = problem(seed)
    for penalty in (lam, 0):
        fit, primal = (
            ll.kernel_ridge(X, y, penalty, Linear(), intercept),
            ll.ridge(X, y, penalty, intercept),
        )
        assert_allclose(fit.predict(X + 1), primal.predict(X + 1), atol=1e-8)
        assert fit.certificate.objective == pytest.approx(primal.certificate.objective)
    peer = kernel_ridge.KernelRidge(lam, kernel="rbf", gamma=0.5).fit(X, y)
    assert_allclose(ll.kernel_ridge(X, y, lam, Gaussian(1), False).alpha, peer.dual_coef_)


@seeds
@both_forms
def test_kernel_logistic_is_logistic_regression_and_meets_equation_2(seed, intercept):
    X, y, lam = problem(seed)
    labels = (y > 0.4).astype(int)
    fit = ll.kernel_logistic(X, labels, lam, Linear(), intercept)
    peer = linear_model.LogisticRegression(
        C=1 / lam, fit_intercept=intercept, solver="newton-cholesky", tol=1e-13
    )
    assert_allclose(
        fit.probability(X + 1), peer.fit(X, labels).predict_proba(X + 1)[:, 1], atol=1e-7
    )
    assert_allclose(X.T @ (labels - fit.probability(X)) / lam, peer.coef_[0], atol=1e-6)
    curved = ll.kernel_logistic(X, labels, lam, Gaussian(0.7), intercept)
    assert_allclose(curved.alpha, (labels - curved.probability(X)) / lam, atol=1e-8)


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(1), Polynomial(2)], ids=repr)
@pytest.mark.parametrize("lam", [1e-6, 1e-10, 1e-14])
def test_separable_data_with_a_tiny_penalty(kernel, lam):
    X, y = ll.data.two_clouds(30, spread=0.4)
    fit = ll.kernel_logistic(X, y, lam, kernel)
    assert fit.certificate.converged and np.all(fit.predict(X) == y)
    assert np.isfinite(fit.probability(1000 * X)).all()


def test_scores_of_a_thousand_do_not_overflow():
    scores = np.array([1000.0, -1000, 1000, -1000])
    assert objective(np.eye(4), np.array([1, 0, 0, 1]), 0, scores, 0) == 2000


def test_newtons_method_says_when_it_stops_early():
    with pytest.warns(ll.ConvergenceWarning):
        ll.kernel_logistic(*ll.data.rings(), 0.01, Gaussian(1), max_iter=1)


@seeds
@pytest.mark.parametrize("epsilon", [0, 0.2, 9])
@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.8)], ids=repr)
def test_svr(seed, kernel, epsilon):
    X, y, C = problem(seed)
    fit, K = ll.svr(X, y, C, epsilon, kernel), kernel(X)
    peer = svm.SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-10).fit(K, y)
    assert_allclose(fit.predict(X), peer.predict(K), atol=1e-4)
    assert fit.certificate.gap <= 1e-5 * fit.certificate.objective


@seeds
def test_the_kernel_perceptron_is_the_perceptron_on_explicit_features(seed):
    (X, y), kernel = ll.data.rings(30, noise=0.1, seed=seed), Polynomial(2)
    explicit = ll.perceptron(kernel.features(X), y)
    assert_allclose(
        ll.kernel_perceptron(X, y, kernel).decision(X), explicit.decision(kernel.features(X))
    )


def test_tuning_scales_inside_each_fold():
    X, y, _ = problem(1)
    X, lams = X * np.logspace(0, 3, X.shape[1]), [0.1, 3, 100]
    tuned = ll.tune(ll.ridge, X, y, {"lam": lams}, scale=True)
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.Ridge())
    peer = model_selection.GridSearchCV(
        steps, {"ridge__alpha": lams}, cv=ll.k_fold(len(y)), scoring="neg_mean_squared_error"
    ).fit(X, y)
    assert_allclose(tuned.errors, -peer.cv_results_["mean_test_score"])
    assert_allclose(tuned.predict(X[:3]), peer.predict(X[:3]))


def test_tuning_never_tests_on_a_copy_of_a_training_example():
    def memorise(X, y):
        return SimpleNamespace(predict=lambda new: np.isin(new, X).astype(int))

    X, y = [f"word {i % 10}" for i in range(40)], np.zeros(40)
    assert ll.cross_validate(memorise, X, y).mean() > 0.9
    assert ll.tune(memorise, X, y, {}).error == 0


def test_the_splice_data():
    X, y = ll.data.splice()
    assert {len(x) for x in X} == {60}
    assert [np.sum(y == kind) for kind in ("EI", "IE", "N")] == [767, 768, 1655]


def test_a_polynomial_kernel_without_a_penalty_is_polynomial_regression():
    x, y = ll.data.noisy_wave()
    fit = ll.kernel_ridge(x, y, 0, Polynomial(3))
    assert_allclose(fit.predict(x), np.polyval(np.polyfit(x, y, 3), x), atol=1e-8)
