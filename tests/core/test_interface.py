"""What every solver promises about its arguments and its result."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linlab as ll
from tests.bare import run_with_only

X = np.array([[0.0, 1], [1, 0], [2, 5], [3, 1], [5, 2]])
Y = np.array([0.0, 0, 1, 1, 1])
every_solver = pytest.mark.parametrize(
    "solve",
    [
        ll.least_squares,
        partial(ll.ridge, lam=0.5),
        partial(ll.lasso, lam=0.5),
        ll.lasso_path,
        ll.least_squares_classifier,
        ll.perceptron,
        ll.svc,
        ll.svc_primal,
    ],
)


def with_entry(values, place, entry):
    changed = np.array(values, dtype=object)
    changed[place] = entry
    return changed.tolist()


@every_solver
@pytest.mark.parametrize(
    "dress",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda a: a.astype(int),
        lambda a: a.astype(np.uint8),
        lambda a: a.astype(np.float32),
        lambda a: a.reshape(len(a), -1),
        pd.DataFrame,
        lambda a: pd.DataFrame(a).convert_dtypes(),
    ],
)
def test_any_array_like_gives_the_same_fit(solve, dress):
    assert_array_equal(solve(dress(X), dress(Y)).w, solve(X, Y).w)


@every_solver
def test_a_one_dimensional_x_is_one_feature(solve):
    assert_array_equal(solve(X[:, 0], Y).w, solve(X[:, :1], Y).w)


@pytest.mark.parametrize("classes", [(0, 1), (False, True), ("cat", "dog"), (-3.5, 2.0)])
def test_any_two_labels(classes):
    labels = [classes[int(y)] for y in Y]
    for given in (labels, pd.Series(labels), pd.Series(labels, dtype="category")):
        fit = ll.least_squares_classifier(X, given)
        assert_allclose(fit.w, ll.least_squares(X, 2 * Y - 1).w)
        assert list(fit.predict(X)) == labels


def test_a_score_of_zero_gets_the_smaller_label():
    assert ll.least_squares_classifier([-1, 1], ["a", "b"]).predict([0]) == ["a"]


@every_solver
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (with_entry(X, (2, 1), np.nan), Y, r"X has a missing value \(NaN\) at row 2, column 1"),
        (with_entry(X, (2, 1), pd.NA), Y, "X has a missing value at row 2, column 1"),
        (with_entry(X, (0, 0), -np.inf), Y, "X has an infinite value at row 0, column 0"),
        (with_entry(X, (3, 0), "tall"), Y, "X has 'tall', which is not a number, at row 3"),
        (X, with_entry(Y, 4, np.nan), "y has a missing .* at row 4"),
        (X, with_entry(Y, 4, None), "y has a missing .* at row 4"),
        (X[:0], Y[:0], "has no rows"),
        (X[:, :0], Y, "X has no columns"),
        (X, Y[:4], "X has 5 rows and y has 4 rows"),
        (X, X, "y must have one value an example"),
        (X[:, :, None], Y, "X must have one row an example"),
        ([[1, 2], [3]], [0, 1], "rows of X have unequal lengths"),
        (X * 1j, Y, "X must hold real numbers"),
        (X * 1e200, Y, "X has a value too large"),
        (X * 1e-200, Y, "X has a column too small"),
        (np.ma.masked_equal(X, 5), Y, "X has masked"),
        (None, Y, "X must be an array"),
    ],
)
def test_bad_data_is_named(solve, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        solve(X, y)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ll.ridge(X, Y, -1), "lam must be a finite, non-negative"),
        (lambda: ll.lasso(X, Y, np.nan), "lam must be"),
        (lambda: ll.ridge(X, Y, "1"), "lam must be"),
        (lambda: ll.lasso(X, Y, 1, tol=0), "tol must be"),
        (lambda: ll.least_squares_classifier(X, [1] * 5), "only one class"),
        (lambda: ll.least_squares_classifier(X, [0, 1, 2, 2, 2]), "3 classes"),
        (lambda: ll.least_squares_classifier(X, ["a"] * 4 + [np.nan]), "missing label at row 4"),
        (lambda: ll.least_squares(X, Y).predict([1, 2]), r"fitted to 2; pass a single example"),
        (lambda: ll.polynomial_features(X, 1.5), "degree must be a whole number"),
        (lambda: ll.k_fold(3, 4), "4 folds need at least 4 examples"),
        (lambda: ll.split(X, Y, 1.0), "leaves one part empty"),
        (lambda: ll.mean_squared_error(Y, Y[:1]), "unequal lengths"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@every_solver
@pytest.mark.parametrize(
    ("value", "what"), [("tall", "'tall', which is not a number,"), (np.nan, "a missing value.*")]
)
def test_a_bad_cell_of_a_data_frame_is_named(solve, value, what):
    frame = pd.DataFrame(with_entry(X, (3, 1), value), columns=["age", "height"])
    with pytest.raises(ValueError, match=f"X has {what} at row 3, column 'height'"):
        solve(frame, Y)
    with pytest.raises(ValueError, match=r"at row 2 \(index 3\), column 'height'"):
        solve(frame[1:], Y[1:])
    with pytest.raises(ValueError, match=r"y has a missing .* at row 4, column 'ill'"):
        solve(X, pd.Series(with_entry(Y, 4, np.nan), name="ill"))


def test_split_deals_a_data_frame_as_it_does_an_array():
    parts = ll.split(pd.DataFrame(X, columns=["age", "height"]), pd.Series(Y))
    assert list(parts[0]) == list(parts[2]) == ["age", "height"]
    for part, expected in zip(parts, ll.split(X, Y), strict=True):
        assert_array_equal(part, expected)


@pytest.mark.parametrize("solve", [ll.ridge, ll.lasso])
def test_inputs_are_never_written_to(solve):
    frozen_X, frozen_y = X.copy(), Y.copy()
    frozen_X.flags.writeable = frozen_y.flags.writeable = False
    assert solve(frozen_X, frozen_y, 0.1, intercept=False).certificate.converged


@every_solver
def test_results_are_immutable_and_short(solve):
    for result in (solve(X, Y), pickle.loads(pickle.dumps(solve(X, Y)))):
        with pytest.raises(AttributeError):
            result.w = 0
        with pytest.raises(ValueError, match="read-only"):
            result.w[0] = 0
        assert "converged" in repr(result) and len(repr(result).splitlines()) <= 6


def test_the_algorithms_need_only_numpy():
    program = """
import math
import linlab as ll
from linlab.kernels import Gaussian, Spectrum, Subsequence

assert callable(ll.read_table) and "estimators" in dir(ll)
ll.jit.PATIENCE = 0  # So that each loop asks for the compiler, and has to do without.
X, y = ll.data.breast_cancer()
X, K = ll.standardise(X), Gaussian(5)
dna, junctions = (column[::60] for column in ll.data.splice())
signs, clouds = 1.0 * (y == "benign"), ll.data.two_clouds(40, spread=0.3)
fits = [
    ll.least_squares(X, signs), ll.ridge(X, signs, 1), ll.lasso(X, signs, 1),
    ll.lasso_path(X, signs), ll.least_squares_classifier(X, y), ll.perceptron(*clouds),
    ll.svc(X, y), ll.svc(X, y, 1, K), ll.svc(*clouds, math.inf), ll.svc_primal(*clouds),
    ll.svr(X, signs, kernel=K), ll.kernel_ridge(X, signs, 1, K), ll.kernel_logistic(X, y, 1, K),
    ll.kernel_perceptron(*clouds, K), ll.svc(dna, junctions == "N", 1, Spectrum(3)),
    ll.svc(dna[::5], junctions[::5] == "N", 1, Subsequence(2, 0.5)),
]
print(sum(fit.certificate.converged for fit in fits))
"""
    assert run_with_only(["numpy"], program) == "16\n"


def test_tune_keeps_a_group_in_one_fold():
    patients, seen = np.repeat(np.arange(6), 3), []

    def learn(X, y, lam):
        seen.append(np.bincount(patients[X.ravel().astype(int)]))
        return ll.ridge(X, y, lam)

    ll.tune(learn, np.arange(18), np.arange(18), {"lam": [1]}, k=3, groups=patients)
    assert len(seen) == 4 and set(np.concatenate(seen)) == {0, 3}
